// Glossy reflections against the GGX integral, and what the filter must keep apart.
#include "reflect/lobe.h"

static view *run_gloss(uint32_t index, double roughness, uint32_t spacing) {
  view *v = new_view(index);
  v->roughness = roughness;
  resize(v, spacing * WIDTH, spacing * HEIGHT);
  draw(v);
  run_pass(v);
  return v;
}

static void gloss_is_the_ggx_integral(void **state) {
  (void)state;
  set_gloss_scene();
  const double roughnesses[] = {0.15, 0.25, 0.4, 0.7, 1};
  for (uint32_t spacing = 1; spacing <= 2; spacing++) {
    for (size_t i = 0; i < sizeof roughnesses / sizeof *roughnesses; i++) {
      assert_under(floor_error(run_gloss(0, roughnesses[i], spacing), roughnesses[i]), 0.1);
    }
  }
}

// With its noise averaged out, a reflection is nearer its own lobe than a wider or a narrower one.
static void the_lobe_has_the_right_width(void **state) {
  (void)state;
  enum { SEEDS = 8 };
  set_gloss_scene();
  const double roughnesses[] = {0.25, 0.4}, factor = 1.3;
  for (size_t i = 0; i < sizeof roughnesses / sizeof *roughnesses; i++) {
    view *mean = run_gloss(0, roughnesses[i], 1), *v = run_gloss(1, roughnesses[i], 1);
    for (v->desc.seed = 1; v->desc.seed < SEEDS; v->desc.seed++) {
      run_pass(v);
      const pixel *next = v->pixels;
      EACH_PIXEL(p, mean) p->light = vec_along(p->light, vec_minus(next++->light, p->light), 1.0 / (v->desc.seed + 1));
    }
    const double error = floor_error(mean, roughnesses[i]);
    assert_over(floor_error(mean, roughnesses[i] * factor), error);
    assert_over(floor_error(mean, roughnesses[i] / factor), error);
  }
}

static void several_rays_in_a_cell_give_the_same_lobe(void **state) {
  (void)state;
  set_gloss_scene();
  view *v = new_view(0);
  v->roughness = 0.3;
  resize(v, WIDTH / 2, HEIGHT / 2);
  draw(v);
  run_pass(v);
  assert_under(floor_error(v, 0.3), 0.1);
}

static void gloss_holds_under_other_cameras_and_with_no_proxy(void **state) {
  (void)state;
  set_gloss_scene();
  for (int i = 0; i < 3; i++) {
    view *v = new_view(0);
    v->roughness = 0.3;
    if (i == 0) v->pass = shared.no_proxy;
    if (i == 1) v->lens = (host_lens){.tangents = {0.75, 0.5}, .y_up = true, .roll = 1}, v->depth_bits = 24;
    if (i == 2) v->lens = (host_lens){.tangents = {1.5, 1}, .orthographic = true, .far = 20}, v->eye.z = 2;
    draw(v);
    run_pass(v);
    assert_under(floor_error(v, 0.3), 0.1);
  }
}

static double mean_floor_difference(const view *a, const view *b) {
  double difference = 0, total = 0;
  for (const pixel *p = a->pixels, *q = b->pixels; p < a->end; p++, q++) {
    difference += on_floor(p) ? vec_distance(p->light, q->light) : 0;
    total += on_floor(p) ? sqrt(vec_dot(p->light, p->light)) : 0;
  }
  return difference / total;
}

// Here, pixels go from rays of their own to the cells' between roughness 0.05 and 0.09. A switch would make
// the whole change in one step.
static void there_is_no_jump_from_mirror_to_gloss(void **state) {
  (void)state;
  set_gloss_scene();
  for (uint32_t spacing = 1; spacing <= 2; spacing++) {
    const view *first = run_gloss(2, 0.05, spacing), *last = first;
    double largest = 0;
    for (uint32_t step = 1; step <= 8; step++) {
      const view *next = run_gloss(step % 2, 0.05 + 0.005 * step, spacing);
      largest = worse(largest, mean_floor_difference(last, next));
      last = next;
    }
    assert_under(largest / mean_floor_difference(first, last), 0.45);
  }
}

// The roughnesses run through the change from rays to the volume.
static void the_volume_keeps_the_lobe(void **state) {
  (void)state;
  set_gloss_scene();
  fill_volume(0);
  const double roughnesses[] = {0.55, 0.62, 0.7, 0.8, 1};
  for (size_t i = 0; i < sizeof roughnesses / sizeof *roughnesses; i++) {
    assert_under(floor_error(run_gloss(0, roughnesses[i], 1 + i % 2), roughnesses[i]), 0.09);
  }
}

// The lamp gives most of the light, and so few directions meet it that the integral is noisy too.
static void the_volume_finds_a_lamp_that_rays_mostly_miss(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.2, 0.2, 0.2});
  world_add_box(&shared.w, (vec){-0.3, 2.4, -0.3}, (vec){0.3, 2.5, 0.3}, (vec){50, 50, 50});
  add_world_to_proxy();
  add_probe((vec){0, 1.4, 0.5});
  fill_volume(0);
  view *v = run_gloss(0, 0.9, 1);
  assert_under(floor_error(v, 0.9), 0.3);
  v->desc.volume_roughness = 2;
  run_pass(v);
  assert_over(floor_error(v, 0.9), 0.3);
}

static void every_roughness_encoding_gives_the_same_picture(void **state) {
  (void)state;
  set_gloss_scene();
  const view *plain = run_gloss(0, 0.25, 1);
  for (uint32_t i = 0; i < 4; i++) {
    view *v = new_view(1);
    v->roughness = 0.25;
    v->desc.roughness_encoding = i % 3;
    v->desc.roughness_channel = i;
    if (i != 2) v->desc.roughness = v->images[ROUGHNESS].view;
    if (i == 2) v->desc.normal_encoding = SPC_NORMAL_OCTAHEDRAL_UNORM;
    draw(v);
    run_pass(v);
    assert_under(mean_floor_difference(plain, v), 1e-3);
  }
}

static void expect_no_red_where(bool (*sees_no_red)(const pixel *), view *v) {
  for (uint32_t spacing = 1; spacing <= 2; spacing++) {
    resize(v, spacing * WIDTH, spacing * HEIGHT);
    draw(v);
    run_pass(v);
    double bled = 0, elsewhere = 0, count = 0;
    EACH_PIXEL(p, v) {
      if (sees_no_red(p))
        bled = worse(bled, p->light.x), count++;
      else
        elsewhere = worse(elsewhere, p->light.x);
    }
    assert_true(count > 200 && elsewhere > 0.5);
    assert_under(bled, 0.02);
  }
}

static bool is_on_the_table(const pixel *p) { return fabs(p->position.y - 0.5) < 1e-6; }

// The red is all lower than the table's top, so only the floor beyond the table reflects it.
static void nothing_bleeds_across_a_depth_edge(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0, 0.5, 0});
  world_add_box(&shared.w, (vec){-0.6, -1, 0.3}, (vec){0.8, 0.5, 1.2}, (vec){0, 0.5, 0});
  world_add_box(&shared.w, (vec){-4, -1, -1.7}, (vec){4, 0.49, -1.5}, (vec){1, 0, 0});
  add_world_to_proxy();
  view *v = new_view(0);
  v->roughness = 0.3;
  expect_no_red_where(is_on_the_table, v);
}

static bool faces_away_from_the_red(const pixel *p) { return p->normal.x > 0.9; }

// The red is all behind the plane of the block's +X side, and its top reflects it.
static void nothing_bleeds_across_a_normal_edge(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0, 0.5, 0});
  world_add_box(&shared.w, (vec){-1, -1, -1}, (vec){0, 0.8, 1}, (vec){0, 0.5, 0});
  world_add_box(&shared.w, (vec){-4, -1, -4}, (vec){-2, 4, 4}, (vec){1, 0, 0});
  add_world_to_proxy();
  view *v = new_view(0);
  v->eye = (vec){2.5, 1.8, 0.4};
  v->roughness = 0.4;
  expect_no_red_where(faces_away_from_the_red, v);
}

static void stripe_roughness(pixel *p) { p->roughness = (double[]){0, 0.07, 0.2, 0.5, 1}[(p->x + p->y) / 7 % 5]; }

// A sky of 10,000 would show a shortfall of one step of a half float as a radiance of 5.
static void a_sealed_room_lets_no_sky_in(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.3, 0.3, 0.3});
  shared.w.sky = (vec){1e4, 1e4, 1e4};
  world_add_box(&shared.w, (vec){-1.2, -1, -1.4}, (vec){-0.4, 1.1, -0.6}, (vec){0.9, 0.9, 0.9});
  for (uint32_t i = 0; i < 2; i++) {
    const solid *s = &shared.w.solids[i];
    add_proxy_box(
        (proxy_box){s->low, s->high, .colour = {0.5, 0.5, 0.5}, .emission = {0.1, 0.1, 0.1}, .error = 0.005F});
  }
  add_probe((vec){0.3, 1.4, 0.2});
  fill_volume(0);
  for (uint32_t i = 0; i < 4; i++) {
    view *v = new_view(0);
    v->material = stripe_roughness;
    v->target = (vec){-3, 1.2, -3};
    v->pass = i == 3 ? shared.no_proxy : shared.full;
    if (i == 1) v->lens.reversed = false, v->depth_bits = 24;
    if (i == 2) resize(v, 2 * WIDTH, 2 * HEIGHT);
    draw(v);
    run_pass(v);
    double leak = 0, brightest = 0;
    EACH_PIXEL(p, v) leak = worse(leak, fabs(1 - p->coverage)), brightest = worse(brightest, p->light.x);
    assert_under(leak, 0);
    assert_under(brightest, 1);
  }
}

// One ray that meets the lamp brings 2,000 times the room's light, and no pixel may stand out by itself.
static void a_small_lamp_makes_no_fireflies(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.5, 0.5, 0.5});
  world_add_box(&shared.w, (vec){-0.9, 1.4, -2.1}, (vec){-0.78, 1.52, -1.98}, (vec){1000, 1000, 1000});
  add_world_to_proxy();
  add_probe((vec){0, 1.4, 0.5});
  const double roughnesses[] = {0.3, 0.6};
  for (uint32_t i = 0; i < 2; i++) {
    view *v = run_gloss(0, roughnesses[i], 1);
    double spike = 0, lamp = 0;
    EACH_PIXEL(p, v) {
      if (p->x == 0 || p->y == 0 || p->x == WIDTH - 1 || p->y == HEIGHT - 1) continue;
      const pixel *around[] = {p - 1, p + 1, p - WIDTH, p + WIDTH};
      double brightest = 0;
      for (int k = 0; k < 4; k++) brightest = worse(brightest, on_floor(around[k]) ? around[k]->light.x : INFINITY);
      spike = worse(spike, p->light.x / brightest);
      lamp = worse(lamp, p->light.x);
    }
    assert_over(lamp, 0.7);
    assert_under(spike, 2);
  }
}

// The floor's mirror rays meet a dim wall, and under 1% of its lobe passes over that to a sky 100 times as bright.
static void a_bright_sky_in_the_lobes_tail_makes_no_specks(void **state) {
  (void)state;
  const double wall = 0.25, sky = 25;
  shared.w.sky = (vec){sky, sky, sky};
  world_add_box(&shared.w, (vec){-50, -1, -3}, (vec){50, 0, 50}, (vec){wall, wall, wall});
  world_add_box(&shared.w, (vec){-50, -1, -4}, (vec){50, 6, -3}, (vec){wall, wall, wall});
  add_world_to_proxy();
  for (uint32_t scale = 1; scale <= 2; scale++) {
    view *v = new_view(0);
    v->eye = (vec){0, 1.5, 2};
    v->target = (vec){0};
    v->roughness = 0.2;
    v->lens = (host_lens){.tangents = {0.096, 0.06}, .reversed = true};
    v->desc.exposure = 0.01F;
    v->desc.sky_luminance = (float)sky;
    resize(v, scale * WIDTH, scale * HEIGHT);
    draw(v);
    run_pass(v);
    double shown = 0, truth = 0, worst = 0;
    for (const pixel *p = v->pixels; p < v->end; p += 37) {
      const double light = p->light.x / v->desc.exposure + sky * (1 - p->coverage);
      const double exact = integrate_lobe(p, v->roughness).x;
      shown += light, truth += exact, worst = worse(worst, light / exact);
    }
    assert_between(shown / truth, 0.85, 1.15);  // the integral has only a few directions in the sky
    assert_under(worst, 1.3);
  }
}

static void exposure_scales_the_light_and_never_overflows(void **state) {
  (void)state;
  set_gloss_scene();
  view *plain = new_view(0), *v = new_view(1);
  plain->material = v->material = stripe_roughness;
  v->desc.exposure = 64;
  draw(plain), draw(v);
  run_pass(plain), run_pass(v);
  EACH_PIXEL(p, v) p->light = vec_along((vec){0}, p->light, 1 / 64.0);
  assert_under(largest_difference(plain, v), 0.005);
  v->desc.exposure = 1e9F;
  run_pass(v);
  double brightest = 0;
  EACH_PIXEL(p, v) brightest = worse(worse(brightest, p->light.x), p->light.z);
  assert_between(brightest, 60000, 65504);
}

int run_gloss_tests(void) {
  const struct CMUnitTest gloss[] = {SCENE_TEST(gloss_is_the_ggx_integral),
                                     SCENE_TEST(the_lobe_has_the_right_width),
                                     SCENE_TEST(several_rays_in_a_cell_give_the_same_lobe),
                                     SCENE_TEST(gloss_holds_under_other_cameras_and_with_no_proxy),
                                     SCENE_TEST(there_is_no_jump_from_mirror_to_gloss),
                                     SCENE_TEST(the_volume_keeps_the_lobe),
                                     SCENE_TEST(the_volume_finds_a_lamp_that_rays_mostly_miss),
                                     SCENE_TEST(every_roughness_encoding_gives_the_same_picture),
                                     SCENE_TEST(nothing_bleeds_across_a_depth_edge),
                                     SCENE_TEST(nothing_bleeds_across_a_normal_edge),
                                     SCENE_TEST(a_sealed_room_lets_no_sky_in),
                                     SCENE_TEST(a_small_lamp_makes_no_fireflies),
                                     SCENE_TEST(a_bright_sky_in_the_lobes_tail_makes_no_specks),
                                     SCENE_TEST(exposure_scales_the_light_and_never_overflows)};
  return cmocka_run_group_tests(gloss, NULL, NULL);
}
