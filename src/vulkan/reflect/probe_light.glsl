// The light that leaves an exact hit, from the probes that saw it.
#include "specula/shader/exact_light.glsl"
#include "vulkan/reflect/probe_grid.glsl"

// The radiance that leaves a hit, and the share of it that is known.
struct Leaving {
  vec3 radiance;  // already multiplied by that share
  float known;
};

// Keys of the four probes of the hit's cell whose texels lie most densely on it. A zero normal faces every probe.
vec4 rank_probes(vec3 position, vec3 normal) {
  uvec4 pairs = grid[grid_index(position)];
  position += view.to_probes;
  vec4 keys = vec4(0);
  while ((pairs.x & 0xffffu) != SPC_NO_RECORD) {
    uint record = pairs.x & 0xffffu;
    pairs = pairs >> 16 | uvec4(pairs.yzw, SPC_NO_RECORD) << 16;
    spc_insert(keys, spc_exact_hit_key(record, position, normal));
  }
  return keys;
}

// `blur` is the roughness that the lookup supplies, and `roughness` that of the whole lobe. `start` is the normal of
// the surface that the ray left and the hit's height above it, or 0.
Leaving light_from_probes(vec3 position, vec3 normal, vec4 start, float error, float distance, float blur,
                          float roughness) {
  vec4 keys = rank_probes(position, normal);
  position += view.to_probes;
  if (keys.x > 0.0) {
    SpcProbe best = spc_probe(spc_key_record(keys.x));
    position = spc_clear_of_start(position, normal, start.xyz, start.w,
                                  spc_texel_angle(best) * length(best.capture - position));
  }
  vec4 light = spc_light_exact_hit(keys, position, normal, error, distance, blur, roughness);
  return Leaving(light.rgb, light.a);
}
