#include "filter/exact.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXELS = EXACT_MAX_SPREAD * 4 / 3 };

static double brightness(texels level, size_t index) {
  double rgb[3];
  texels_get(level, index, rgb);
  return rgb[0] + rgb[1] + rgb[2];
}

static void brightest_direction(texels source, double direction[3]) {
  double most = -1;
  for (size_t i = 0; i < texels_count(source); i++) {
    const double value = brightness(source, i);
    if (value <= most) continue;
    most = value;
    texel_direction(source.size, i, direction);
  }
}

// Keeps the `wanted` nearest texels, sorted by insertion.
static void add_nearest(exact *truth, uint32_t size, const double towards[3], uint32_t wanted) {
  double cosines[MAX_TEXELS + 1];
  size_t indices[MAX_TEXELS + 1];
  uint32_t kept = 0;
  for (size_t i = 0; i < (size_t)6 * size * size; i++) {
    double d[3];
    texel_direction(size, i, d);
    const double cosine = d[0] * towards[0] + d[1] * towards[1] + d[2] * towards[2];
    uint32_t at = kept;
    for (; at > 0 && cosines[at - 1] < cosine; at--) cosines[at] = cosines[at - 1], indices[at] = indices[at - 1];
    cosines[at] = cosine, indices[at] = i;
    kept += kept < wanted;
  }
  memcpy(truth->indices + truth->count, indices, kept * sizeof *indices);
  truth->count += kept;
}

static void choose_texels(exact *truth, texels source, uint32_t size, uint32_t spread) {
  const size_t all = (size_t)6 * size * size;
  truth->count = truth->spread = all < spread ? (uint32_t)all : spread;
  // A prime stride visits no texel twice.
  for (uint32_t i = 0; i < truth->spread; i++) truth->indices[i] = (size_t)(i * UINT64_C(2654435761) % all);
  double towards[3] = {0};
  brightest_direction(source, towards);
  if (all > spread) add_nearest(truth, size, towards, spread / 3);
}

exact exact_convolution(texels source, uint32_t size, double roughness, uint32_t spread) {
  exact truth = {0};
  choose_texels(&truth, source, size, spread);
  double normals[MAX_TEXELS][3], weights[MAX_TEXELS] = {0};
  for (uint32_t n = 0; n < truth.count; n++) texel_direction(size, truth.indices[n], normals[n]);
  const double alpha2 = pow(roughness, 4);
  for (size_t i = 0; i < texels_count(source); i++) {
    double d[3], rgb[3];
    const double solid_angle = texel_direction(source.size, i, d);
    texels_get(source, i, rgb);
    for (uint32_t n = 0; n < truth.count; n++) {
      const double n_dot_l = d[0] * normals[n][0] + d[1] * normals[n][1] + d[2] * normals[n][2];
      if (n_dot_l <= 0) continue;
      const double n_dot_h_squared = (1 + n_dot_l) / 2, root = n_dot_h_squared * (alpha2 - 1) + 1;
      const double weight = solid_angle * n_dot_l / (root * root);
      weights[n] += weight;
      for (int c = 0; c < 3; c++) truth.values[n][c] += weight * rgb[c];
    }
  }
  for (uint32_t n = 0; n < truth.count; n++) {
    for (int c = 0; c < 3; c++) truth.values[n][c] /= weights[n];
  }
  return truth;
}

deviation exact_compare(const exact *truth, texels output) {
  deviation result = {0};
  for (uint32_t n = 0; n < truth->count; n++) {
    double rgb[3], difference = 0, sum = 0;
    texels_get(output, truth->indices[n], rgb);
    for (int c = 0; c < 3; c++) difference += fabs(rgb[c] - truth->values[n][c]), sum += truth->values[n][c];
    const double error = isfinite(difference) ? difference / sum : INFINITY;
    if (n < truth->spread) result.mean += error / truth->spread;
    result.worst = fmax(result.worst, error);
  }
  return result;
}

double total_light(texels level) {
  double total = 0, d[3];
  for (size_t i = 0; i < texels_count(level); i++) total += brightness(level, i) * texel_direction(level.size, i, d);
  return total;
}
