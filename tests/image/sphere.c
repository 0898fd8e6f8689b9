#include "sphere.h"

#include <math.h>

// Simpson's rule in both directions.
static double texel_area(double u, double v, double half) {
  double sum = 0;
  for (int j = -1; j <= 1; j++) {
    for (int i = -1; i <= 1; i++) {
      double s = u + i * half, t = v + j * half, length2 = 1 + s * s + t * t;
      sum += (i ? 1 : 4) * (j ? 1 : 4) / (length2 * sqrt(length2));
    }
  }
  return sum * half * half / 9;
}

double texel_direction(uint32_t size, size_t index, double direction[3]) {
  size_t x = index % size, y = index / size % size, face = index / size / size;
  double u = (2.0 * x + 1) / size - 1, v = (2.0 * y + 1) / size - 1, length = sqrt(1 + u * u + v * v);
  const double points[6][3] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
  for (int k = 0; k < 3; k++) direction[k] = points[face][k] / length;
  return texel_area(u, v, 1.0 / size);
}

double pixel_direction(const float_image *panorama, size_t index, double direction[3]) {
  size_t x = index % panorama->width, y = index / panorama->width;
  double step = M_PI / panorama->height, polar = (y + 0.5) * step;
  double azimuth = ((x + 0.5) / panorama->width - 0.5) * 2 * M_PI;
  direction[0] = sin(polar) * cos(azimuth);
  direction[1] = cos(polar);
  direction[2] = sin(polar) * sin(azimuth);
  return 2 * M_PI / panorama->width * 2 * sin(polar) * sin(step / 2);
}

float_image paint_panorama(uint32_t width, uint32_t height, sky_function *sky) {
  float_image panorama;
  fault why;
  assert_done(float_image_create(width, height, &panorama, &why), why);
  for (size_t i = 0; sky && i < (size_t)width * height; i++) {
    double direction[3];
    pixel_direction(&panorama, i, direction);
    for (int c = 0; c < 3; c++) panorama.rgb[3 * i + c] = (float)sky(direction);
  }
  return panorama;
}

float_cube paint_cube(uint32_t size, sky_function *sky) {
  float_cube cube;
  fault why;
  assert_done(float_cube_create(size, &cube, &why), why);
  for (size_t i = 0; sky && i < cube_texel_count(size); i++) {
    double direction[3];
    texel_direction(size, i, direction);
    for (int c = 0; c < 3; c++) cube.rgb[3 * i + c] = (float)sky(direction);
  }
  return cube;
}

static void add_light(moments *sum, double light, const double direction[3]) {
  sum->of[0] += light;
  for (int k = 0; k < 3; k++) sum->of[1 + k] += light * direction[k];
}

moments cube_moments(const float_cube *cube) {
  moments sum = {0};
  double direction[3];
  for (size_t i = 0; i < cube_texel_count(cube->size); i++) {
    if (cube->rgb[3 * i] != 0) add_light(&sum, cube->rgb[3 * i] * texel_direction(cube->size, i, direction), direction);
  }
  return sum;
}

moments panorama_moments(const float_image *panorama) {
  moments sum = {0};
  double direction[3];
  for (size_t i = 0; i < (size_t)panorama->width * panorama->height; i++) {
    if (panorama->rgb[3 * i] != 0)
      add_light(&sum, panorama->rgb[3 * i] * pixel_direction(panorama, i, direction), direction);
  }
  return sum;
}

double worst_error(const float_cube *cube, sky_function *sky) {
  double worst = 0, direction[3];
  for (size_t i = 0; i < cube_texel_count(cube->size); i++) {
    texel_direction(cube->size, i, direction);
    for (int c = 0; c < 3; c++) {
      assert_true(isfinite(cube->rgb[3 * i + c]));
      worst = fmax(worst, fabs(cube->rgb[3 * i + c] - sky(direction)));
    }
  }
  return worst;
}

double random_unit(uint64_t *seed) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (double)(*seed >> 11) / 0x1p53;
}
