// Where mirror rays land. The world's colours name their positions.
#include "reflect/view.h"

// Metres. Half floats name a position to 8 mm along each axis, and a probe's texel is 10 to 20 cm across at a wall.
static const double max_landing_error = 0.04;

static void set_scene(void) {
  add_room(PAINT_POSITION, (vec){0});
  world_add_box(&shared.w, (vec){-1.2, -1, -1.4}, (vec){-0.4, 1.1, -0.6}, (vec){0});
  add_world_to_proxy();
  add_probe((vec){0.3, 1.4, 0.2});
}

static double share_that_lands(view *v, double tolerance) {
  draw(v);
  run_pass(v);
  uint32_t count = 0, landed = 0;
  EACH_PIXEL(p, v) {
    if (!far_from_edges(v, p, &shared.w)) continue;
    count++;
    landed += vec_distance(world_decode(p->light), world_decode(mirrored(p).colour)) < tolerance;
  }
  assert_true(count > (v->end - v->pixels) / 3);
  return (double)landed / count;
}

static void expect_landing(view *v) {
  assert_over(share_that_lands(v, max_landing_error), 0.995);
  uint32_t wrong_distances = 0;
  double least_coverage = 1;
  EACH_PIXEL(p, v) {
    wrong_distances += !(fabs(p->distance - mirrored(p).distance) < 0.005);
    least_coverage = -worse(-least_coverage, -p->coverage);
  }
  assert_under(wrong_distances, 4);  // rays that graze an edge
  assert_over(least_coverage, 1);
}

static void every_camera_convention_lands_rightly(void **state) {
  (void)state;
  set_scene();
  const host_lens lenses[] = {{.reversed = true},
                              {.reversed = false},
                              {.reversed = true, .infinite = true, .y_up = true},
                              {.infinite = true, .left_handed = true},
                              {.y_up = true, .left_handed = true, .roll = 0.6},
                              {.reversed = true, .shift = {0.3, -0.2}},
                              {.orthographic = true, .far = 20},
                              {.orthographic = true, .far = 20, .reversed = true, .y_up = true},
                              {.orthographic = true, .near = -5, .far = 20, .left_handed = true}};
  for (size_t i = 0; i < sizeof lenses / sizeof *lenses; i++) {
    view *v = new_view(0);
    v->lens = lenses[i];
    v->lens.tangents[0] = 0.75, v->lens.tangents[1] = 0.5;
    if (v->lens.orthographic) v->eye = (vec){0.7, 1.5, 2}, v->target = (vec){-0.5, 0, -0.5};
    expect_landing(v);
  }
}

static void flipped_viewports_and_depth_ranges_land_rightly(void **state) {
  (void)state;
  set_scene();
  const VkViewport ports[] = {
      {0, HEIGHT, WIDTH, -HEIGHT, 0, 1}, {0, 0, WIDTH, HEIGHT, 1, 0}, {0, 0, WIDTH, HEIGHT, 0.25F, 0.75F}};
  for (size_t i = 0; i < sizeof ports / sizeof *ports; i++) {
    view *v = new_view(0);
    v->lens.reversed = false;
    v->desc.viewport = ports[i];
    expect_landing(v);
  }
}

static void fixed_point_depth_lands_rightly(void **state) {
  (void)state;
  set_scene();
  view *v = new_view(0);
  v->lens.reversed = false;
  v->depth_bits = 24;
  expect_landing(v);
}

static void every_normal_encoding_lands_rightly(void **state) {
  (void)state;
  set_scene();
  for (int i = 0; i < 8; i++) {
    view *v = new_view(0);
    v->desc.normal_encoding = i / 2;
    v->desc.view_space_normals = i % 2;
    v->lens.left_handed = i % 4 == 3;
    if (i % 2 == 0) v->eye = (vec){0.7, 1.5, -2.6};  // it sees normals on the octahedron's folded half
    expect_landing(v);
  }
}

static void a_level_a_million_kilometres_out_lands_rightly(void **state) {
  (void)state;
  shared.origin = (vec){1e9, -2e8, -1e9};
  set_scene();
  expect_landing(new_view(0));
}

static void tilt_normals(pixel *p) {
  if (on_floor(p)) p->normal = vec_unit((vec){0.06 * sin(2 * p->position.x), 1, 0.06 * cos(3 * p->position.z)});
}

static void mapped_normals_turn_the_rays(void **state) {
  (void)state;
  set_scene();
  view *v = new_view(0);
  v->material = tilt_normals;
  expect_landing(v);
}

static void without_a_proxy_rays_march_through_the_probes(void **state) {
  (void)state;
  set_scene();
  add_probe((vec){-2, 1.4, -2});
  view *v = new_view(0);
  v->pass = shared.no_proxy;
  assert_over(share_that_lands(v, 0.15), 0.95);
  double leak = 0;
  EACH_PIXEL(p, v) leak = worse(leak, 1 - p->coverage);
  assert_under(leak, 0);
}

static void the_sky_and_left_out_pixels_have_no_coverage(void **state) {
  (void)state;
  world_add_box(&shared.w, (vec){-2, -1, -2}, (vec){2, 0, 2}, (vec){1, 1, 1});
  world_add_box(&shared.w, (vec){-1, 0, -1.2}, (vec){0.5, 1, -1}, (vec){1, 1, 1});
  add_world_to_proxy();
  for (int i = 0; i < 3; i++) {
    view *v = new_view(0);
    v->lens.reversed = i == 0;
    v->roughness = i == 2 ? 2 : 0;
    draw(v);
    run_pass(v);
    double error = 0, covered = 0;
    EACH_PIXEL(p, v) {
      const bool hit = !p->sky && i < 2 && isfinite(mirrored(p).distance);
      if (!p->sky && i < 2 && !far_from_edges(v, p, &shared.w)) continue;
      covered += hit;
      error = worse(error, fabs(p->coverage - hit) + fabs(p->light.x - hit) + (hit ? 0 : fabs(p->distance)));
    }
    assert_under(error, 0.01);
    assert_true(i == 2 || covered > 50);
  }
}

// The truth is the mean of four rays in each pixel.
static void edges_in_a_mirror_are_smoothed(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.1, 0.1, 0.1});
  for (int i = 0; i < 4; i++) world_add_box(&shared.w, (vec){i - 2, 0.3, -2.2}, (vec){i - 1.5, 2, -2}, (vec){1, 1, 1});
  add_world_to_proxy();
  view *v = new_view(0), *fine = new_view(1);
  v->lens.roll = fine->lens.roll = 0.5;
  resize(fine, 2 * WIDTH, 2 * HEIGHT);
  draw(v), draw(fine);
  run_pass(v);
  double smoothed = 0, stepped = 0;
  EACH_PIXEL(p, v) {
    double truth = 0;
    for (uint32_t i = 0; i < 4; i++)
      truth += mirrored(&fine->pixels[(2 * p->y + i / 2) * 2 * WIDTH + 2 * p->x + i % 2]).colour.x / 4;
    smoothed += on_floor(p) ? pow(p->light.x - truth, 2) : 0;
    stepped += on_floor(p) ? pow(mirrored(p).colour.x - truth, 2) : 0;
  }
  assert_under(smoothed / stepped, 0.8);
}

// Bars one to three pixels wide must survive much better than in the mean of a pixel's four neighbours.
static void mirrors_over_their_budget_of_rays_keep_their_picture(void **state) {
  (void)state;
  set_scene();
  view *v = new_view(0);
  v->desc.sharp_rays = WIDTH * HEIGHT / 2;
  assert_over(share_that_lands(v, max_landing_error), 0.995);

  clear_scene(NULL);
  add_room(PAINT_PLAIN, (vec){0.1, 0.1, 0.1});
  for (int i = 0; i < 6; i++) {
    world_add_box(&shared.w, (vec){0.7 * i - 2, 0, -2.05}, (vec){0.7 * i - 1.92 + 0.03 * i, 2.5, -2}, (vec){1, 1, 1});
  }
  add_world_to_proxy();
  view *every = new_view(1);
  draw(v), draw(every);
  run_pass(v), run_pass(every);
  double error = 0, plain_error = 0, least_coverage = 1;
  EACH_PIXEL(p, v) {
    error += fabs(p->light.x - every->pixels[p - v->pixels].light.x);
    if ((p->x + p->y) % 2 == 1 && p->x > 0 && p->y > 0 && p->x < WIDTH - 1 && p->y < HEIGHT - 1) {
      const double around = mirrored(p - 1).colour.x + mirrored(p + 1).colour.x + mirrored(p - WIDTH).colour.x +
                            mirrored(p + WIDTH).colour.x;
      plain_error += fabs(around / 4 - mirrored(p).colour.x);
    }
    least_coverage = -worse(-least_coverage, -p->coverage);
  }
  assert_between(error / plain_error, 1e-3, 0.6);  // no error would mean that every pixel had a ray
  assert_over(least_coverage, 1);
}

static void a_half_opaque_fence_in_a_mirror_shows_no_dither(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.2, 0.2, 0.2});
  add_world_to_proxy();
  add_proxy_box((proxy_box){{-4, 0.5, -4}, {4, 0.51, 4}, .emission = {1, 1, 1}, .clearness = 0.5F});
  for (int i = 0; i < 2; i++) {
    view *v = new_view(0);
    v->eye = (vec){0, 0.3, 0.2}, v->target = (vec){0, 0, 0};
    if (i == 1) v->desc.sharp_rays = WIDTH * HEIGHT / 2;
    draw(v);
    run_pass(v);
    double error = 0;
    EACH_PIXEL(p, v) {
      const bool inside = p->x > 2 && p->y > 2 && p->x < WIDTH - 3 && p->y < HEIGHT - 3;
      if (inside) error = worse(error, fabs(p->light.x - (1 + 0.2) / 2));
    }
    assert_under(error, 0.02);
  }
}

int run_mirror_tests(void) {
  const struct CMUnitTest mirrors[] = {SCENE_TEST(every_camera_convention_lands_rightly),
                                       SCENE_TEST(flipped_viewports_and_depth_ranges_land_rightly),
                                       SCENE_TEST(fixed_point_depth_lands_rightly),
                                       SCENE_TEST(every_normal_encoding_lands_rightly),
                                       SCENE_TEST(a_level_a_million_kilometres_out_lands_rightly),
                                       SCENE_TEST(mapped_normals_turn_the_rays),
                                       SCENE_TEST(without_a_proxy_rays_march_through_the_probes),
                                       SCENE_TEST(the_sky_and_left_out_pixels_have_no_coverage),
                                       SCENE_TEST(edges_in_a_mirror_are_smoothed),
                                       SCENE_TEST(a_half_opaque_fence_in_a_mirror_shows_no_dither),
                                       SCENE_TEST(mirrors_over_their_budget_of_rays_keep_their_picture)};
  return cmocka_run_group_tests(mirrors, NULL, NULL);
}
