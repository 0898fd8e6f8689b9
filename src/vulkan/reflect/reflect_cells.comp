#version 450
// Notes each cell's surface, and lists the cells that need rays. In a block of 2 by 2 on one rough surface, or of
// 4 by 4 on a flat and very rough one, the first cell's rays serve them all.
#extension GL_GOOGLE_include_directive : require
#define LISTS_ACCESS
#define CELLS_ACCESS writeonly
#define FILLS_LIST
#include "vulkan/reflect/gbuffer.glsl"
#include "vulkan/reflect/cells.glsl"
#include "vulkan/reflect/list.glsl"

// Cells share rays from this alpha on, if their mismatch is under the second value. Less of the first or more of the
// second saves rays, and leaves blotches.
const float SHARING_ALPHA = 0.18;
const float SHARING_MISMATCH = 0.5;

// The same for large blocks, which must be nearly flat, since the filter then looks twice as far for their rays.
const float LARGE_BLOCK_ALPHA = 0.5;
const float LARGE_BLOCK_MISMATCH = 2e-4;

// Their lobe must also span this many cells. Less lets the filter blur a small view beyond the lobe.
const float LARGE_BLOCK_LOBE_CELLS = 400.0;

// Where normals turn quickly, the filter finds few cells to average. Between these turns from one cell to the next, as
// shares of the normals' tolerance, rays draw in to the middle of the lobe and the probes' mips supply the rest of it.
const float GENTLE_TURN = 0.1;
const float SHARP_TURN = 0.6;
const float MAX_PREFILTERED_SHARE = 0.9;

shared uvec4 surfaces[REFLECT_SQUARE_SIDE][REFLECT_SQUARE_SIDE];
shared bool following[REFLECT_SQUARE_SIDE][REFLECT_SQUARE_SIDE];  // the first cell of its small block
shared uint split[REFLECT_SQUARE_SIDE / LARGE_BLOCK];  // a bit for each large block whose cells differ
shared uint sharp_cells;

CellSurface surface_in_group(ivec2 at) { return unpack_surface(surfaces[at.y][at.x]); }

bool follows(ivec2 at, CellSurface own, ivec2 first, float least_alpha, float most_mismatch) {
  CellSurface leader = surface_in_group(first);
  return leader.alpha >= least_alpha &&
         mismatch(leader, own, leader.slope, vec2((at - first) * int(view.spacing))) < most_mismatch;
}

// Whether all the cells of this one's large block are alike. Every invocation calls this.
bool vote_for_large_block(ivec2 at, CellSurface own, float lobe) {
  ivec2 first = at & -LARGE_BLOCK, block = at / LARGE_BLOCK;
  bool fits = lobe >= LARGE_BLOCK_LOBE_CELLS && follows(at, own, first, LARGE_BLOCK_ALPHA, LARGE_BLOCK_MISMATCH);
  if (!fits) atomicOr(split[block.y], 1u << block.x);
  barrier();
  return (split[block.y] >> block.x & 1u) == 0u;
}

// The cells of a small block that its first one serves.
uint served_in_small_block(ivec2 first) {
  uint served = served_bit(ivec2(0));
  for (int i = 1; i < SMALL_BLOCK * SMALL_BLOCK; i++) {
    ivec2 offset = ivec2(i % SMALL_BLOCK, i / SMALL_BLOCK);
    served |= following[first.y + offset.y][first.x + offset.x] ? served_bit(offset) : 0u;
  }
  return served;
}

// To the neighbour along an axis whose normal is more like this one's, since the other may be past an edge.
float turn_along(ivec2 at, ivec2 axis, vec3 normal) {
  ivec2 before = abs(at - axis), after = REFLECT_SQUARE_SIDE - 1 - abs(REFLECT_SQUARE_SIDE - 1 - at - axis);
  return min(distance(surface_in_group(before).normal, normal), distance(surface_in_group(after).normal, normal));
}

void main() {
  ivec2 at = place_in_group(), cell = group_corner() + at, pixel = cell_pixel(cell);
  Pixel p = read_pixel(pixel);
  bool traced = is_cell(cell) && p.reflects && glossy_share(p) > 0.0;
  uvec4 surface = uvec4(0);
  if (traced) surface = pack_surface(CellSurface(p.depth, p.unit, depth_slope(pixel, p), p.normal, p.alpha));
  surfaces[at.y][at.x] = surface;
  if (at.x == 0 && at.y < split.length()) split[at.y] = 0u;
  if (at == ivec2(0)) sharp_cells = 0u;
  barrier();
  if (is_cell(cell) && p.reflects && glossy_share(p) < 1.0) atomicAdd(sharp_cells, 1u);

  // Each cell decides for itself whether it follows, so that its leader cannot disagree.
  CellSurface own = unpack_surface(surface);
  ivec2 first = at & -SMALL_BLOCK;
  following[at.y][at.x] = at != first && follows(at, own, first, SHARING_ALPHA, SHARING_MISMATCH);
  bool large = vote_for_large_block(at, own, lobe_cells(p, 0.0));
  if (is_cell(cell)) cells[cell_index(cell)] = surface | uvec4(0, 0, large ? IN_LARGE_BLOCK : 0u, 0);
  if (at == ivec2(0) && sharp_cells > 0u) atomicAdd(counts.sharp_cells, sharp_cells);
  traced = large ? at == (at & -LARGE_BLOCK) : traced && !following[at.y][at.x];

  uint served = 0u;
  float prefiltered = 0.0;
  if (traced) {
    served = large ? LARGE_BLOCK_BITS : at == first ? served_in_small_block(first) : served_bit(ivec2(0));
    vec3 normal = surface_in_group(at).normal;
    float turn = max(turn_along(at, ivec2(1, 0), normal), turn_along(at, ivec2(0, 1), normal));
    prefiltered = MAX_PREFILTERED_SHARE * smoothstep(GENTLE_TURN, SHARP_TURN, turn / normal_tolerance(p.alpha));
  }
  uint entry = claim_entry(traced, REFLECT_CELL_LIST);
  if (!traced) return;
  cells[push.source + entry] = uvec4(list_entry(cell, 0u), floatBitsToUint(prefiltered), served, 0);
  if (entry == 0u) {
    counts.fine_groups.x = gl_NumWorkGroups.x;
    counts.coarse_groups.x = (gl_NumWorkGroups.x + 1u) / 2u;
  }
}
