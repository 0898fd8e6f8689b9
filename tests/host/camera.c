#include "host/camera.h"

#include <math.h>

typedef struct basis {
  double right[3], up[3], forward[3];
} basis;

static void unit_cross(const double a[3], const double b[3], double out[3]) {
  for (int i = 0; i < 3; i++) out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  const double length = sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
  for (int i = 0; i < 3; i++) out[i] /= length;
}

static basis orient(const host_lens *lens, const float forward[3], const float up[3]) {
  basis level = {.up = {up[0], up[1], up[2]}, .forward = {forward[0], forward[1], forward[2]}};
  unit_cross(level.forward, level.up, level.right);
  unit_cross(level.right, level.forward, level.up);
  unit_cross(level.up, level.right, level.forward);
  basis rolled = level;
  for (int i = 0; i < 3; i++) {
    rolled.right[i] = (lens->left_handed ? -1 : 1) * (cos(lens->roll) * level.right[i] + sin(lens->roll) * level.up[i]);
    rolled.up[i] = cos(lens->roll) * level.up[i] - sin(lens->roll) * level.right[i];
  }
  return rolled;
}

/// Clip z is `terms[0] * t + terms[1]` at distance t ahead.
static void fit_depth(const host_lens *lens, double terms[2]) {
  const double near = lens->near != 0 ? lens->near : 0.05, far = lens->far != 0 ? lens->far : 1000;
  terms[0] = lens->orthographic ? 1 / (far - near) : lens->infinite ? 1 : far / (far - near);
  terms[1] = -near * terms[0];
  if (lens->reversed) {
    terms[0] = !lens->orthographic - terms[0];
    terms[1] = lens->orthographic - terms[1];
  }
  for (int i = 0; i < 2; i++) terms[i] = (float)terms[i];
}

host_camera host_aim(const host_lens *lens, const double eye[3], const float forward[3], const float up[3]) {
  const basis axes = orient(lens, forward, up);
  const double z = lens->left_handed ? 1 : -1;
  const double x = lens->tangents[0] != 0 ? lens->tangents[0] : 1;
  const double y = (lens->y_up ? 1 : -1) * (lens->tangents[1] != 0 ? lens->tangents[1] : 1);
  host_camera camera = {.matrices.view[15] = 1};
  float *view = camera.matrices.view, *projection = camera.matrices.projection;
  for (size_t i = 0; i < 3; i++) {
    const double column[3] = {axes.right[i], axes.up[i], z * axes.forward[i]};
    for (size_t row = 0; row < 3; row++) {
      view[4 * i + row] = (float)column[row];
      view[12 + row] -= (float)(column[row] * eye[i]);
    }
    camera.matrices.eye[i] = eye[i];
    camera.across[i] = x * axes.right[i];
    camera.down[i] = y * axes.up[i];
    camera.ahead[i] = axes.forward[i] - lens->shift[0] * camera.across[i] - lens->shift[1] * camera.down[i];
  }
  fit_depth(lens, camera.depth_terms);
  projection[0] = (float)(1 / x);
  projection[5] = (float)(1 / y);
  projection[8] = (float)(z * lens->shift[0]);
  projection[9] = (float)(z * lens->shift[1]);
  projection[10] = (float)(z * camera.depth_terms[0]);
  projection[11] = lens->orthographic ? 0 : (float)z;
  projection[14] = (float)camera.depth_terms[1];
  projection[15] = lens->orthographic;
  return camera;
}
