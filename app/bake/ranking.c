#include "bake/ranking.h"

#include <math.h>
#include <stdlib.h>

static int compare_ranks(const void *left, const void *right) {
  const probe_rank *a = left, *b = right;
  if (a->tier != b->tier) return a->tier < b->tier ? -1 : 1;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

static void sort(probe_rank *ranks, uint32_t count) {
  if (count) qsort(ranks, count, sizeof *ranks, compare_ranks);
}

static rank_tier tier_of(const spc_probe_desc *probe) {
  if (!probe->enabled) return RANK_DISABLED;
  return probe->fallback ? RANK_NEEDED : RANK_OTHER;
}

// The radius of a ball about the probe's position that holds all it covers.
static double reach(const spc_probe_desc *probe) {
  const float diagonal = hypotf(hypotf(probe->box_size[0], probe->box_size[1]), probe->box_size[2]);
  return (probe->shape == SPC_SHAPE_SPHERE ? probe->radius : diagonal / 2) + probe->blend_distance;
}

static double gap_to(const spc_probe_desc *probe, const double point[3]) {
  double squared = 0;
  for (int k = 0; k < 3; k++) squared += pow(probe->position[k] - point[k], 2);
  return sqrt(squared) - reach(probe);
}

void rank_as_listed(const probe_list *list, probe_rank *ranks) {
  for (uint32_t i = 0; i < list->count; i++) ranks[i] = (probe_rank){tier_of(&list->entries[i].desc), 0, i};
  sort(ranks, list->count);
}

void rank_by_distance(const probe_list *list, const double *points, uint32_t point_count, probe_rank *ranks) {
  for (uint32_t i = 0; i < list->count; i++) {
    const spc_probe_desc *probe = &list->entries[i].desc;
    ranks[i] = (probe_rank){tier_of(probe), INFINITY, i};
    for (uint32_t p = 0; p < point_count; p++) ranks[i].key = fmin(ranks[i].key, gap_to(probe, points + 3 * p));
  }
  sort(ranks, list->count);
}

// How far the probe's reach is outside the view's farthest plane from it; not positive if it may be seen.
static double gap_to_view(const spc_probe_desc *probe, const scene_camera *camera, double aspect) {
  const double *f = camera->forward, *u = camera->up;
  double ahead = 0, across[2] = {0};
  for (int k = 0; k < 3; k++) {
    const double offset = probe->position[k] - camera->position[k];
    ahead += offset * f[k];
    across[0] += offset * (f[(k + 1) % 3] * u[(k + 2) % 3] - f[(k + 2) % 3] * u[(k + 1) % 3]);
    across[1] += offset * u[k];
  }
  double gap = -ahead;
  for (int axis = 0; axis < 2; axis++) {
    const double stretch = axis ? 1 : aspect, slope = stretch * tan(camera->fov / 2);
    const double half_width = camera->fov ? slope * ahead : stretch * camera->half_height;
    gap = fmax(gap, (fabs(across[axis]) - half_width) / hypot(1, slope));
  }
  return gap - reach(probe);
}

void rank_for_view(const probe_list *list, const scene_camera *camera, double aspect, uint32_t nearest,
                   probe_rank *ranks) {
  rank_by_distance(list, camera->position, 1, ranks);
  for (uint32_t i = 0; i < list->count; i++) {
    probe_rank *rank = &ranks[i];
    const spc_probe_desc *probe = &list->entries[rank->index].desc;
    if (rank->tier != RANK_OTHER) continue;
    if (i < nearest) {
      rank->tier = RANK_NEEDED;
      continue;
    }
    const double outside = gap_to_view(probe, camera, aspect);
    rank->tier = outside > 0 ? RANK_OTHER : RANK_IN_VIEW;
    rank->key = outside > 0 ? outside : rank->key / fmax(reach(probe), 1e-9);
  }
  sort(ranks, list->count);
}

// Morton's order, with 17 bits an axis so that a double holds the key exactly.
static double curve_key(const double position[3], const double low[3], double extent) {
  enum { BITS = 17 };
  uint64_t key = 0;
  for (int k = 0; k < 3; k++) {
    const uint64_t cell = (uint64_t)((position[k] - low[k]) / extent * ((1 << BITS) - 1));
    for (int bit = 0; bit < BITS; bit++) key |= (cell >> bit & 1) << (3 * bit + k);
  }
  return (double)key;
}

void rank_along_curve(const probe_list *list, probe_rank *ranks) {
  double low[3] = {INFINITY, INFINITY, INFINITY}, extent = 1;
  for (uint32_t i = 0; i < list->count; i++) {
    for (int k = 0; k < 3; k++) low[k] = fmin(low[k], list->entries[i].desc.position[k]);
  }
  for (uint32_t i = 0; i < list->count; i++) {
    for (int k = 0; k < 3; k++) extent = fmax(extent, list->entries[i].desc.position[k] - low[k]);
  }
  for (uint32_t i = 0; i < list->count; i++) {
    ranks[i] = (probe_rank){RANK_OTHER, curve_key(list->entries[i].desc.position, low, extent), i};
  }
  sort(ranks, list->count);
}
