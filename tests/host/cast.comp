// Draws a face by casting a ray at every solid. With LIT, mirrors reflect the probes.
#version 450
#extension GL_GOOGLE_include_directive : require
#ifdef LIT
#define SPC_SET 1
#define SPC_POOLS 1
#define SPC_MAX_PARALLAX SPC_PARALLAX_SHAPE
#define SPC_VISIBILITY 0
#include "specula/specula.glsl"
#endif

struct Solid {  // host_solid
  vec3 centre;
  float radius;
  vec3 extent;
  uint hidden_layers;
  vec4 rotation;
  vec4 emission;
  vec4 mirror;
};

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba32f) writeonly uniform image2D colours;
layout(binding = 1, r32f) writeonly uniform image2D depths;
layout(binding = 2) uniform Solids { Solid solids[200]; };
layout(push_constant) uniform Push {
  vec3 eye;
  uint count;
  vec3 corner;  // the ray of pixel position (0, 0)
  float exposure;
  vec3 per_x;
  float clear_depth;
  vec3 per_y;
  uint capture_mask;
  vec4 sky;
  vec2 depth_terms;
  vec2 depth_sample;
};

const float MISS = 1e30;

vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// Where the line enters and leaves.
vec2 chord(Solid solid, vec3 from, vec3 along) {
  if (solid.radius > 0.0) {
    float middle = -dot(from, along) / dot(along, along);
    vec3 nearest = from + middle * along;
    float inside = solid.radius * solid.radius - dot(nearest, nearest);
    return inside < 0.0 ? vec2(-1) : middle + vec2(-1, 1) * sqrt(inside / dot(along, along));
  }
  vec3 rate = 1.0 / mix(along, vec3(1e-20), equal(along, vec3(0)));
  vec3 low = -from * rate - solid.extent * abs(rate), high = -from * rate + solid.extent * abs(rate);
  return vec2(max(low.x, max(low.y, low.z)), min(high.x, min(high.y, high.z)));
}

float cast_ray(vec3 ray, out uint found) {
  float nearest = MISS;
  found = 0u;
  for (uint i = 0u; i < count; i++) {
    vec4 back = solids[i].rotation * vec4(-1, -1, -1, 1);
    vec2 t = chord(solids[i], turn(back, eye - solids[i].centre), turn(back, ray));
    float hit = t.x > 0.0 ? t.x : t.y;
    if (t.x > t.y || hit <= 0.0 || hit >= nearest || (capture_mask & ~solids[i].hidden_layers) == 0u) continue;
    nearest = hit;
    found = i;
  }
  return nearest;
}

vec3 shade(Solid solid, vec3 position, vec3 ray) {
  vec3 colour = solid.emission.rgb;
#ifdef LIT
  vec3 local = turn(solid.rotation * vec4(-1, -1, -1, 1), position - solid.centre), gap = abs(local) - solid.extent;
  if (solid.radius == 0.0) local = step(max(gap.x, max(gap.y, gap.z)), gap);
  vec3 normal = normalize(turn(solid.rotation, local));
  SpcSurface surface = spc_surface(position, faceforward(normal, ray, normal), ~0u);
  SpcReflection seen = spc_specular(spc_choose(surface), surface, reflect(normalize(ray), normal), 0.0);
  colour += solid.mirror.rgb * (seen.radiance + sky.rgb * (1.0 - seen.coverage));
#endif
  return colour;
}

vec3 ray_at(vec2 position) { return corner + position.x * per_x + position.y * per_y; }

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(colours)))) return;
  uint found;
  vec3 ray = ray_at(vec2(pixel) + 0.5);
  float t = cast_ray(ray, found);
  imageStore(colours, pixel, vec4(exposure * (t == MISS ? sky.rgb : shade(solids[found], eye + t * ray, ray)), 1));
  if (depth_sample != vec2(0.5)) t = cast_ray(ray_at(vec2(pixel) + depth_sample), found);
  imageStore(depths, pixel, vec4(t == MISS ? clear_depth : depth_terms.x + depth_terms.y / t));
}
