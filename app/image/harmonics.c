#include "image/harmonics.h"

#include <math.h>

static void add_light(harmonics *sum, const double direction[3], const float rgb[3], double solid_angle) {
  const double x = direction[0], y = direction[1], z = direction[2];
  const double constant = M_2_SQRTPI / 4, linear = sqrt(3) * constant, product = sqrt(15) * constant;
  const double basis[HARMONIC_COUNT] = {
      constant,
      linear * y,
      linear * z,
      linear * x,
      product * x * y,
      product * y * z,
      sqrt(5) / 2 * constant * (3 * z * z - 1),
      product * x * z,
      product / 2 * (x * x - y * y),
  };
  for (int i = 0; i < HARMONIC_COUNT; i++) {
    for (int c = 0; c < 3; c++) sum->rgb[i][c] += basis[i] * solid_angle * rgb[c];
  }
}

harmonics harmonics_project(const float_cube *cube, cube_mirror mirror) {
  harmonics sum = {0};
  for (uint32_t face = 0; face < 6; face++) {
    for (uint32_t y = 0; y < cube->size; y++) {
      for (uint32_t x = 0; x < cube->size; x++) {
        double direction[3], solid_angle = cube_texel_direction(cube->size, face, x, y, direction);
        cube_mirror_direction(mirror, direction);
        add_light(&sum, direction, cube_texel(cube, face, x, y), solid_angle);
      }
    }
  }
  return sum;
}

harmonics harmonics_irradiance(harmonics radiance) {
  for (int i = 1; i < HARMONIC_COUNT; i++) {
    for (int c = 0; c < 3; c++) radiance.rgb[i][c] *= i < 4 ? 2.0 / 3 : 1.0 / 4;
  }
  return radiance;
}
