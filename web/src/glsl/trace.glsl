// Traces one ray of each pixel's lobe through the proxy, and finds the light that leaves its hit.
#define bitfieldReverse reverse_bits
uvec2 reverse_bits(uvec2 bits) {
  bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
  bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
  bits = (bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu);
  bits = (bits & 0x00ff00ffu) << 8 | (bits >> 8 & 0x00ff00ffu);
  return bits << 16 | bits >> 16;
}
uint reverse_bits(uint bits) { return reverse_bits(uvec2(bits)).x; }

#define SPC_AVOID_SILHOUETTES
#include "specula/proxy.glsl"
#include "specula/shader/exact_light.glsl"
#include "specula/shader/irradiance_hit.glsl"
#include "specula/shader/lobe_rays.glsl"

out uvec4 traced;

// A ray starts this share of the way back towards the eye, where space is known to be free. It covers the rounding of
// the depth, which could put the start behind a wall that meets its surface.
const float START_PULL = 2e-4;

// A shadow ray starts this share of its distance from the origin off the surface, which covers rounding.
const float SHADOW_LIFT = 2e-5;

// The filter blurs too, so rays spread over this share of the lobe. Less leaves reflections too sharp; more, too soft.
const float TRACED_LOBE_SHARE = 0.92;

// Between these widths in pixels, a lobe goes from one ray along its middle to rays that spread over it. A narrower
// one would leave noise that the filter cannot reach.
const float SHARP_LOBE_PIXELS = 0.5;
const float GLOSSY_LOBE_PIXELS = 1.5;

// A lobe's farthest rays would show as specks where the filter reaches few pixels. A narrow lobe keeps only this share
// of its rays, and one of the second width in pixels keeps all.
const float NARROW_LOBE_KEPT = 0.88;
const float WHOLE_LOBE_PIXELS = 60.0;

// Where normals turn quickly, few pixels can share their rays. Between these turns for each pixel, as shares of the
// lobe's width, rays draw in to its middle, and the probes' filtered mips supply the rest of it.
const float GENTLE_TURN = 0.1;
const float SHARP_TURN = 0.6;
const float MAX_PREFILTERED_SHARE = 0.9;

// The probes of a hit's cluster, or all of them for a hit outside the clusters, as spc_light_exact_hit takes them.
vec4 rank_probes(vec3 position, vec3 normal) {
  vec4 keys = vec4(0.0);
  uint cluster = spc_list_cluster(position);
  for (uint words = spc_list_words(cluster); words != 0u; words &= words - 1u) {
    uint word = uint(findLSB(words));
    for (uint bits = spc_list_word(cluster, word); bits != 0u; bits &= bits - 1u) {
      spc_insert(keys, spc_exact_hit_key(32u * word + uint(findLSB(bits)), position, normal));
    }
  }
  return keys;
}

// Irradiance over pi from the bake's lights. The two strongest get shadow rays, and the rest are dimmed as those were.
vec3 direct_light(vec3 position, vec3 normal) {
  vec3 all_lights = vec3(0.0), tested = vec3(0.0), reached = vec3(0.0);
  vec4 keys = vec4(0.0);
  for (uint light = 0u; light < spc_light_count(); light++) {
    vec3 irradiance = spc_sample_light(light, position, normal).irradiance;
    all_lights += irradiance;
    spc_insert(keys, spc_luminance(irradiance) > SPC_LEAST_KEY ? spc_key(spc_luminance(irradiance), light) : 0.0);
  }
  for (vec2 rest = keys.xy; rest.x > 0.0; rest = vec2(rest.y, 0.0)) {
    SpcLightSample light = spc_sample_light(spc_key_record(rest.x), position, normal);
    SpcProxyRay shadow = spc_proxy_ray(position, light.direction, light.distance);
    shadow.any_hit = true;
    tested += light.irradiance;
    reached += spc_found(spc_trace_proxy(shadow)) ? vec3(0.0) : light.irradiance;
  }
  return reached + max(all_lights - tested, 0.0) * (spc_luminance(reached) / max(spc_luminance(tested), SPC_LEAST_KEY));
}

// Radiance and coverage from a hit that no probe saw. Where nothing says how it is lit, it passes on the sky.
vec4 proxy_light(SpcProxyRay ray, SpcProxyHit hit, vec3 position, vec3 normal) {
  vec4 light = vec4(spc_proxy_emission(hit), 1.0);
  // Loops that run at most once, because some drivers run both sides of a branch.
  for (vec3 colour = spc_proxy_colour(hit); colour != vec3(0.0); colour = vec3(0.0)) {
#if SPC_HAS_VOLUME
    SpcVolumePoint point = spc_hit_in_volume(position, normal, ray, hit.distance);
    vec4 ambient = spc_irradiance_at(point.position, normal, point.geometric_normal, point.to_eye);
#else
    vec4 ambient = spc_diffuse(spc_choose(spc_surface(position, normal, SPC_ALL_LAYERS)), normal);
#endif
#if SPC_HAS_LIGHTS
    ambient.rgb += direct_light(position + normal * (SHADOW_LIFT * (length(position) + hit.distance)), normal);
#endif
    light += vec4(colour * ambient.rgb, spc_luminance(colour) * (ambient.a - 1.0));
  }
  return light;
}

vec4 hit_light(SpcProxyRay ray, SpcProxyHit hit, float blur, float roughness) {
  SpcProxySurface surface = spc_proxy_surface(hit, ray.direction);
  vec3 position = ray.origin + hit.distance * ray.direction;
  vec4 keys = rank_probes(position, surface.normal);
  float radius = distance(SPC_FIELD(keys.x > 0.0 ? spc_key_record(keys.x) : 0u, capture), position);
  float height = hit.distance * dot(ray.direction, ray.surface_normal);
  vec3 lookup =
      spc_clear_of_start(position, surface.normal, ray.surface_normal, height, 2.0 * radius / SPC_HEADER_pool.w);
  vec4 light = spc_light_exact_hit(keys, lookup, surface.normal, surface.error, hit.distance, blur, roughness);
  for (float unseen = 1.0 - light.a; unseen > 0.0; unseen = 0.0) {
    light += unseen * proxy_light(ray, hit, position, surface.normal);
  }
  return light;
}

// How far the normal turns to the more alike of two opposite neighbours.
float turn_along(ivec2 pixel, ivec2 axis, vec3 normal) {
  return min(distance(spc_start_normal(spc_pass_texel(pixel + axis)), normal),
             distance(spc_start_normal(spc_pass_texel(pixel - axis)), normal));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uvec4 start = texelFetch(spcPass, pixel, 0);
  traced = uvec4(0u);
  if (start.z == 0u) return;
  vec3 position = spc_pixel_position(pixel, uintBitsToFloat(start.z)), to_eye = spc_to_eye(position);
  vec3 normal = spc_start_normal(start), geometric_normal = spc_unpack_normal(start.w);
  float roughness = float(start.w & 255u) / 255.0, alpha = roughness * roughness;

  // Parallel rays have no eye, so the scene is taken to be as deep as the view is wide.
  float width = spc_pixel_width(position.z);
  float eye_distance = spcProjection[2][3] != 0.0 ? length(position) : width * spcPassSize.x;
  float widest = 2.0 * alpha * eye_distance / width;
  float turn = max(turn_along(pixel, ivec2(1, 0), normal), turn_along(pixel, ivec2(0, 1), normal));
  turn /= clamp(alpha, 1e-6, SPC_MAX_NORMAL_TOLERANCE);
  float prefiltered = max(MAX_PREFILTERED_SHARE * smoothstep(GENTLE_TURN, SHARP_TURN, turn),
                          1.0 - smoothstep(SHARP_LOBE_PIXELS, GLOSSY_LOBE_PIXELS, widest));
  float spread = alpha * TRACED_LOBE_SHARE * sqrt(1.0 - prefiltered * prefiltered);
  vec2 point = spc_stratified_point(pixel, 0u, 1u, 0u);
  float kept = mix(NARROW_LOBE_KEPT, 1.0, min(widest / WHOLE_LOBE_PIXELS, 1.0));
  vec4 sampled = spc_sample_lobe(normal, to_eye, max(spread, 1e-5), point * vec2(kept, 1.0));

  vec3 direction = spc_keep_above(sampled.xyz, geometric_normal);
  vec3 origin = spc_bake_point(position + to_eye * (START_PULL * length(position)));
  SpcProxyRay ray = spc_proxy_ray(origin, spc_bake_direction(direction), SPC_NO_LIMIT);
  ray.layers = SPC_REFLECTED_LAYERS;
  ray.min_opacity = mix(spc_opacity_dither(point), 0.5, prefiltered * prefiltered);
  ray.surface_normal = spc_bake_normal(geometric_normal);
  ray.to_eye = spc_bake_direction(to_eye);
  SpcProxyHit hit = spc_trace_proxy(ray);

  vec4 light = vec4(0.0);
  for (bool found = spc_found(hit); found; found = false) {
    light = hit_light(ray, hit, sqrt(alpha * prefiltered), roughness);
  }
  float eye_in_bake = eye_distance * length(mat3(spcViewToBake) * direction);
  float blur = widest / (1.0 + eye_in_bake / hit.distance);
  SpcPassLight result = SpcPassLight(vec4(light.rgb / spcPassSize.z, light.a), sampled.w, sqrt(blur / SPC_MAX_BLUR));
  traced = spc_pack_light(result, spc_pack_surface(position.z, normal, roughness));
}
