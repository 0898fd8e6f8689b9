#version 450
// Notes each cell's surface, and lists the cells that need rays. In a block of 2 by 2 on one rough surface, the first
// cell's rays serve all four. The roughest cells are left for reflect_rough.comp.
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

// Where normals turn quickly, the filter finds few cells to average. Between these turns from one cell to the next, as
// shares of the normals' tolerance, rays draw in to the middle of the lobe and the probes' mips supply the rest of it.
const float GENTLE_TURN = 0.1;
const float SHARP_TURN = 0.6;
const float MAX_PREFILTERED_SHARE = 0.9;

// Cells start to take the volume's light at this share of the roughness at which all do. Less blurs a lobe that still
// has a shape; more leaves blotches.
const float VOLUME_BLEND_START = 0.75;

shared uvec4 surfaces[REFLECT_SQUARE_SIDE][REFLECT_SQUARE_SIDE];
shared bool following[REFLECT_SQUARE_SIDE][REFLECT_SQUARE_SIDE];
shared uint sharp_cells;
shared bool any_from_volume;

CellSurface surface_in_group(ivec2 at) { return unpack_surface(surfaces[at.y][at.x]); }

// Blocks change from rays to the volume in the order of a Bayer matrix, and the filter mixes the two.
bool takes_volume(ivec2 cell, float alpha) {
  ivec2 block = cell >> 1;
  int across = block.x ^ block.y;
  int rank = (across & 1) << 3 | (block.y & 1) << 2 | (across & 2) | (block.y & 2) >> 1;
  float start = mix(VOLUME_BLEND_START, 1.0, (float(rank) + 0.5) / 16.0) * view.volume_roughness;
  return alpha >= start * start;
}

bool follows(ivec2 first, ivec2 offset) {
  CellSurface leader = surface_in_group(first);
  return leader.alpha >= SHARING_ALPHA && (surfaces[first.y][first.x].z & FROM_VOLUME) == 0u &&
         mismatch(leader, surface_in_group(first + offset), leader.slope, vec2(offset * int(view.spacing))) <
             SHARING_MISMATCH;
}

// To the neighbour along an axis whose normal is more like this one's, since the other may be past an edge.
float turn_along(ivec2 at, ivec2 axis, vec3 normal) {
  ivec2 before = abs(at - axis), after = REFLECT_SQUARE_SIDE - 1 - abs(REFLECT_SQUARE_SIDE - 1 - at - axis);
  return min(distance(surface_in_group(before).normal, normal), distance(surface_in_group(after).normal, normal));
}

void ask_for_filter() {
  counts.fine_groups.x = gl_NumWorkGroups.x;
  counts.coarse_groups.x = (gl_NumWorkGroups.x + 1u) / 2u;
}

void main() {
  ivec2 at = place_in_group(), cell = group_corner() + at, pixel = cell_pixel(cell);
  Pixel p = read_pixel(pixel);
  bool traced = is_cell(cell) && p.reflects && glossy_share(p) > 0.0;
  uvec4 surface = uvec4(0);
  if (traced) surface = pack_surface(CellSurface(p.depth, p.unit, depth_slope(pixel, p), p.normal, p.alpha));
  bool from_volume = traced && takes_volume(cell, p.alpha);
  surface.z |= from_volume ? FROM_VOLUME : 0u;
  traced = traced && !from_volume;
  if (is_cell(cell)) cells[cell_index(cell)] = surface;
  surfaces[at.y][at.x] = surface;
  if (at == ivec2(0)) sharp_cells = 0u, any_from_volume = false;
  barrier();
  if (from_volume) any_from_volume = true;
  if (is_cell(cell) && p.reflects && glossy_share(p) < 1.0) atomicAdd(sharp_cells, 1u);

  // Each cell decides for itself whether it follows, so that its leader cannot disagree.
  ivec2 first = at & ~1;
  following[at.y][at.x] = traced && at != first && follows(first, at - first);
  barrier();
  if (at == ivec2(0) && sharp_cells > 0u) atomicAdd(counts.sharp_cells, sharp_cells);
  if (at == ivec2(0) && any_from_volume) {
    counts.rough_groups.x = gl_NumWorkGroups.x;
    ask_for_filter();
  }
  traced = traced && !following[at.y][at.x];

  uint followers = 0u;
  float prefiltered = 0.0;
  if (traced) {
    for (int i = 1; at == first && i < 4; i++) followers |= uint(following[at.y + i / 2][at.x + i % 2]) << i;
    vec3 normal = surface_in_group(at).normal;
    float turn = max(turn_along(at, ivec2(1, 0), normal), turn_along(at, ivec2(0, 1), normal));
    prefiltered = MAX_PREFILTERED_SHARE * smoothstep(GENTLE_TURN, SHARP_TURN, turn / normal_tolerance(p.alpha));
  }
  uint entry = claim_entry(traced, REFLECT_CELL_LIST);
  if (!traced) return;
  cells[push.source + entry] = uvec4(list_entry(cell, followers), floatBitsToUint(prefiltered), 0, 0);
  if (entry == 0u) ask_for_filter();
}
