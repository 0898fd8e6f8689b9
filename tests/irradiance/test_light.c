// A filled volume against closed forms.
#include <math.h>

#include "irradiance/fixture.h"
#include "sample_points_hlsl.h"

static const double EYE[3] = {2, 1.6, 2}, UP[3] = {0, 1, 0};

// Every surface gives out 1 and 0.8 of what it gets, so the light is 1 / (1 - 0.8) everywhere.
static void a_white_room_converges_at_any_scale_and_place(void **state) {
  const solid room = {{0, 0, 0}, {8, 2.5F, 3}, .albedo = 0.8F, .emission = 1};
  const pose poses[] = {IN_PLACE, {0.6, 1, {1e9, -1e9, 1e9}}, {0, 1000, {0}}};
  for (uint32_t i = 0; i < COUNT(poses); i++) {
    fixture *f = fixture_build(state, &room, 1, poses[i]);
    fixture_fill(f);
    fixture_add_floor(f, 0.002, 0.002, 7.998, 2.998, 20, EYE);
    fixture_add(f, (double[]){8, 1, 1}, (double[]){-1, 0, 0}, EYE);
    for (int step = 1; step < 80; step++) fixture_add(f, (double[]){step / 10.0, 1.3, 1.4}, (double[]){1, 2, -3}, NULL);
    const light_range light = fixture_sample(f);
    expect_between(light.least, 0.95 * 5, 1.05 * 5);
    expect_between(light.most, 0.95 * 5, 1.05 * 5);
  }
}

// The irradiance over pi from a parallel rectangle of radiance 1, one of whose corners is `height` over the point.
static double corner_factor(double a, double b, double height) {
  const double x = hypot(a, height), y = hypot(b, height);
  return (a / x * atan(b / x) + b / y * atan(a / y)) / (2 * M_PI);
}

static double panel_factor(const solid *panel, double x, double z) {
  const double x0 = panel->low[0] - x, x1 = panel->high[0] - x, z0 = panel->low[2] - z, z1 = panel->high[2] - z;
  const double height = panel->low[1];
  return corner_factor(x1, z1, height) - corner_factor(x0, z1, height) - corner_factor(x1, z0, height) +
         corner_factor(x0, z0, height);
}

static void expect_panel_light(fixture *f, const solid *panel, double radiance, double tolerance) {
  fixture_add_floor(f, 1, 1, 3, 3, 16, EYE);
  fixture_sample(f);
  for (const point *p = f->points; p < f->points + f->count; p++) {
    const double truth = radiance * panel_factor(panel, p->position[0], p->position[2]);
    expect_between(p->result[1] / truth, 1 - tolerance, 1 + tolerance);
  }
}

// One even ray in 20,000 would meet it.
static void a_small_emitter_leaves_no_blotches(void **state) {
  const solid boxes[] = {{{0, 0, 0}, {4, 3, 4}, .albedo = 0}, {{2, 2.9F, 2}, {2.07F, 2.9F, 2.07F}, .emission = 5000}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  f->r.layout.spacing = 0;
  fixture_fill(f);
  expect_panel_light(f, &boxes[1], 5000, 0.12);
}

static void a_skylight_gives_its_form_factor(void **state) {
  const solid hole = {{1, 3, 1}, {3, 3, 3}, .albedo = 0};
  const solid boxes[] = {
      {{0, 0, 0}, {4, 0, 4}, .albedo = 0}, {{0, 0, 0}, {0, 3, 4}, .albedo = 0}, {{4, 0, 0}, {4, 3, 4}, .albedo = 0},
      {{0, 0, 0}, {4, 3, 0}, .albedo = 0}, {{0, 0, 4}, {4, 3, 4}, .albedo = 0}, {{0, 3, 0}, {1, 3, 4}, .albedo = 0},
      {{3, 3, 0}, {4, 3, 4}, .albedo = 0}, {{1, 3, 0}, {3, 3, 1}, .albedo = 0}, {{1, 3, 3}, {3, 3, 4}, .albedo = 0}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  f->r.lighting.sky_colour[1] = 7;
  fixture_fill(f);
  expect_panel_light(f, &hole, 7, 0.2);
}

// The samples nearest to the ceiling are 0.44 m under it, where the panel is half as bright again.
static void a_ceiling_gets_its_own_light_and_not_that_of_its_samples(void **state) {
  const solid boxes[] = {{{0, 0, 0}, {4, 2, 4}, .inside_out = true},
                         {{1.5F, 0.001F, 1.5F}, {2.5F, 0.001F, 2.5F}, .emission = 1}};
  const solid mirrored = {{1.5F, 2, 1.5F}, {2.5F, 2, 2.5F}, .albedo = 0};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  fixture_fill(f);
  for (int i = -3; i <= 3; i++) {
    f->count = 0;
    fixture_add(f, (double[]){2 + i / 4.0, 2, 2.1}, (double[]){0, -1, 0}, EYE);
    expect_between(fixture_sample(f).mean / panel_factor(&mirrored, 2 + i / 4.0, 2.1), 0.85, 1.15);
  }
}

// A surface over a wide plane gets the plane's radiance from below, and the sky's from above.
static void sunlit_ground_lights_what_is_over_it(void **state) {
  const solid boxes[] = {{{-110, 0, -110}, {110, 0, 110}, .albedo = 0.5F},
                         {{0, 0, 0}, {0.1F, 1, 0.1F}, .albedo = 0.5F}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  const spc_light sun = {SPC_LIGHT_DIRECTIONAL, {10, 10, 10}, .direction = {0.6F, -0.8F, 0}};
  assert_int_equal(spc_set_lights(f->r.proxy, &sun, 1, NULL), SPC_OK);
  f->r.lighting.sky_colour[1] = 1;
  fixture_fill(f);
  const double ground = 0.5 * (1 + 10 * 0.8 / M_PI);
  for (int i = -4; i <= 4; i++) {
    const double normal[3] = {cos(i * M_PI / 8) * 0.6, sin(i * M_PI / 8), cos(i * M_PI / 8) * 0.8};
    f->count = 0;
    fixture_add(f, (double[]){-1, 0.4, 1}, normal, NULL);
    expect_between(fixture_sample(f).mean / ((1 + normal[1]) / 2 + ground * (1 - normal[1]) / 2), 0.95, 1.05);
  }
  f->count = 0;
  fixture_add_floor(f, 5, 5, 109, 109, 30, (double[]){0, 50, 0});
  expect_between(fixture_sample(f).least, 0.97, 1.001);
  f->count = 0;
  fixture_add(f, (double[]){0, 5000, 0}, UP, NULL);
  fixture_run(f);
  expect_between(f->points[0].result[3], 0, 0);
}

// The points run to within 2 mm of the walls, which have a bright room or the sky behind them.
static void no_light_crosses_a_wall(void **state) {
  for (int i = 0; i < 4; i++) {
    const float wall = i % 2 ? 0.1F : 0;
    const solid boxes[] = {{{0, 0, 0}, {4, 2.5F, 3}, .albedo = 0.5F, .inside_out = i == 1},
                           {{4 + wall + 1e-3F, 0, 0}, {8, 2.5F, 3}, .emission = 1},
                           {{-wall, -wall, -wall}, {8 + wall, 2.5F + wall, 3 + wall}, .albedo = 0.5F}};
    fixture *f = fixture_build(state, boxes, wall > 0 ? 3 : 2, (pose){i < 2 ? 0 : 0.47, 1, {0}});
    f->r.lighting.sky_colour[1] = 1;
    f->r.filling.rays = 128;
    fixture_fill(f);
    fixture_add_floor(f, 0.002, 0.002, 3.998, 2.998, 48, EYE);
    for (int j = 1; j < 600; j++)
      fixture_add(f, (double[]){4, j % 25 / 10.0 + 0.05, j / 200.0}, (double[]){-1, 0, 0}, EYE);
    expect_between(fixture_sample(f).most, 0, 0.01);
  }
}

// The walls are boxes that overlap, and half of the partition glows inside and out. A sample where they meet has more
// walls around it than it has planes.
static void no_light_comes_out_of_the_joints_of_walls(void **state) {
  const solid boxes[] = {{{-1, -0.2F, -0.2F}, {2, 0, 2.2F}, .albedo = 0.5F},
                         {{-1, 2, -0.2F}, {2, 2.2F, 2.2F}, .albedo = 0},
                         {{-1, 0, -0.2F}, {-0.05F, 2, 0}, .emission = 1},
                         {{-0.05F, 0, -0.2F}, {2, 2, 0}, .albedo = 0},
                         {{-1, 0, 2}, {-0.05F, 2, 2.2F}, .emission = 1},
                         {{-0.05F, 0, 2}, {2, 2, 2.2F}, .albedo = 0},
                         {{-0.1F, 0, 0}, {-0.05F, 2, 2}, .emission = 1},
                         {{-0.05F, 0, 0}, {0, 2, 2}, .albedo = 0},
                         {{1.8F, 0, 0}, {2, 2, 2}, .albedo = 0}};
  for (int i = 0; i < 3; i++) {
    fixture *f = fixture_build(state, boxes, COUNT(boxes), (pose){0.39 * i, 1, {0}});
    f->r.lighting.sky_colour[1] = 10;
    f->r.layout.spacing = 0.3F;
    f->r.filling.rays = 128;
    fixture_fill(f);
    fixture_add_floor(f, 0.002, 0.002, 1.798, 1.998, 60, (double[]){1, 1.6, 1});
    expect_between(fixture_sample(f).most, 0, 0.001);
  }
}

static void no_sky_enters_a_room_that_is_two_cells_wide(void **state) {
  for (int i = 0; i < 4; i++) {
    const solid room = {{0, 0, 0}, {4, 2.5F, 3}, .albedo = 0.5F, .inside_out = i % 2};
    fixture *f = fixture_build(state, &room, 1, (pose){i < 2 ? 0 : 0.7, 1, {0}});
    f->r.lighting.sky_colour[1] = 1;
    f->r.layout.spacing = 2;
    fixture_fill(f);
    fixture_add_floor(f, 0.002, 0.002, 3.998, 2.998, 48, EYE);
    expect_between(fixture_sample(f).most, 0, 0.001);
  }
}

// Everything glows with 1, but for a black lining that fills the furniture.
static void samples_inside_furniture_leave_no_blots(void **state) {
  for (int inside_out = 0; inside_out < 2; inside_out++) {
    const solid boxes[] = {{{0, 0, 0}, {8, 2.5F, 4}, .emission = 1},
                           {{1, -0.1F, 1}, {2.9F, 0.9F, 1.9F}, .emission = 1, .inside_out = inside_out},
                           {{1.001F, 0.001F, 1.001F}, {2.899F, 0.899F, 1.899F}, .inside_out = inside_out}};
    fixture *f = fixture_build(state, boxes, COUNT(boxes), (pose){0.3 * inside_out, 1, {0}});
    f->r.lighting.sky_colour[1] = 1;
    f->r.filling.rays = 128;
    fixture_fill(f);
    const double eye[3] = {2, 1.6, 3.5};
    fixture_add_floor(f, 0.5, 1.902, 3.5, 2.5, 30, eye);
    for (int j = 0; j < 400; j++) {
      fixture_add(f, (double[]){1.01 + j / 213.0, 0.9, 1.01 + j % 20 / 22.0}, UP, eye);
      fixture_add(f, (double[]){1.01 + j / 213.0, 0.01 + j % 20 / 22.0, 1.9}, (double[]){0, 0, 1}, eye);
    }
    expect_between(fixture_sample(f).least, 0.9, 1.01);
  }
}

// The same, with pockets that are smaller than a cell. A sample in one sees no backs, and has too few planes for it.
static void samples_in_cracks_leave_no_blots(void **state) {
  enum { SIDE = 4 };
  const float pitch = 0.37F, width = 0.24F, lining = 0.001F;
  solid boxes[1 + 2 * SIDE * SIDE] = {{{0, 0, 0}, {8, 2.5F, 4}, .emission = 1}};
  for (int i = 0; i < SIDE * SIDE; i++) {
    const int row = i / SIDE;
    const float x = 1 + pitch * (float)(i % SIDE), z = 1 + pitch * (float)row;
    boxes[1 + 2 * i] = (solid){{x, -0.1F, z}, {x + width, width, z + width}, .emission = 1};
    boxes[2 + 2 * i] = (solid){
        {x + lining, lining, z + lining}, {x + width - lining, width - lining, z + width - lining}, .inside_out = true};
  }
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  f->r.filling.rays = 128;
  fixture_fill(f);
  for (const solid *box = boxes + 1; box < boxes + COUNT(boxes); box += 2) {
    const double x = box->low[0] + width / 2, z = box->low[2] + width / 2;
    for (int i = 0; i < 4; i++) {
      const double normal[3] = {cos(i * M_PI / 2), 0, sin(i * M_PI / 2)};
      fixture_add(f, (double[]){x + normal[0] * width / 2, width / 2, z + normal[2] * width / 2}, normal,
                  (double[]){x + normal[0] * width, 2, z + normal[2] * width});
    }
  }
  expect_between(fixture_sample(f).least, 0.9, 1.01);
}

// The dark room is idle long before the white one has all its bounces, and the white one is a small part of the volume.
static void a_white_room_converges_beside_a_hall_that_is_at_rest(void **state) {
  const solid boxes[] = {{{0, 0, 0}, {3, 2.5F, 3}, .albedo = 0.9F, .emission = 1},
                         {{4, 0, 0}, {16, 2.5F, 6}, .albedo = 0}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  f->r.filling.rays = 128;
  fixture_fill(f);
  fixture_add_floor(f, 0.1, 0.1, 2.9, 2.9, 8, EYE);
  const light_range light = fixture_sample(f);
  expect_between(light.least, 0.94 * 10, 1.03 * 10);
  expect_between(light.most, 0.94 * 10, 1.03 * 10);
}

// Some of the points are inside the table, so every path of the lookup is taken.
static void hlsl_agrees_with_glsl(void **state) {
  const solid boxes[] = {{{-9, 0, -9}, {9, 0, 9}, .albedo = 0.5F}, {{1, 0.2F, 1}, {2.2F, 1.4F, 2.2F}, .albedo = 0.8F}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), (pose){0.3, 1, {0}});
  f->r.lighting.sky_colour[1] = 1;
  f->r.filling.rays = 128;
  fixture_fill(f);
  enum { POINTS = 512 };
  for (int i = 0; i < POINTS; i++) {
    fixture_add(f, (double[]){i / 60.0 - 3, i % 7 / 5.0, i % 11 / 3.0}, (double[]){sin(i), cos(i), 0.3},
                i % 3 ? EYE : NULL);
  }
  fixture_run(f);
  float glsl[POINTS];
  for (int i = 0; i < POINTS; i++) glsl[i] = f->points[i].result[1], f->points[i].result[1] = -1;
  fixture_run_shader(f, sample_points_hlsl_spv, sizeof sample_points_hlsl_spv);
  for (int i = 0; i < POINTS; i++) expect_between(f->points[i].result[1] - glsl[i], -1e-3, 1e-3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_white_room_converges_at_any_scale_and_place),
                                     cmocka_unit_test(a_small_emitter_leaves_no_blotches),
                                     cmocka_unit_test(a_skylight_gives_its_form_factor),
                                     cmocka_unit_test(a_ceiling_gets_its_own_light_and_not_that_of_its_samples),
                                     cmocka_unit_test(sunlit_ground_lights_what_is_over_it),
                                     cmocka_unit_test(no_light_crosses_a_wall),
                                     cmocka_unit_test(no_light_comes_out_of_the_joints_of_walls),
                                     cmocka_unit_test(no_sky_enters_a_room_that_is_two_cells_wide),
                                     cmocka_unit_test(samples_inside_furniture_leave_no_blots),
                                     cmocka_unit_test(samples_in_cracks_leave_no_blots),
                                     cmocka_unit_test(a_white_room_converges_beside_a_hall_that_is_at_rest),
                                     cmocka_unit_test(hlsl_agrees_with_glsl)};
  return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
