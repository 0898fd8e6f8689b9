#version 450
// Copies one level through the device's own texture decoder.
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) uniform sampler2DArray source;
layout(binding = 1, std430) writeonly buffer result { uvec2 halves[]; };

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  int size = textureSize(source, 0).x;
  if (max(texel.x, texel.y) >= size) return;
  vec4 value = texelFetch(source, texel, 0);
  halves[(texel.z * size + texel.y) * size + texel.x] = uvec2(packHalf2x16(value.rg), packHalf2x16(value.ba));
}
