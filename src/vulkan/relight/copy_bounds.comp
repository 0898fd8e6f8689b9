#version 450
// Copies one mip of a cube's bounds to another cube. It has the descriptor sets of bounds.comp.
#extension GL_GOOGLE_include_directive : require
#define SPC_SHADER
#include "vulkan/relight/relight_layout.h"

layout(local_size_x = RELIGHT_GROUP_SIDE, local_size_y = RELIGHT_GROUP_SIDE) in;
layout(binding = 2, rgba16) uniform image2DArray bounds;
layout(push_constant) uniform Push { copy_bounds_push push; };

void main() {
  uvec3 texel = gl_GlobalInvocationID;
  if (texel.x >= push.size || texel.y >= push.size) return;
  imageStore(bounds, ivec3(texel.xy, push.to_layer + texel.z),
             imageLoad(bounds, ivec3(texel.xy, push.from_layer + texel.z)));
}
