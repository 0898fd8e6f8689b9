// The GGX convolution summed over every texel in doubles, and a filter's error against it.
#ifndef TESTS_FILTER_EXACT_H
#define TESTS_FILTER_EXACT_H

#include "filter/texels.h"

enum { EXACT_MAX_SPREAD = 300 };

/// Exact values at some texels of one output: first those spread over it, then a third as many
/// nearest the source's brightest texel. An output with few texels has them all.
typedef struct exact {
  uint32_t spread, count;
  size_t indices[EXACT_MAX_SPREAD * 4 / 3];
  double values[EXACT_MAX_SPREAD * 4 / 3][3];
} exact;

/// Each is a texel's summed error over its summed channels. The mean is over the spread texels.
typedef struct deviation {
  double mean, worst;
} deviation;

exact exact_convolution(texels source, uint32_t size, double roughness, uint32_t spread);
deviation exact_compare(const exact *truth, texels output);

/// Radiance times solid angle, over all texels and channels.
double total_light(texels level);

#endif
