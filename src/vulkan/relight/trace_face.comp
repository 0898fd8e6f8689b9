#version 450
// One face of a probe, from rays through the proxy: radiance (z = 0), and distance too unless its cube has another size
// and takes rays of its own (z = 1). A hit is matte, and lit by the proxy's lights and the irradiance volume.
#extension GL_GOOGLE_include_directive : require
#define SPC_SHADER
#include "vulkan/relight/relight_layout.h"

layout(local_size_x = RELIGHT_GROUP_SIDE, local_size_y = RELIGHT_GROUP_SIDE) in;
#define SPC_PROXY_LAYOUT binding = 0
#define SPC_IRRADIANCE_LAYOUT binding = 1
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3, rgba16f) writeonly uniform image2DArray radiances;
layout(binding = 4, r16) writeonly uniform image2DArray distances;
layout(push_constant) uniform Push { relight_push push; };

#include "specula/irradiance.glsl"
#include "vulkan/device/cube.glsl"
#include "vulkan/irradiance/scalars.glsl"
#include "vulkan/irradiance/rays.glsl"
#include "vulkan/irradiance/lit_hit.glsl"

const float HALF_MAX = 65504.0;

// Texels across the square that shares its shadow rays to lamps. Its texels take every part of their lamps' light in
// turn, so a wider one has less noise, and softer shadows.
const int SHARED_SIDE = 3;

// A texel shares with those whose surfaces face its way and lie on its plane, to this share of its distance.
const float SHARED_COSINE = 0.9, SHARED_HEIGHT = 0.01;

// What a texel's ray to a lamp found. The two lights are estimates of that of all lamps.
struct LampRay {
  vec3 position, normal;
  vec3 shadowed, unshadowed;
};

shared LampRay lamp_rays[RELIGHT_GROUP_SIDE][RELIGHT_GROUP_SIDE];

// Any square of SHARED_SIDE texels has one number in each of that many equal parts of 0 to 1. The R2 sequence (Roberts,
// 2018) places it in its part, so that a lamp of any share is taken somewhere near.
float dither(ivec2 texel) {
  ivec2 within = texel % SHARED_SIDE;
  float part = float(within.x * SHARED_SIDE + (within.x + within.y) % SHARED_SIDE);
  return (part + fract(dot(vec2(texel / SHARED_SIDE), vec2(0.7548777, 0.5698403)))) / float(SHARED_SIDE * SHARED_SIDE);
}

vec3 sky_radiance(vec3 direction, float face_size) {
  if (push.has_sky_cube == 0u) return push.sky_colour;
  return push.sky_colour * textureLod(sky, direction, log2(float(textureSize(sky, 0).x) / face_size)).rgb;
}

// Returns the light that is final. With many lights, that of the lamps is left in `lamp` and `all_lamps`.
vec3 direct_light(HitSurface s, float random, out LampRay lamp, out vec3 all_lamps) {
  uint lights = s.colour != vec3(0) ? spc_light_count() : 0u;
  bool chooses = lights > RELIGHT_EXACT_LIGHTS;
  lamp = LampRay(s.position, s.normal, vec3(0), vec3(0));
  vec3 sum = all_lamps = vec3(0);
  for (uint i = 0u; i < RELIGHT_SHADOW_RAYS(lights); i++) {
    SpcLightSample light = spc_sample_light(i, s.position, s.normal);
    if (chooses) light = choose_light(i == 0u, s, random, all_lamps);
    // A shut door casts its shadow. What moves casts none, since it would be elsewhere before the cube had faded in.
    vec3 irradiance = unless_shadowed(light, s, 0.5, true);
    if (chooses && i == 1u) lamp = LampRay(s.position, s.normal, irradiance, light.irradiance);
    else sum += irradiance;
  }
  return sum;
}

// The share of the lamps' light that rays from nearby texels found unblocked (Heitz, Hill and McGuire, "Combining
// Analytic Direct Illumination and Stochastic Shadows", 2018).
vec3 unblocked_share(LampRay own, float distance) {
  vec3 shadowed = vec3(0), unshadowed = vec3(0);
  ivec2 first = clamp(ivec2(gl_LocalInvocationID.xy) - SHARED_SIDE / 2, 0, RELIGHT_GROUP_SIDE - SHARED_SIDE);
  for (int i = 0; i < (own.unshadowed != vec3(0) ? SHARED_SIDE * SHARED_SIDE : 0); i++) {
    LampRay other = lamp_rays[first.y + i / SHARED_SIDE][first.x + i % SHARED_SIDE];
    float height = abs(dot(other.position - own.position, own.normal));
    float weight = float(dot(other.normal, own.normal) > SHARED_COSINE && height <= SHARED_HEIGHT * distance);
    shadowed += weight * other.shadowed;
    unshadowed += weight * other.unshadowed;
  }
  // A colour that no ray sampled takes the share of all three.
  vec3 share = vec3(level_of(shadowed) / max(level_of(unshadowed), 1e-30));
  return mix(share, shadowed / max(unshadowed, 1e-30), greaterThan(unshadowed, vec3(0)));
}

void main() {
  bool distance_only = gl_WorkGroupID.z == 1u;
  int size = distance_only ? imageSize(distances).x : imageSize(radiances).x;
  if (any(greaterThanEqual(gl_WorkGroupID.xy * RELIGHT_GROUP_SIDE, uvec2(size)))) return;
  // All of a workgroup must reach its barrier, so in a face smaller than that, some go past the edge and store nothing.
  ivec3 texel = ivec3(gl_GlobalInvocationID.xy, push.layer);
  bool inside = texel.x < size && texel.y < size;
  vec3 direction = normalize(cube_direction(push.layer % 6u, cube_texel_uv(vec2(texel.xy) + 0.5, float(size))));
  SpcProxyRay ray = sample_ray(push.position, direction, SPC_NO_LIMIT, 0.5);
  ray.static_only = true;
  SpcProxyHit hit = spc_trace_proxy(ray);
  float code = spc_found(hit) ? min(round(65535.0 * hit.distance / push.range), float(SPC_DISTANCE_FAR))
                              : float(SPC_DISTANCE_SKY);
  if (inside && size == imageSize(distances).x) imageStore(distances, texel, vec4(code / 65535.0));
  if (distance_only) return;

  HitSurface s = surface_of(ray, hit);
  vec4 diffuse = spc_irradiance_at(s.position, s.normal, s.normal, -direction);
  vec3 background = sky_radiance(spc_found(hit) ? s.normal : direction, spc_found(hit) ? 1.0 : float(size));
  LampRay lamp;
  vec3 all_lamps;
  vec3 irradiance = diffuse.rgb + background * (1.0 - diffuse.a) + direct_light(s, dither(texel.xy), lamp, all_lamps);
  lamp_rays[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = lamp;
  barrier();
  irradiance += all_lamps * unblocked_share(lamp, hit.distance);
  vec3 radiance = spc_found(hit) ? s.emission + s.colour * irradiance : background;
  if (inside) imageStore(radiances, texel, vec4(limited(radiance * push.gain, HALF_MAX), 1));
}
