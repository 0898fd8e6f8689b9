#include "viewer/nudge.h"

#include <math.h>

static void direction_of(const scene_camera *camera, nudge_way way, double direction[3]) {
  const double up[3] = {0, 1, 0};
  dvec_cross(camera->forward, camera->up, direction);
  if (way == NUDGE_AWAY) dvec_cross(up, direction, direction);
  for (int i = 0; way == NUDGE_UP && i < 3; i++) direction[i] = up[i];
}

static int longest(const double v[3]) {
  int axis = fabs(v[1]) > fabs(v[0]) ? 1 : 0;
  return fabs(v[2]) > fabs(v[axis]) ? 2 : axis;
}

void nudge_move(spc_probe_desc *probe, const scene_camera *camera, nudge_way way, double length) {
  double direction[3];
  direction_of(camera, way, direction);
  int axis = longest(direction);
  // To the micrometre, so that steps of 0.1 leave short numbers in the file.
  probe->position[axis] = round((probe->position[axis] + (direction[axis] < 0 ? -length : length)) * 1e6) / 1e6;
}

static void grow(float *extent, double length) {
  double grown = round((*extent + length) * 1e4) / 1e4;
  if (grown > 0) *extent = (float)grown;
}

void nudge_resize(spc_probe_desc *probe, const scene_camera *camera, nudge_way way, double length) {
  double direction[3];
  direction_of(camera, way, direction);
  const double *q = probe->rotation;
  affine to_probe = affine_from_parts(NULL, (double[]){q[0], q[1], q[2], -q[3]}, NULL);
  affine_direction(&to_probe, direction, direction);
  grow(probe->shape == SPC_SHAPE_BOX ? &probe->box_size[longest(direction)] : &probe->radius, length);
}

void nudge_turn(spc_probe_desc *probe, double radians) {
  affine turn = affine_turn(1, radians, (double[]){0, 0, 0}), pose = affine_from_parts(NULL, probe->rotation, NULL);
  pose = affine_multiply(&turn, &pose);
  double translation[3], scale[3];
  affine_to_parts(&pose, translation, probe->rotation, scale);
}

void nudge_swap_shape(spc_probe_desc *probe) {
  float *size = probe->box_size;
  if (probe->shape == SPC_SHAPE_BOX) {
    probe->radius = fmaxf(fmaxf(size[0], size[1]), size[2]) / 2;
  } else {
    size[0] = size[1] = size[2] = 2 * (probe->radius > 0 ? probe->radius : fmaxf(probe->blend_distance, 1));
  }
  probe->shape = probe->shape == SPC_SHAPE_BOX ? SPC_SHAPE_SPHERE : SPC_SHAPE_BOX;
}
