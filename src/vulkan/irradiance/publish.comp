#version 450
// Commits a frame's last sweep, filters the noise out of it, and fades what the host's shaders read towards the result.
// Neighbours count only in opposite pairs that the sample sees, so no light crosses a wall and a gradient is kept.
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "vulkan/irradiance/work.glsl"
#include "vulkan/irradiance/light.glsl"

layout(local_size_x = FILL_BLOCK_SAMPLES) in;

// The relative noise at which the filter has half its effect. Less blurs shadows; more leaves blotches. It doubles at
// each level, whose filter is twice as wide.
const float HALF_FILTER_NOISE = 0.04;

// A neighbour's weight is this to the power of the number of axes that it is off by.
const float AXIS_WEIGHT = 0.7;

// A pair counts less as its difference passes this share of its sum. Light falls off along a curve, so the mean of a
// steep pair, as at a window, is too bright.
const float STEEP_CONTRAST = 0.3;

// Where each neighbour's light is, or 0 if it has none. Reading them all first lets their waits overlap.
uint neighbour_lights[FILL_NEIGHBOURS];

void find_neighbour_lights(uint index) {
  [[unroll]] for (uint i = 0u; i < FILL_NEIGHBOURS; i++) {
    uint neighbour = work_words[neighbour_word(index, i)], at = next_light_of(max(neighbour, 1u) - 1u);
    neighbour_lights[i] = at * uint(neighbour != 0u) * uint(has_light(at));
  }
}

Light filtered(uint index) {
  Light own = load_light(next_light_of(index)), sum = own;
  float total = 1.0;
  for (uint i = 0u; i < FILL_NEIGHBOURS; i += 2u) {
    uvec2 at = uvec2(neighbour_lights[i], neighbour_lights[i + 1u]);
    if (at.x != 0u && at.y != 0u) {
      float weight = pow(AXIS_WEIGHT, dot(vec3(abs(neighbour_offset(i))), vec3(1)));
      Light a = load_light(at.x), b = load_light(at.y);
      vec2 levels = vec2(level_of(mean_colour(a)), level_of(mean_colour(b)));
      float contrast = (levels.x - levels.y) / max(levels.x + levels.y, 1.0 / MAX_LIGHT) / STEEP_CONTRAST;
      weight *= exp(-contrast * contrast);
      sum = weighted_sum(sum, 1.0, weighted_sum(a, 1.0, b, 1.0), weight);
      total += 2.0 * weight;
    }
  }
  // The neighbourhood's noise is used, since a sample whose rays all missed a window would claim to have none.
  float noise = sum.noise / max(level_of(mean_colour(sum)), 1.0 / MAX_LIGHT) / HALF_FILTER_NOISE;
  noise /= float(1u << read_sample(index).level);
  float strength = 1.0 - 1.0 / (1.0 + noise * noise);
  return weighted_sum(own, 1.0 - strength, sum, strength / total);
}

void main() {
  uint index = push.first_block * FILL_BLOCK_SAMPLES + gl_GlobalInvocationID.x, at = record_of(index) + 1u;
  if (!has_light(direct_light_of(index))) return;
  for (uint i = 0u; i < 2u; i++) work[total_light_of(index) + i] = work[next_light_of(index) + i];
  find_neighbour_lights(index);
  float presence = float(volume_vectors[at + 1u].z >> 24), fade = presence > 0.0 ? push.fade : 1.0;
  Light shown = unpack_light(volume_vectors[at], volume_vectors[at + 1u]);
  Light result = filtered(index);
  pack_light(weighted_sum(result, fade, shown, 1.0 - fade), ceil(mix(presence, 255.0, push.fade)),
             volume_vectors[at], volume_vectors[at + 1u]);
}
