#include "check/surroundings.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { SIDE = TRUE_PICTURE_SIDE, MIDDLE = SIDE / 2, LOBE_RAYS = 8192 };

// A reflection may be off by this many pixels, or 2.3 degrees, which is about the usual tolerance at 3 m.
enum { SLACK_PIXELS = 2 };

#define MIRROR_FOV (M_PI / 2)
#define WIDE_FOV (160 * M_PI / 180)
#define GOLDEN_ANGLE 2.399963229728653

static const colour_range EMPTY_RANGE = {{INFINITY, INFINITY, INFINITY}, {0, 0, 0}};

static void widen(colour_range *range, const double colour[3]) {
  for (int k = 0; k < 3; k++) {
    range->low[k] = fmin(range->low[k], colour[k]);
    range->high[k] = fmax(range->high[k], colour[k]);
  }
}

static void aim(true_picture *picture, const float direction[3], double fov) {
  picture->camera = scene_look_at((double[]){0, 0, 0}, (double[]){direction[0], direction[1], direction[2]}, fov);
  picture->half_width = tan(fov / 2);
  dvec_cross(picture->camera.forward, picture->camera.up, picture->right);
}

void surroundings_aim(surroundings *seen, const double to_eye[3], const float mirror[3], const float normal[3]) {
  aim(&seen->along_mirror, mirror, MIRROR_FOV);
  aim(&seen->wide, normal, WIDE_FOV);
  memcpy(seen->to_eye, to_eye, sizeof seen->to_eye);
}

static const float *pixel_at(const true_picture *picture, int row, int column) {
  return &picture->rgb[3 * (MIN(row, SIDE - 1) * SIDE + MIN(column, SIDE - 1))];
}

/// Null outside the picture.
static const float *colour_towards(const true_picture *picture, const double direction[3]) {
  const double depth = dvec_dot(direction, picture->camera.forward) * picture->half_width;
  const double x = dvec_dot(direction, picture->right) / depth, y = dvec_dot(direction, picture->camera.up) / depth;
  if (!(depth > 0 && fabs(x) < 1 && fabs(y) < 1)) return NULL;
  return pixel_at(picture, (int)((1 - y) / 2 * SIDE), (int)((1 + x) / 2 * SIDE));
}

colour_range surroundings_in_mirror(const surroundings *seen) {
  colour_range range = EMPTY_RANGE;
  for (int row = MIDDLE - SLACK_PIXELS; row <= MIDDLE + SLACK_PIXELS; row++) {
    for (int column = MIDDLE - SLACK_PIXELS; column <= MIDDLE + SLACK_PIXELS; column++) {
      const float *colour = pixel_at(&seen->along_mirror, row, column);
      widen(&range, (double[]){colour[0], colour[1], colour[2]});
    }
  }
  return range;
}

/// Sums over microfacet normals that are spread as GGX is, with the weights of Walter et al. 2007. False if none of the
/// lobe is in view.
static bool convolve(const surroundings *seen, const double mirror[3], double alpha, double mean[3]) {
  const double *to_eye = seen->to_eye;
  double normal[3], tangent[3], sum[3] = {0}, total = 0;
  for (int k = 0; k < 3; k++) normal[k] = to_eye[k] + mirror[k];
  const scene_camera frame = scene_look_at((double[]){0, 0, 0}, normal, 0);
  dvec_cross(frame.forward, frame.up, tangent);
  for (int i = 0; i < LOBE_RAYS; i++) {
    const double share = (i + 0.5) / LOBE_RAYS, slope = alpha * sqrt(share / (1 - share));
    const double across = slope * cos(GOLDEN_ANGLE * i), up = slope * sin(GOLDEN_ANGLE * i);
    double facet[3], light[3];
    for (int k = 0; k < 3; k++) facet[k] = frame.forward[k] + across * tangent[k] + up * frame.up[k];
    const double secant = dvec_normalize(facet), facing = dvec_dot(to_eye, facet);
    for (int k = 0; k < 3; k++) light[k] = 2 * facing * facet[k] - to_eye[k];
    const double rise = dvec_dot(light, frame.forward);
    const float *colour = colour_towards(&seen->along_mirror, light);
    if (!colour) colour = colour_towards(&seen->wide, light);
    if (!colour || facing <= 0 || rise <= 0 || dvec_dot(light, seen->wide.camera.forward) <= 0) continue;
    const double unshadowed = 2 * rise / (rise + sqrt(alpha * alpha + (1 - alpha * alpha) * rise * rise));
    const double weight = unshadowed * facing * secant;
    for (int k = 0; k < 3; k++) sum[k] += weight * colour[k];
    total += weight;
  }
  for (int k = 0; total > 0 && k < 3; k++) mean[k] = sum[k] / total;
  return total > 0;
}

colour_range surroundings_in_gloss(const surroundings *seen, double roughness) {
  static const int OFFSETS[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  const true_picture *picture = &seen->along_mirror;
  const double slack = SLACK_PIXELS * 2 * picture->half_width / SIDE;
  colour_range range = EMPTY_RANGE;
  for (size_t i = 0; i < sizeof OFFSETS / sizeof *OFFSETS; i++) {
    double mirror[3], colour[3];
    for (int k = 0; k < 3; k++)
      mirror[k] = picture->camera.forward[k] +
                  slack * (OFFSETS[i][0] * picture->right[k] + OFFSETS[i][1] * picture->camera.up[k]);
    dvec_normalize(mirror);
    if (convolve(seen, mirror, roughness * roughness, colour)) widen(&range, colour);
  }
  return isinf(range.low[0]) ? surroundings_in_mirror(seen) : range;
}

double surroundings_brightness(const surroundings *seen) {
  double sum = 0;
  for (int i = 0; i < 3 * SIDE * SIDE; i++) sum += seen->along_mirror.rgb[i];
  return sum / (3 * SIDE * SIDE);
}
