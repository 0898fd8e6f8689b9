// The true colour of a glossy surface, against the BRDF's integral over the hemisphere.
#include <math.h>

#include "check/surroundings.h"
#include "house.h"

enum { SIDE = TRUE_PICTURE_SIDE, RINGS = 600, SPOKES = 1200 };

static const double ROUGHNESS = 0.25;

// A room whose window, 40 degrees across, is a hundred times as bright as the rest.
static double radiance(const double window[3], const double direction[3]) {
  return dvec_dot(window, direction) > cos(M_PI / 9) ? 100 : 1;
}

static void paint(true_picture *picture, const double window[3]) {
  for (int row = 0; row < SIDE; row++) {
    for (int column = 0; column < SIDE; column++) {
      const double x = (2 * column + 1.0) / SIDE - 1, y = 1 - (2 * row + 1.0) / SIDE;
      double ray[3];
      for (int k = 0; k < 3; k++)
        ray[k] = picture->camera.forward[k] + picture->half_width * (x * picture->right[k] + y * picture->camera.up[k]);
      dvec_normalize(ray);
      for (int k = 0; k < 3; k++) picture->rgb[3 * (row * SIDE + column) + k] = (float)radiance(window, ray);
    }
  }
}

// Over a floor. The factors that are the same for every direction are left out.
static double lobe_mean(const double to_eye[3], const double window[3]) {
  const double squared = pow(ROUGHNESS, 4);
  double sum = 0, total = 0;
  for (int ring = 0; ring < RINGS; ring++) {
    const double rise = (ring + 0.5) / RINGS, run = sqrt(1 - rise * rise);
    const double shadowing = rise / (rise + sqrt(squared + (1 - squared) * rise * rise));
    for (int spoke = 0; spoke < SPOKES; spoke++) {
      const double turn = 2 * M_PI * (spoke + 0.5) / SPOKES, light[3] = {run * cos(turn), rise, run * sin(turn)};
      double half[3] = {light[0] + to_eye[0], light[1] + to_eye[1], light[2] + to_eye[2]};
      dvec_normalize(half);
      const double weight = shadowing / pow(half[1] * half[1] * (squared - 1) + 1, 2);
      sum += weight * radiance(window, light);
      total += weight;
    }
  }
  return sum / total;
}

// The window goes from the mirror ray's side to far outside the picture along that ray.
static void gloss_is_the_whole_lobe(void **state) {
  (void)state;
  static surroundings seen;
  const double to_eye[3] = {-0.8, 0.6, 0};
  surroundings_aim(&seen, to_eye, (float[]){0.8F, 0.6F, 0}, (float[]){0, 1, 0});
  for (int degrees = 65; degrees <= 115; degrees += 25) {
    const double window[3] = {cos(degrees * M_PI / 180), sin(degrees * M_PI / 180), 0};
    paint(&seen.along_mirror, window);
    paint(&seen.wide, window);
    const double truth = lobe_mean(to_eye, window);
    const colour_range gloss = surroundings_in_gloss(&seen, ROUGHNESS), mirror = surroundings_in_mirror(&seen);
    assert_true(truth > 1.1);
    assert_true(gloss.low[0] < 1.01 * truth && gloss.high[0] > 0.99 * truth);
    assert_true(fabs(sqrt(gloss.low[0] * gloss.high[0]) / truth - 1) < 0.05);
    assert_true(mirror.low[0] == 1 && mirror.high[0] == 1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(gloss_is_the_whole_lobe)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
