// How a pixel takes its light from the four cells around it.
#include "vulkan/reflect/gbuffer.glsl"
#include "vulkan/reflect/cells.glsl"

// A pixel takes its own ray as the mismatch of its best cell goes from the first of these to the second. Less costs
// rays; more loses detail that is finer than the cells.
const float GOOD_MISMATCH = 2.0;
const float BAD_MISMATCH = 4.0;

// One ray would speckle a wider lobe than this alpha, so such a pixel makes do with any cell up to the second mismatch.
const float MAX_SINGLE_RAY_ALPHA = 0.04;
const float USELESS_MISMATCH = 200.0;

// Every cell around a pixel has at least this bilinear weight, so that it can serve when the nearer ones do not match.
const float MIN_BILINEAR_WEIGHT = 0.01;

// A pixel's own ray is left out under this share.
const float MIN_OWN_SHARE = 1.0 / 32.0;

struct CellWeights {
  vec4 weights;     // which sum to 1, unless own_share is 1
  float own_share;  // of the pixel's light, which comes from a ray of its own
};

// The first cell across and down, and then the second of each.
ivec4 cells_around(ivec2 pixel) {
  ivec2 first = ivec2(floor(vec2(pixel - cell_pixel(ivec2(0))) * view.inverse_spacing + 1e-3));
  return ivec4(max(first, 0), min(first + 1, cell_count() - 1));
}

ivec2 corner_of(ivec4 around, int corner) { return ivec2(around[corner % 2 * 2], around[corner / 2 * 2 + 1]); }

CellWeights weigh_cells(ivec2 pixel, Pixel p) {
  float glossy = glossy_share(p);
  if (glossy == 0.0) return CellWeights(vec4(0), 1.0);
  CellSurface own = CellSurface(p.depth, p.unit, vec2(0), p.normal, p.alpha);
  ivec4 around = cells_around(pixel);
  vec4 offsets = vec4(ivec4(cell_pixel(around.xy), cell_pixel(around.zw)) - pixel.xyxy);
  vec4 bilinear = max(1.0 - abs(offsets) * view.inverse_spacing, MIN_BILINEAR_WEIGHT);
  vec4 weights = bilinear.xzxz * bilinear.yyww, unlike;
  for (int corner = 0; corner < 4; corner++) {
    CellSurface other = unpack_surface(cells[cell_index(corner_of(around, corner))]);
    unlike[corner] = mismatch(own, other, other.slope, vec2(offsets[corner % 2 * 2], offsets[corner / 2 * 2 + 1]));
  }
  float least = min(min(unlike.x, unlike.y), min(unlike.z, unlike.w));
  weights *= exp(least - unlike);
  float matched = p.alpha > MAX_SINGLE_RAY_ALPHA ? step(least, USELESS_MISMATCH)
                                                 : 1.0 - smoothstep(GOOD_MISMATCH, BAD_MISMATCH, least);
  float own_share = 1.0 - glossy * matched;
  return CellWeights(weights / dot(weights, vec4(1)), own_share < MIN_OWN_SHARE ? 0.0 : own_share);
}

CellLight mix_cells(ivec2 pixel, vec4 weights) {
  CellLight sum = CellLight(vec4(0), 0.0, 0.0, 0.0);
  ivec4 around = cells_around(pixel);
  for (int corner = 0; corner < 4; corner++) {
    uvec4 stored = cells[push.source + cell_index(corner_of(around, corner))];
    CellLight cell = unpack_light(weights[corner] > 0.0 ? stored : uvec4(0));
    sum.light += weights[corner] * cell.light;
    sum.distance += weights[corner] * cell.distance;
  }
  float scale = 1.0 / dot(weights, vec4(1));
  return CellLight(sum.light * scale, 1.0, 0.0, sum.distance * scale);
}
