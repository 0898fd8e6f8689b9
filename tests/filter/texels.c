#include "filter/texels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

uint16_t half_from_double(double value) {
  int exponent;
  const double clamped = fmin(fmax(value, 0), 65504);
  frexp(fmax(clamped, 0x1p-14), &exponent);
  return (uint16_t)(((long)(exponent + 13) << 10) + lrint(ldexp(clamped, 11 - exponent)));
}

double half_to_double(uint16_t half) {
  const int exponent = half >> 10 & 31, fraction = half & 1023;
  if (exponent == 31) return fraction ? NAN : INFINITY;
  const double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  return half >> 15 ? -magnitude : magnitude;
}

size_t texels_count(texels level) { return (size_t)6 * level.size * level.size; }
size_t texels_bytes(texels level) { return texels_count(level) * sizeof *level.halves; }

texels texels_make(uint32_t size) {
  texels level = {.size = size};
  level.halves = calloc(texels_count(level), sizeof *level.halves);
  if (!level.halves) abort();
  return level;
}

void texels_free(texels *level) {
  free(level->halves);
  *level = (texels){0};
}

void texels_get(texels level, size_t index, double rgb[3]) {
  for (int c = 0; c < 3; c++) rgb[c] = half_to_double(level.halves[index][c]);
}

void texels_set(texels level, size_t index, const double rgb[3]) {
  for (int c = 0; c < 3; c++) level.halves[index][c] = half_from_double(rgb[c]);
  level.halves[index][3] = half_from_double(1);
}

double texel_direction(uint32_t size, size_t index, double direction[3]) {
  const size_t column = index % size, row = index / size % size, face = index / size / size;
  const double u = ((double)column + 0.5) / size * 2 - 1, v = ((double)row + 0.5) / size * 2 - 1;
  const double faces[6][3] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
  const double length = sqrt(1 + u * u + v * v);
  for (int i = 0; i < 3; i++) direction[i] = faces[face][i] / length;
  return 4 / (length * length * length * size * size);
}

texels constant_sky(uint32_t size, const double rgb[3]) {
  const texels sky = texels_make(size);
  for (size_t i = 0; i < texels_count(sky); i++) texels_set(sky, i, rgb);
  return sky;
}

// From about -1 to 1, with detail at several scales.
static double ripples(const double d[3]) {
  return 0.5 * sin(7 * d[0] + 3 * d[2]) * sin(5 * d[2] - 9 * d[1]) + 0.3 * sin(23 * d[0] - 17 * d[2] + 11 * d[1]) +
         0.2 * sin(61 * d[2] + 47 * d[0]) * sin(73 * d[1]);
}

// Of a small round light whose irradiance is about 1, never narrower than a texel.
static double glow(const double d[3], const double towards[3], double radius, uint32_t size) {
  const double length = hypot(hypot(towards[0], towards[1]), towards[2]), width = fmax(radius, 1.0 / size);
  const double cosine = (d[0] * towards[0] + d[1] * towards[1] + d[2] * towards[2]) / length;
  const double falloff = 2 * (1 - cosine) / (width * width);
  return falloff < 30 ? exp(-falloff) / (M_PI * width * width) : 0;
}

texels sunny_sky(uint32_t size) {
  static const double sun[3] = {0.43, 0.62, -0.66}, blue[3] = {0.15, 0.3, 0.7}, grass[3] = {0.12, 0.2, 0.04};
  static const double sunlight[3] = {8, 7.2, 6};
  const texels sky = texels_make(size);
  for (size_t i = 0; i < texels_count(sky); i++) {
    double d[3], rgb[3];
    texel_direction(size, i, d);
    const double detail = ripples(d), light = glow(d, sun, 0.007, size) + 0.03 * glow(d, sun, 0.15, size);
    for (int c = 0; c < 3; c++) {
      rgb[c] = d[1] > 0.05 * detail ? blue[c] + fmax(detail, 0) + light * sunlight[c] : grass[c] * (1.1 + detail);
    }
    texels_set(sky, i, rgb);
  }
  return sky;
}

texels night_sky(uint32_t size) {
  enum { LAMPS = 40 };
  static const double tints[3][3] = {{1, 0.6, 0.25}, {1, 0.9, 0.7}, {0.7, 0.9, 1}};
  double lamps[LAMPS][3], powers[LAMPS];
  for (int n = 0; n < LAMPS; n++) {
    lamps[n][0] = cos(n * n * 0.7), lamps[n][1] = 0.25 + 0.25 * sin(n * 5.3), lamps[n][2] = sin(n * n * 0.7);
    powers[n] = 0.02 * exp(2 * sin(n * 2.1));
  }
  const texels sky = texels_make(size);
  for (size_t i = 0; i < texels_count(sky); i++) {
    double d[3];
    texel_direction(size, i, d);
    const double dark = (d[1] > 0 ? 0.01 : 0.05) * (1.1 + ripples(d));
    double rgb[3] = {dark, dark, dark};
    for (int n = 0; n < LAMPS; n++) {
      const double light = powers[n] * glow(d, lamps[n], 0.005, size);
      for (int c = 0; c < 3; c++) rgb[c] += light * tints[n % 3][c];
    }
    texels_set(sky, i, rgb);
  }
  return sky;
}

texels texels_read(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || status.st_size == 0) return (texels){0};
  texels sky = texels_make((uint32_t)ceil(sqrt((double)status.st_size / 48)));
  FILE *file = fopen(path, "rb");
  if (!file || fread(sky.halves, texels_bytes(sky), 1, file) != 1) texels_free(&sky);
  if (file) fclose(file);
  return sky;
}
