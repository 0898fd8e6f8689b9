// Seeded numbers that are the same on every machine.
#ifndef TESTS_HOST_RANDOM_H
#define TESTS_HOST_RANDOM_H

#include <stdint.h>

/// From `low` up to `high`.
static inline double host_random(uint64_t *seed, double low, double high) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return low + (high - low) * (double)(*seed >> 11) / 0x1p53;
}

#endif
