#include <math.h>

#include "image/harmonics.h"
#include "image/panorama.h"
#include "sphere.h"

static double grey(const double direction[3]) { return 0.25 + 0 * direction[0]; }
static double slope(const double d[3]) { return 2 + 0.8 * d[0] + 0.3 * d[1] - 0.5 * d[2]; }

static float_cube to_cube(const float_image *panorama, uint32_t size) {
  float_cube cube;
  fault why;
  assert_done(panorama_to_cube(panorama, size, &cube, &why), why);
  return cube;
}

static float_cube resized(const float_cube *source, uint32_t size) {
  float_cube cube;
  fault why;
  assert_done(cube_resize(source, size, &cube, &why), why);
  return cube;
}

static double resampling_error(uint32_t width, uint32_t height, uint32_t size, sky_function *sky) {
  float_image panorama = paint_panorama(width, height, sky);
  float_cube cube = to_cube(&panorama, size);
  double error = worst_error(&cube, sky);
  float_cube_free(&cube);
  float_image_free(&panorama);
  return error;
}

static void a_constant_sky_stays_constant(void **state) {
  (void)state;
  const uint32_t shapes[][3] = {{2, 1, 8},    {4, 2, 32},     {6, 3, 2},     {10, 5, 64},
                                {64, 32, 16}, {201, 100, 32}, {250, 125, 8}, {512, 256, 8}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    assert_true(resampling_error(shapes[i][0], shapes[i][1], shapes[i][2], grey) < 1e-7);
  }
}

static void every_direction_keeps_its_light(void **state) {
  (void)state;
  assert_true(resampling_error(512, 256, 32, slope) < 0.002);
  assert_true(resampling_error(301, 150, 64, slope) < 0.002);
}

// Nearest pixels would be out by 0.1 here, and a clamped pole by as much.
static void magnifying_is_smooth_at_the_poles_too(void **state) {
  (void)state;
  assert_true(resampling_error(32, 16, 128, slope) < 0.02);
}

static void assert_same_light(moments kept, moments source, double tolerance, double angle) {
  assert_float_equal(kept.of[0] / source.of[0], 1, tolerance);
  for (int k = 1; k < 4; k++) assert_float_equal(kept.of[k] / kept.of[0], source.of[k] / source.of[0], angle);
}

static void check_sun(float_image *panorama, uint32_t x, uint32_t y, uint32_t size) {
  float *sun = panorama->rgb + 3 * ((size_t)y * panorama->width + x);
  *sun = 1e6f;
  float_cube cube = to_cube(panorama, size);
  assert_same_light(cube_moments(&cube), panorama_moments(panorama), 0.002, fmax(1.0 / size, 1.0 / panorama->height));
  float_cube_free(&cube);
  *sun = 0;
}

static void one_bright_pixel_keeps_its_light_anywhere(void **state) {
  (void)state;
  const uint32_t shapes[][2] = {{1024, 16}, {256, 32}, {250, 64}, {128, 32}, {64, 64}};
  uint64_t seed = 1;
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    uint32_t width = shapes[i][0], height = width / 2, size = shapes[i][1];
    float_image panorama = paint_panorama(width, height, NULL);
    const uint32_t places[][2] = {
        {0, 0}, {width / 3, 1}, {width - 1, height - 1}, {0, height / 2}, {width / 8, (uint32_t)(0.304 * height)}};
    for (int k = 0; k < 5; k++) check_sun(&panorama, places[k][0], places[k][1], size);
    for (int k = 0; k < 10; k++) {
      check_sun(&panorama, (uint32_t)(random_unit(&seed) * width), (uint32_t)(random_unit(&seed) * height), size);
    }
    float_image_free(&panorama);
  }
}

static void a_huge_pixel_stays_in_the_texels_that_it_touches(void **state) {
  (void)state;
  float_image panorama = paint_panorama(512, 256, grey);
  panorama.rgb[3 * (40 * 512 + 100)] = 1e30f;
  float_cube cube = to_cube(&panorama, 16);
  int touched = 0;
  for (size_t i = 0; i < 3 * cube_texel_count(16); i++) touched += fabsf(cube.rgb[i] - 0.25f) > 1e-6f;
  assert_in_range(touched, 1, 4);
  float_cube_free(&cube);
  float_image_free(&panorama);
}

static void resizing_a_cube_keeps_a_texels_light(void **state) {
  (void)state;
  const uint32_t sizes[][2] = {{64, 8}, {50, 16}, {33, 32}, {32, 64}, {48, 64}};
  uint64_t seed = 2;
  for (int i = 0; i < 40; i++) {
    uint32_t from = sizes[i % 5][0], to = sizes[i % 5][1];
    float_cube source = paint_cube(from, NULL);
    source.rgb[3 * (size_t)(random_unit(&seed) * cube_texel_count(from))] = 1e6f;
    float_cube cube = resized(&source, to);
    assert_same_light(cube_moments(&cube), cube_moments(&source), to < from ? 0.001 : 0.02, 1.0 / fmin(from, to));
    float_cube_free(&cube);
    float_cube_free(&source);
  }
}

static void magnifying_a_cube_leaves_no_blocks_or_seams(void **state) {
  (void)state;
  float_cube source = paint_cube(8, slope), cube = resized(&source, 64);
  assert_true(worst_error(&cube, slope) < 0.04);  // nearest texels: 0.14
  float_cube_free(&cube);
  float_cube_free(&source);
}

static double quadratic(const double d[3]) { return slope(d) + 0.6 * d[0] * d[1] + d[2] * d[2] - 0.2 * d[1] * d[2]; }

// Each term of the sky is a multiple of a harmonic, whose constant is in any table.
static void harmonics_match_the_closed_form(void **state) {
  (void)state;
  const double expected[HARMONIC_COUNT] = {(2 + 1.0 / 3) / 0.282095,
                                           0.3 / 0.488603,
                                           -0.5 / 0.488603,
                                           0.8 / 0.488603,
                                           0.6 / 1.092548,
                                           -0.2 / 1.092548,
                                           1.0 / 3 / 0.315392,
                                           0,
                                           0};
  const double z_sign[HARMONIC_COUNT] = {1, 1, -1, 1, 1, -1, 1, -1, 1};
  const double cosine_lobe[HARMONIC_COUNT] = {1, 2.0 / 3, 2.0 / 3, 2.0 / 3, 0.25, 0.25, 0.25, 0.25, 0.25};
  float_cube cube = paint_cube(32, quadratic);
  harmonics plain = harmonics_project(&cube, CUBE_MIRROR_NONE), flipped = harmonics_project(&cube, CUBE_MIRROR_Z);
  harmonics irradiance = harmonics_irradiance(plain);
  for (int i = 0; i < HARMONIC_COUNT; i++) {
    assert_float_equal(plain.rgb[i][1], expected[i], 1e-3);
    assert_float_equal(flipped.rgb[i][1], expected[i] * z_sign[i], 1e-3);
    assert_float_equal(irradiance.rgb[i][1], expected[i] * cosine_lobe[i], 1e-3);
  }
  float_cube_free(&cube);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_constant_sky_stays_constant),
      cmocka_unit_test(every_direction_keeps_its_light),
      cmocka_unit_test(magnifying_is_smooth_at_the_poles_too),
      cmocka_unit_test(one_bright_pixel_keeps_its_light_anywhere),
      cmocka_unit_test(a_huge_pixel_stays_in_the_texels_that_it_touches),
      cmocka_unit_test(resizing_a_cube_keeps_a_texels_light),
      cmocka_unit_test(magnifying_a_cube_leaves_no_blocks_or_seams),
      cmocka_unit_test(harmonics_match_the_closed_form),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
