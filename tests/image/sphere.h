// Directions and solid angles worked out apart from the code under test.
#ifndef TESTS_IMAGE_SPHERE_H
#define TESTS_IMAGE_SPHERE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
// cmocka needs those first.
#include <cmocka.h>

#include "image/cube.h"

#define assert_done(call, why) \
  if (!(call)) fail_msg("%s", (why).text)

/// The red channel's total light, then its first moments in x, y and z.
typedef struct moments {
  double of[4];
} moments;

typedef double sky_function(const double direction[3]);

/// Of texel `index` in a level. Returns its solid angle.
double texel_direction(uint32_t size, size_t index, double direction[3]);
double pixel_direction(const float_image *panorama, size_t index, double direction[3]);

float_image paint_panorama(uint32_t width, uint32_t height, sky_function *sky);
float_cube paint_cube(uint32_t size, sky_function *sky);

moments cube_moments(const float_cube *cube);
moments panorama_moments(const float_image *panorama);

/// The largest difference in any channel.
double worst_error(const float_cube *cube, sky_function *sky);

/// From 0 to 1, the same on every machine.
double random_unit(uint64_t *seed);

#endif
