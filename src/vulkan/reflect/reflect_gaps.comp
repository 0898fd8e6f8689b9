#version 450
// Gives light to the mirror pixels that were left without a ray. Each takes the mean of its neighbours across or down,
// whichever way the reflection changes less, so that edges and thin lines stay whole.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/reflect/pass.glsl"

// A workgroup covers two squares, one above the other.
layout(local_size_x = REFLECT_SQUARE_SIDE / 2, local_size_y = 2 * REFLECT_SQUARE_SIDE) in;
layout(binding = REFLECT_BINDING_SHARP) uniform sampler2D sharp;
layout(binding = REFLECT_BINDING_SHARP_STORE, rgba16f) writeonly uniform image2D filled;
layout(binding = REFLECT_BINDING_DISTANCES, r32f) uniform image2D distances;

// How much the two rows beside a pixel's count, against its own. They tell a thin line from the gap between two.
const float FLANK_WEIGHT = 0.25;

// Under this contrast between the means across and down, they count alike.
const float LEAST_CONTRAST = 0.02;

vec4 sharp_at(ivec2 pixel) {
  vec4 texel = texelFetch(sharp, clamp(pixel, ivec2(0), view_size() - 1), 0);
  return vec4(texel.rgb, in_view(pixel) ? texel.a : WEIGHTS_MARK);
}

// From 0 to 2. A texel that holds no light says nothing.
float contrast(vec4 a, vec4 b) {
  float colours = luminance(abs(a.rgb - b.rgb)) / (luminance(a.rgb + b.rgb) + 1e-12);
  return min(a.a, b.a) >= 0.0 ? colours + abs(a.a - b.a) : 0.0;
}

// One ray counts twice if the other texel holds none.
vec4 sum_of_rays(vec4 ends[2]) {
  return (ends[0].a >= 0.0 ? ends[0] : ends[1]) + (ends[1].a >= 0.0 ? ends[1] : ends[0]);
}

// `flanks` are the pixel's neighbours on the other axis.
float change_along(ivec2 pixel, ivec2 axis, vec4 ends[2], vec4 flanks[2]) {
  float change = contrast(ends[0], ends[1]);
  for (int i = 0; i < 4; i++) {
    ivec2 offset = axis.yx * (i / 2 * 2 - 1) + axis * (i % 2 * 4 - 2);
    change += FLANK_WEIGHT * contrast(flanks[i / 2], sharp_at(pixel + offset));
  }
  return change;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  pixel.x = 2 * pixel.x + 1 - pixel.y % 2;
  vec4 gap = sharp_at(pixel);
  const ivec2 x = ivec2(1, 0), y = ivec2(0, 1);
  vec4 across[2] = vec4[](sharp_at(pixel - x), sharp_at(pixel + x));
  vec4 down[2] = vec4[](sharp_at(pixel - y), sharp_at(pixel + y));
  if (gap.a != GAP_MARK) return;
  // A neighbour that was expected to have a ray may just have missed one.
  vec4 sums[2] = vec4[](sum_of_rays(across), sum_of_rays(down));
  vec2 weights = gap.xy * step(0.0, vec2(sums[0].a, sums[1].a));
  if (min(weights.x, weights.y) > 0.0 && contrast(0.5 * sums[0], 0.5 * sums[1]) > LEAST_CONTRAST) {
    vec2 change = vec2(change_along(pixel, x, across, down), change_along(pixel, y, down, across)) + 1e-3;
    weights /= change * change;
  }
  weights *= 0.5 / max(weights.x + weights.y, 1e-20);
  uint marks =
      (ray_marks(across[0]) | ray_marks(across[1]) | ray_marks(down[0]) | ray_marks(down[1])) & RAY_IS_DITHERED;
  vec4 light = min(weights.x * sums[0] + weights.y * sums[1], HALF_MAX);
  imageStore(filled, pixel, pack_ray_light(light, marks | uint(gap.z)));
  if (DISTANCES) {
    ivec2 at = in_host_image(pixel), axis = weights.x > weights.y ? x : y;
    float before = imageLoad(distances, at - axis).x, after = imageLoad(distances, at + axis).x;
    imageStore(distances, at, vec4(min(before, after) > 0.0 ? 0.5 * (before + after) : max(before, after)));
  }
}
