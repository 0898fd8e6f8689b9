// What all the pass's shaders read.
#ifndef SPECULA_REFLECT_PASS_GLSL
#define SPECULA_REFLECT_PASS_GLSL

#ifndef SPC_SHADER
#define SPC_SHADER
#endif
#include "vulkan/reflect/reflect_layout.h"

layout(constant_id = REFLECT_CONSTANT_HOST_HITS) const bool HOST_HITS = false;
layout(constant_id = REFLECT_CONSTANT_DISTANCES) const bool DISTANCES = false;
layout(constant_id = REFLECT_CONSTANT_VOLUME) const bool VOLUME = false;
layout(constant_id = REFLECT_CONSTANT_LIGHTS) const bool LIGHTS = true;
layout(constant_id = REFLECT_CONSTANT_DIFFUSE) const bool DIFFUSE = false;
layout(constant_id = REFLECT_CONSTANT_CPU_DEVICE) const bool CPU_DEVICE = false;

// Lavapipe compiles uniforms at fixed offsets into a large shader, and compiles it again whenever they change, as with
// every turn of the camera. So it gets an index that it cannot tell is 0.
layout(binding = REFLECT_BINDING_VIEW, std140) uniform View { reflect_view views[1]; };
#define view views[CPU_DEVICE ? gl_WorkGroupID.z : 0u]

layout(push_constant) uniform Push { reflect_push push; };

#ifndef LISTS_ACCESS
#define LISTS_ACCESS readonly
#endif
layout(binding = REFLECT_BINDING_LISTS, std430) LISTS_ACCESS buffer Lists {
  reflect_counts counts;
  uvec4 grid[REFLECT_GRID_CELLS];
  uint listed[];
};

const float PI = 3.14159265;
const float HALF_MAX = 65504.0;

// A texel of the sharp image is the light of its pixel's own ray, or else the weights of its cells, which are all 0
// where nothing reflects. Its last value is then so far below 0 that any filtered read which touches it is too.
// The weights are stored negated, so that a read which touches them too lightly for that adds no light.
const float WEIGHTS_MARK = -16384.0;

// Or it is a gap between rays, until that is filled. It then says whether it has rays across and down, and its marks.
const float GAP_MARK = -49152.0;

vec4 pack_weights(vec4 weights) { return vec4(-weights.xyz, WEIGHTS_MARK * (1.0 + weights.w)); }
vec4 unpack_weights(vec4 texel) { return vec4(-texel.xyz, texel.w / WEIGHTS_MARK - 1.0); }

bool has(uint flag) { return (view.flags & flag) != 0u; }
ivec2 view_size() { return ivec2(view.width, view.height); }
bool in_view(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(view.width, view.height))); }
ivec2 in_host_image(ivec2 pixel) { return pixel + ivec2(view.left, view.top); }

float luminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }

// Scales a colour down until it fits half floats, so that it keeps its hue.
vec3 fit_half(vec3 colour) { return colour * min(HALF_MAX / max(max(colour.r, colour.g), max(colour.b, 1.0)), 1.0); }

// Light that is not finite becomes black, or the filter would spread it over a large square. It is told by its bits,
// as a compiler may assume that every float is finite.
vec4 finite_light(vec4 light) {
  bool finite = all(lessThan(floatBitsToUint(light) & 0x7fffffffu, uvec4(0x7f800000u)));
  return finite ? light : vec4(0, 0, 0, 1);
}

// A store of a half float may round coverage down a step, and even one step lets a bright sky into a sealed room.
const float COVERAGE_STEPS = 2048.0;

float round_coverage(float coverage) { return clamp(round(coverage * COVERAGE_STEPS) / COVERAGE_STEPS, 0.0, 1.0); }

// A ray's texel holds these in the lowest bits of its red and its blue.
const uint RAY_IS_DITHERED = 1u;
const uint RAY_IS_MIXED = 2u;  // its pixel takes light from the cells as well

// A store may flush a smaller half float to 0, and lose its mark.
const uint LEAST_NORMAL_HALF = 0x400u;

float with_mark(float channel, bool mark) {
  uint bits = packHalf2x16(vec2(channel, 0.0));
  return unpackHalf2x16(mark ? max(bits, LEAST_NORMAL_HALF) | 1u : bits & ~1u).x;
}

// So red or blue under this may be only a mark, which would tint a dark room. It is held to the green, which has none.
const float MARKED_BLACK = 6.2e-5;

vec3 without_marks(vec3 light) { return mix(light, min(light, light.g), lessThan(light, vec3(MARKED_BLACK))); }

vec4 pack_ray_light(vec4 light, uint marks) {
  return vec4(with_mark(light.r, (marks & RAY_IS_DITHERED) != 0u), light.g,
              with_mark(light.b, (marks & RAY_IS_MIXED) != 0u), round_coverage(light.a));
}

uint ray_marks(vec4 texel) {
  uint bits = packHalf2x16(texel.rb);
  return texel.a >= 0.0 ? (bits & RAY_IS_DITHERED) | (bits >> 15 & RAY_IS_MIXED) : 0u;
}

vec2 fold_octahedron(vec2 p) { return (1.0 - abs(p.yx)) * mix(vec2(-1), vec2(1), greaterThanEqual(p, vec2(0))); }

// The result is not of unit length.
vec3 from_octahedron(vec2 p) {
  float z = 1.0 - abs(p.x) - abs(p.y);
  return vec3(z >= 0.0 ? p : fold_octahedron(p), z);
}

#endif
