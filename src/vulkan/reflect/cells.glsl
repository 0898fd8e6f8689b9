// The cells that glossy rays are traced and filtered in, and how well one stands for a surface nearby.
#include "vulkan/reflect/pass.glsl"

#ifndef CELLS_ACCESS
#define CELLS_ACCESS
#endif
layout(binding = REFLECT_BINDING_CELLS, std430) CELLS_ACCESS buffer Cells { uvec4 cells[]; };

// How far off a surface's plane a cell may lie, in pixel widths: a fixed part, and a share of how far away it is along
// the surface. Less keeps curved surfaces noisy; more lets light cross a small step.
const float PLANE_TOLERANCE = 1.5;
const float PLANE_TOLERANCE_SHARE = 0.3;

// The difference between two normals at which sharing light has fallen to 1 / e, as a share of GGX's alpha, and the
// most that it can be. Less leaves noise on curved surfaces; more blurs normal maps.
const float NORMAL_TOLERANCE = 1.4;
const float MAX_NORMAL_TOLERANCE = 0.45;
const float MIN_NORMAL_TOLERANCE = 0.004;  // covers the rounding of a host's normals

// The same for the difference between two alphas, as a share of their sum.
const float ALPHA_TOLERANCE = 0.35;

// A ray that the surface itself shadows keeps this weight, so that no cell is left without light.
const float MIN_RAY_WEIGHT = 1e-3;

// The surface that a cell's rays left from. An alpha of 0 marks a cell that has none.
struct CellSurface {
  float depth;
  float unit;
  vec2 slope;
  vec3 normal;
  float alpha;
};

struct CellLight {
  vec4 light;      // radiance times coverage, and coverage
  float weight;    // of its rays in the lobe's mean
  float radius;    // the square root of how many cells its reflection is blurred over
  float distance;  // metres that its rays went
};

ivec2 cell_count() { return ivec2(view.cells_x, view.cells_y); }
bool is_cell(ivec2 cell) { return all(lessThan(uvec2(cell), uvec2(view.cells_x, view.cells_y))); }
uint cell_index(ivec2 cell) { return uint(cell.y) * view.cells_x + uint(cell.x); }

// The pixel that stands for a cell.
ivec2 cell_pixel(ivec2 cell) { return min(cell * int(view.spacing) + int(view.spacing - 1u) / 2, view_size() - 1); }

// Set in the z of a packed surface if the cell takes its light from the irradiance volume, and has no rays.
const uint FROM_VOLUME = 1u;

// A normal takes 11, 11 and 10 bits, which are quicker to read than an octahedron. The unit and alpha are cut to 16.
uvec4 pack_surface(CellSurface surface) {
  uvec3 normal = uvec3(round((surface.normal * 0.5 + 0.5) * vec3(2046, 2046, 1022)));
  return uvec4(floatBitsToUint(surface.depth), normal.x | normal.y << 11 | normal.z << 22,
               packHalf2x16(surface.slope) & ~FROM_VOLUME,
               floatBitsToUint(surface.unit) >> 16 | (floatBitsToUint(surface.alpha) & 0xffff0000u));
}

CellSurface unpack_surface(uvec4 bits) {
  vec3 normal = vec3(bits.y & 2047u, bits.y >> 11 & 2047u, bits.y >> 22) / vec3(1023, 1023, 511) - 1.0;
  return CellSurface(uintBitsToFloat(bits.x), uintBitsToFloat(bits.w << 16), unpackHalf2x16(bits.z), normal,
                     uintBitsToFloat(bits.w & 0xffff0000u));
}

// The lowest byte of a packed distance holds the share of the cell's light that came from the lobe's tail.
const uint TAIL_BITS = 255u;

float unpack_tail(uvec4 bits) { return float(bits.w & TAIL_BITS) / float(TAIL_BITS); }

uvec4 with_tail(uvec4 bits, float share) {
  return uvec4(bits.xyz, (bits.w & ~TAIL_BITS) | uint(min(share, 1.0) * float(TAIL_BITS) + 0.5));
}

// How bright the host will show this light. Even its fourth power is never 0.
float shown_level(vec4 light) { return max(luminance(light.rgb) + view.sky_level * (1.0 - light.a), 1e-9); }

// It holds the sky's share, since a half float is exact near 0 and is not near 1.
uvec4 pack_light(CellLight cell) {
  return uvec4(packHalf2x16(cell.light.rg), packHalf2x16(vec2(cell.light.b, 1.0 - cell.light.a)),
               packHalf2x16(vec2(cell.weight, cell.radius)), floatBitsToUint(cell.distance));
}

CellLight unpack_light(uvec4 bits) {
  vec2 second = unpackHalf2x16(bits.y), rest = unpackHalf2x16(bits.z);
  return CellLight(vec4(unpackHalf2x16(bits.x), second.x, 1.0 - second.y), rest.x, rest.y,
                   uintBitsToFloat(bits.w & ~TAIL_BITS));
}

// From a weighted sum of `count` rays or cells.
CellLight mean_light(CellLight sum, float count) {
  return CellLight(sum.light / sum.weight, sum.weight / count, sum.radius / sum.weight, sum.distance / sum.weight);
}

float normal_tolerance(float alpha) {
  return clamp(NORMAL_TOLERANCE * alpha, MIN_NORMAL_TOLERANCE, MAX_NORMAL_TOLERANCE);
}

// How unlike a surface a cell's is, as the negative logarithm of its weight. `offset` goes from `own` to `other`, in
// pixels, and `slope` is that of either.
float mismatch(CellSurface own, CellSurface other, vec2 slope, vec2 offset) {
  float rise = dot(slope, offset);
  float allowed = PLANE_TOLERANCE + PLANE_TOLERANCE_SHARE * (abs(offset.x) + abs(offset.y) + abs(rise));
  float off_plane = (other.depth - own.depth - rise * own.unit) / (allowed * own.unit);
  vec3 turn = (other.normal - own.normal) / normal_tolerance(own.alpha);
  float roughening = (other.alpha - own.alpha) / (ALPHA_TOLERANCE * (other.alpha + own.alpha));
  return other.alpha > 0.0 ? off_plane * off_plane + dot(turn, turn) + roughening * roughening : 1e30;
}
