// A volume host with a scene of boxes, and points at which to sample its volume. Any failure fails the test.
#ifndef TESTS_IRRADIANCE_FIXTURE_H
#define TESTS_IRRADIANCE_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>

#include "irradiance/boxes.h"
#include "irradiance/volume_host.h"

// cmocka needs the standard headers first.
#include <cmocka.h>

enum { MAX_POINTS = 4096 };

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof(array)[0]))

/// Calls a function whose last parameter is its fault.
#define EXPECT(function, ...)                                     \
  do {                                                            \
    fault why_;                                                   \
    if (!function(__VA_ARGS__, &why_)) fail_msg("%s", why_.text); \
  } while (0)

typedef struct point {
  float position[4], normal[4], geometric_normal[4], to_eye[4];
  float result[4];
} point;

typedef struct fixture {
  gpu g;
  volume_host r;
  pose where;
  spc_instance_id last_box;
  gpu_kernel kernel;
  gpu_buffer buffer;
  point *points;  ///< in `buffer`
  uint32_t count;
} fixture;

/// cmocka's set-up and tear-down for a group whose state is a fixture.
int fixture_open(void **state);
int fixture_close(void **state);

/// Starts again with these boxes and no volume. Its cells are half a metre, to be quick.
fixture *fixture_build(void **state, const solid *boxes, uint32_t count, pose where);

/// Lays out the volume and fills it.
void fixture_fill(fixture *f);

/// Adds a point of a surface, in the boxes' own frame. With no `eye` it is a particle.
void fixture_add(fixture *f, const double position[3], const double normal[3], const double eye[3]);

/// Adds `side` by `side` points on a rectangle of the floor, edges included.
void fixture_add_floor(fixture *f, double x0, double z0, double x1, double z1, uint32_t side, const double eye[3]);

/// Of the points' green light.
typedef struct light_range {
  double least, mean, most;
} light_range;

/// Samples the points, all of which must be covered.
light_range fixture_sample(fixture *f);

/// The same, whatever their coverage.
void fixture_run(fixture *f);

/// The same, with another shader that does what sample_points.comp does.
void fixture_run_shader(fixture *f, const uint32_t *code, size_t bytes);

void expect_between(double value, double least, double most);

#endif
