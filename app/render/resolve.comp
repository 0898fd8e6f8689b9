#version 450
// Averages a captured face. Its samples lie on a grid that includes each texel's edges and centre,
// so the trapezoid rule keeps the light, and depth is that of the very centre.
#extension GL_GOOGLE_include_directive : require
#include "render/target.glsl"

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

// A lone sample far behind those on either side fell through a crack between two meshes, and would
// bring the sky into a sealed room. A neighbour stands in for it.
ivec2 sealed(ivec2 pixel) {
  ivec2 before = ivec2(pixel.x == 0 ? 1 : -1, pixel.y == 0 ? 1 : -1);
  ivec2 after = mix(ivec2(1), ivec2(-1), equal(pixel, target_size() - 1));
  float around = min(min(depth_at(pixel + ivec2(before.x, 0)), depth_at(pixel + ivec2(after.x, 0))),
                     min(depth_at(pixel + ivec2(0, before.y)), depth_at(pixel + ivec2(0, after.y))));
  return depth_at(pixel) < 0.5 * around ? pixel + ivec2(after.x, 0) : pixel;
}

void main() {
  int side = int(frame.texel_side), last = side & ~1;  // a lone sample is the centre
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (!in_target(texel * side + last)) return;
  vec4 sum = vec4(0);
  for (int y = 0; y <= last; y++) {
    for (int x = 0; x <= last; x++) {
      float weight = (x == 0 || x == last ? 0.5 : 1.0) * (y == 0 || y == last ? 0.5 : 1.0);
      sum += weight * vec4(imageLoad(colour_image, sealed(texel * side + ivec2(x, y))).rgb, 1);
    }
  }
  imageStore(result_image, texel, sum / sum.a);
  imageStore(note_image, texel, vec4(depth_at(sealed(texel * side + side / 2))));
}
