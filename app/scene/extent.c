#include "scene/extent.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 1024, TRIMMED = SAMPLES / 50 };

static int compare_doubles(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static void sample_corners(const scene *level, double samples[3][SAMPLES]) {
  uint64_t corners = 3 * scene_triangle_count(level), passed = 0;
  const scene_instance *instance = level->instances;
  for (uint64_t i = 0; i < SAMPLES; i++) {
    uint64_t corner = i * corners / SAMPLES;
    while (corner - passed >= level->meshes[instance->mesh].index_count) {
      passed += level->meshes[instance++->mesh].index_count;
    }
    const scene_mesh *mesh = &level->meshes[instance->mesh];
    const float *local = mesh->vertices[mesh->indices[corner - passed]].position;
    double point[3] = {local[0], local[1], local[2]};
    affine_point(&instance->transform, point, point);
    for (int axis = 0; axis < 3; axis++) samples[axis][i] = point[axis];
  }
}

aabb extent_of_detail(const scene *level) {
  aabb box = aabb_empty();
  if (level->instance_count == 0) return box;
  double samples[3][SAMPLES];
  sample_corners(level, samples);
  for (int axis = 0; axis < 3; axis++) {
    qsort(samples[axis], SAMPLES, sizeof(double), compare_doubles);
    box.low[axis] = samples[axis][TRIMMED];
    box.high[axis] = samples[axis][SAMPLES - 1 - TRIMMED];
  }
  return box;
}

static double breadth(const aabb *box) { return fmin(box->high[0] - box->low[0], box->high[2] - box->low[2]); }

aabb extent_above_ground(const scene *level) {
  aabb box = aabb_empty();
  for (uint32_t i = 0; i < level->instance_count; i++) {
    const aabb *bounds = &level->instances[i].bounds;
    bool flat = bounds->high[1] - bounds->low[1] < 0.05 * breadth(bounds);
    if (!flat || breadth(bounds) < 0.8 * breadth(&level->bounds)) aabb_add_box(&box, bounds);
  }
  return aabb_is_empty(&box) && level->instance_count ? level->bounds : box;
}

// Height tells best: a street may be 3,000 m long, but a level's detail is not spread over 600 m of height.
bool extent_suggests_millimetres(const scene *level) {
  aabb detail = extent_of_detail(level);
  return detail.high[1] - detail.low[1] > 600;
}
