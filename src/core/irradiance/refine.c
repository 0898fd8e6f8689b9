// An octree, built a level at a time from the top. Light varies slowly along a lone plane, so a cell is split only if
// the geometry in and around it is more than that: a ground plane gets finer towards the building that stands on it.
#include "core/irradiance/refine.h"

#include <string.h>

#include "core/irradiance/triangles.h"

// A cell is split if the area that does not face its neighbourhood's main direction is over this many tolerances
// squared. Less refines gentle terrain all over; more overlooks a stool in a hall.
static const double MIN_DETAIL_AREA = 0.25;

// It is also split if the geometry spreads along that direction by this many tolerances, as a floor and a ceiling do.
// Less refines every thick wall; more leaves low spaces without a sample in them.
static const double MIN_SPREAD = 0.7;

static const double LEVEL_COSINE = 0.9999;  // of a surface that counts as level
static const double CEILING_SHARE = 0.25;   // what a level surface that is wound to face down counts for

// A cell's neighbourhood reaches one cell out. At this level, of 1 m by default, it reaches far enough to find a room's
// ceiling from its floor, since such cells would lose 15% of the light under a ceiling lamp.
enum { ROOM_LEVEL = 2, ROOM_REACH = 3 };

enum { MAX_CORNERS = 10, POWER_ITERATIONS = 12, TERMS = 6 };

/// Sums over pieces of triangles, each weighted by its area. A symmetric matrix is xx, yy, zz, xy, yz, zx.
typedef struct moments {
  double area, normals[TERMS], centres[3], squares[TERMS];
} moments;

typedef struct polygon {
  int count;
  double corners[MAX_CORNERS][3];
} polygon;

typedef struct octree {
  spci_refinement *job;
  uint32_t top, level;
  spci_place_map split;     ///< cells of every level above `level`
  spci_place_map occupied;  ///< cells of `level`, with their moments
  bool out_of_memory;
} octree;

static void add_outer_product(double sum[TERMS], const double v[3], double weight) {
  for (int k = 0; k < 3; k++) {
    sum[k] += weight * v[k] * v[k];
    sum[3 + k] += weight * v[k] * v[(k + 1) % 3];
  }
}

static spci_vec times(const double m[TERMS], spci_vec v) {
  return (spci_vec){m[0] * v.x + m[3] * v.y + m[5] * v.z, m[3] * v.x + m[1] * v.y + m[4] * v.z,
                    m[5] * v.x + m[4] * v.y + m[2] * v.z};
}

// Keeps the part where `sign * (coordinate - limit)` is not positive.
static void clip(polygon *shape, int axis, double limit, double sign) {
  polygon kept;
  kept.count = 0;
  for (int i = 0; i < shape->count && kept.count + 2 <= MAX_CORNERS; i++) {
    const double *a = shape->corners[i], *b = shape->corners[i + 1 < shape->count ? i + 1 : 0];
    const double at_a = sign * (a[axis] - limit), at_b = sign * (b[axis] - limit);
    if (at_a <= 0) memcpy(kept.corners[kept.count++], a, sizeof kept.corners[0]);
    if ((at_a <= 0) == (at_b <= 0)) continue;
    for (int k = 0; k < 3; k++) kept.corners[kept.count][k] = a[k] + (b[k] - a[k]) * at_a / (at_a - at_b);
    kept.count++;
  }
  shape->count = kept.count;
  for (int i = 0; i < kept.count; i++) memcpy(shape->corners[i], kept.corners[i], sizeof kept.corners[0]);
}

static void clip_to_cell(const spci_world_triangle *triangle, const spci_place *cell, double size, polygon *piece) {
  piece->count = 3;
  memcpy(piece->corners, triangle->corners, sizeof triangle->corners);
  for (int k = 0; k < 3; k++) {
    const double a = triangle->corners[0][k], b = triangle->corners[1][k], c = triangle->corners[2][k];
    const double low = (cell->at[k] - SPCI_CELL_MARGIN) * size, high = (cell->at[k] + 1 + SPCI_CELL_MARGIN) * size;
    if (a < low || b < low || c < low) clip(piece, k, low, -1);
    if (a > high || b > high || c > high) clip(piece, k, high, 1);
  }
}

static void note_height(spci_refinement *job, const spci_world_triangle *triangle, double area) {
  if (fabs(triangle->normal.y) < LEVEL_COSINE) return;
  const double height = triangle->corners[0][1], cells = height / job->lattice.spacing;
  spci_height_bin *bin = &job->heights[(uint32_t)((cells - floor(cells)) * SPCI_HEIGHT_BINS) % SPCI_HEIGHT_BINS];
  const double share = triangle->normal.y > 0 ? 1 : CEILING_SHARE;
  bin->area += share * area;
  if (share * triangle->area > bin->largest) *bin = (spci_height_bin){bin->area, share * triangle->area, height};
}

static void add_piece(octree *tree, const spci_place *cell, const spci_world_triangle *triangle, const polygon *piece) {
  const uint32_t index = spci_add_place(&tree->occupied, cell);
  if (index == SPCI_NO_PLACE) {
    tree->out_of_memory = true;
    return;
  }
  const spci_vec first = spci_vec_of(piece->corners[0]);
  double area = 0, centre[3] = {0};
  for (int i = 0; i < piece->count; i++) {
    const spci_vec a = spci_vec_of(piece->corners[i]), b = spci_vec_of(piece->corners[(i + 1) % piece->count]);
    area += spci_dot(spci_cross(spci_sub(a, first), spci_sub(b, first)), triangle->normal) / 2;
    for (int k = 0; k < 3; k++) centre[k] += piece->corners[i][k] / piece->count;
  }
  area = fabs(area);
  moments *sums = spci_place_value(&tree->occupied, index);
  sums->area += area;
  add_outer_product(sums->normals, (double[]){triangle->normal.x, triangle->normal.y, triangle->normal.z}, area);
  add_outer_product(sums->squares, centre, area);
  for (int k = 0; k < 3; k++) sums->centres[k] += area * centre[k];
  if (!cell->level) note_height(tree->job, triangle, area);
}

static spci_place parent_of(const spci_place *cell) {
  return (spci_place){
      {spci_shift_down(cell->at[0], 1), spci_shift_down(cell->at[1], 1), spci_shift_down(cell->at[2], 1)},
      cell->level + 1};
}

static spci_place child_of(const spci_place *cell, int child) {
  return (spci_place){
      {2 * cell->at[0] + (child & 1), 2 * cell->at[1] + (child >> 1 & 1), 2 * cell->at[2] + (child >> 2)},
      cell->level - 1};
}

// A bit for each child of a cell that the bounds of the cell's piece reach.
static uint32_t children_reached(const polygon *piece, const spci_place *cell, double size) {
  static const uint32_t LOWER_CHILDREN[3] = {0x55, 0x33, 0x0f};
  uint32_t children = 0xff;
  for (int k = 0; k < 3; k++) {
    const double middle = (cell->at[k] + 0.5) * size, margin = SPCI_CELL_MARGIN * size;  // twice a child's
    uint32_t reached = 0;
    for (int i = 0; i < piece->count; i++) {
      reached |= piece->corners[i][k] <= middle + margin ? LOWER_CHILDREN[k] : 0;
      reached |= piece->corners[i][k] >= middle - margin ? ~LOWER_CHILDREN[k] : 0;
    }
    children &= reached;
  }
  return children;
}

// Adds a triangle to the cells of the present level that lie in `start`.
static void descend(octree *tree, const spci_world_triangle *triangle, spci_place start) {
  spci_place waiting[8 * SPCI_MAX_LEVELS];
  waiting[0] = start;
  for (uint32_t count = 1; count;) {
    const spci_place cell = waiting[--count];
    if (cell.level > tree->level && spci_find_place(&tree->split, &cell) == SPCI_NO_PLACE) continue;
    polygon piece;
    const double size = spci_cell_size(&tree->job->lattice, cell.level);
    clip_to_cell(triangle, &cell, size, &piece);
    if (piece.count < 3) continue;
    if (cell.level == tree->level) add_piece(tree, &cell, triangle, &piece);
    const uint32_t children = cell.level > tree->level ? children_reached(&piece, &cell, size) : 0;
    for (int child = 0; children >> child; child++) {
      if (children >> child & 1) waiting[count++] = child_of(&cell, child);
    }
  }
}

// Starts from the level whose cells are as large as the triangle.
static void add_triangle(octree *tree, const spci_world_triangle *triangle) {
  double low[3], high[3], extent = 0;
  for (int k = 0; k < 3; k++) {
    low[k] = spci_min(spci_min(triangle->corners[0][k], triangle->corners[1][k]), triangle->corners[2][k]);
    high[k] = spci_max(spci_max(triangle->corners[0][k], triangle->corners[1][k]), triangle->corners[2][k]);
    extent = spci_max(extent, high[k] - low[k]);
  }
  spci_place cell = {.level = tree->level};
  while (cell.level < tree->top && spci_cell_size(&tree->job->lattice, cell.level) < extent) cell.level++;
  const double size = spci_cell_size(&tree->job->lattice, cell.level);
  int32_t first[3], last[3];
  for (int k = 0; k < 3; k++) {
    first[k] = (int32_t)floor(low[k] / size - SPCI_CELL_MARGIN);
    last[k] = (int32_t)floor(high[k] / size + SPCI_CELL_MARGIN);
  }
  for (cell.at[2] = first[2]; cell.at[2] <= last[2]; cell.at[2]++) {
    for (cell.at[1] = first[1]; cell.at[1] <= last[1]; cell.at[1]++) {
      for (cell.at[0] = first[0]; cell.at[0] <= last[0]; cell.at[0]++) {
        const spci_place parent = parent_of(&cell);
        const bool exists = cell.level == tree->top || spci_find_place(&tree->split, &parent) != SPCI_NO_PLACE;
        if (exists) descend(tree, triangle, cell);
      }
    }
  }
}

static moments neighbourhood_of(const octree *tree, const spci_place *cell) {
  moments sum = {0};
  const int reach = cell->level == ROOM_LEVEL ? ROOM_REACH : 1, side = 2 * reach + 1;
  for (int i = 0; i < side * side * side; i++) {
    const spci_place beside = {
        {cell->at[0] + i % side - reach, cell->at[1] + i / side % side - reach, cell->at[2] + i / side / side - reach},
        cell->level};
    const uint32_t index = spci_find_place(&tree->occupied, &beside);
    if (index == SPCI_NO_PLACE) continue;
    const moments *one = spci_place_value(&tree->occupied, index);
    sum.area += one->area;
    for (int k = 0; k < 3; k++) sum.centres[k] += one->centres[k];
    for (int k = 0; k < TERMS; k++) {
      sum.normals[k] += one->normals[k];
      sum.squares[k] += one->squares[k];
    }
  }
  return sum;
}

static bool needs_split(const octree *tree, const spci_place *cell) {
  const moments sum = neighbourhood_of(tree, cell);
  if (!(sum.area > 0)) return false;
  const double *n = sum.normals, largest = spci_max(spci_max(n[0], n[1]), n[2]);
  spci_vec main = {n[0] == largest, n[0] != largest && n[1] == largest, n[0] != largest && n[1] != largest};
  for (int i = 0; i < POWER_ITERATIONS; i++) {
    main = times(n, main);
    main = spci_times(main, 1 / spci_length(main));
  }
  const double detail = sum.area - spci_dot(main, times(n, main));
  const double mean = spci_dot(main, spci_vec_of(sum.centres)) / sum.area;
  const double variance = spci_dot(main, times(sum.squares, main)) / sum.area - mean * mean;
  const double unit = tree->job->tolerance * tree->job->tolerance;
  return detail > MIN_DETAIL_AREA * unit || variance > MIN_SPREAD * MIN_SPREAD * unit;
}

static void add_corners(octree *tree, const spci_place *cell) {
  for (int i = 0; i < 8; i++) {
    const spci_place corner = {{cell->at[0] + (i & 1), cell->at[1] + (i >> 1 & 1), cell->at[2] + (i >> 2)},
                               cell->level};
    tree->out_of_memory |= spci_add_place(&tree->job->samples, &corner) == SPCI_NO_PLACE;
  }
}

static bool has_room(const octree *tree) {
  return !tree->out_of_memory && tree->job->samples.count <= tree->job->desc->max_samples;
}

// Empty cells get samples too, for what moves through the air, except at level 0, where they would cost the most.
static void refine_level(octree *tree) {
  spci_triangle_reader reader = {.proxy = tree->job->desc->proxy,
                                 .layers = tree->job->desc->layers,
                                 .origin = tree->job->lattice.origin,
                                 .casters_only = true};
  spci_clear_places(&tree->occupied);
  for (spci_world_triangle triangle; has_room(tree) && spci_next_triangle(&reader, &triangle);) {
    const uint32_t known = tree->occupied.count;
    add_triangle(tree, &triangle);
    for (uint32_t i = known; i < tree->occupied.count; i++) add_corners(tree, &tree->occupied.places[i]);
  }
  for (uint32_t i = 0; i < tree->occupied.count && has_room(tree); i++) {
    const spci_place *cell = &tree->occupied.places[i];
    if (!tree->level || !needs_split(tree, cell)) continue;
    tree->out_of_memory |= spci_add_place(&tree->split, cell) == SPCI_NO_PLACE;
    for (int child = 0; tree->level > 1 && child < 8; child++) {
      const spci_place part = child_of(cell, child);
      add_corners(tree, &part);
    }
  }
}

// The top level has at most four cells along an axis, and all of them get samples.
static void cover_bounds(octree *tree) {
  const spci_refinement *job = tree->job;
  double extent = 0;
  for (int k = 0; k < 3; k++) extent = spci_max(extent, job->high[k] - job->low[k]);
  while (tree->top + 1 < SPCI_MAX_LEVELS && 2 * spci_cell_size(&job->lattice, tree->top) < extent) tree->top++;
  const double size = spci_cell_size(&job->lattice, tree->top);
  for (int i = 0; i < 64; i++) {
    spci_place cell = {.level = tree->top};
    bool inside = true;
    for (int k = 0; k < 3; k++) {
      cell.at[k] = (int32_t)floor(job->low[k] / size - SPCI_CELL_MARGIN) + (i >> 2 * k & 3);
      inside &= cell.at[k] <= job->high[k] / size + SPCI_CELL_MARGIN;
    }
    if (inside) add_corners(tree, &cell);
  }
}

spc_result spci_refine(spci_refinement *refinement) {
  const spc_allocator *allocator = &refinement->desc->allocator;
  refinement->samples = (spci_place_map){.allocator = allocator};
  memset(refinement->heights, 0, sizeof refinement->heights);
  octree tree = {.job = refinement,
                 .split = {.allocator = allocator},
                 .occupied = {.allocator = allocator, .value_bytes = sizeof(moments)}};
  cover_bounds(&tree);
  tree.level = tree.top + 1;
  for (bool more = true; more && tree.level && has_room(&tree);) {
    const uint32_t splits = tree.split.count;
    tree.level--;
    refine_level(&tree);
    more = tree.split.count > splits;
  }
  spci_clear_places(&tree.split);
  spci_clear_places(&tree.occupied);
  return tree.out_of_memory ? SPC_ERROR_HOST_MEMORY : has_room(&tree) ? SPC_OK : SPC_ERROR_FULL;
}
