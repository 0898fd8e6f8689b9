// Cube levels of half floats in host memory, and skies to fill them with.
#ifndef TESTS_FILTER_TEXELS_H
#define TESTS_FILTER_TEXELS_H

#include <stddef.h>
#include <stdint.h>

/// Six RGBA16F faces in Vulkan's order.
typedef struct texels {
  uint32_t size;
  uint16_t (*halves)[4];
} texels;

uint16_t half_from_double(double value);
double half_to_double(uint16_t half);

/// Black. Ends the process if memory runs out.
texels texels_make(uint32_t size);
void texels_free(texels *level);

size_t texels_count(texels level);
size_t texels_bytes(texels level);
void texels_get(texels level, size_t index, double rgb[3]);
void texels_set(texels level, size_t index, const double rgb[3]);

/// Writes the unit direction of a texel's centre, and returns its solid angle.
double texel_direction(uint32_t size, size_t index, double direction[3]);

texels constant_sky(uint32_t size, const double rgb[3]);

/// A blue sky with clouds over patchy ground, and a sun that gives most of the light.
texels sunny_sky(uint32_t size);

/// A dark town with forty small lamps in different tints.
texels night_sky(uint32_t size);

/// Reads six square faces of raw RGBA16F. The size is 0 if the file is missing or is anything else.
texels texels_read(const char *path);

#endif
