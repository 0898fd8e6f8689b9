// Views that have more mirror pixels than rays for them.
#include "reflect/lobe.h"

static view *run_view(uint32_t index, VkViewport viewport, void (*material)(pixel *), bool checkered) {
  view *v = new_view(index);
  v->desc.viewport = viewport;
  v->material = material;
  if (checkered) v->desc.sharp_rays = 0;
  draw(v);
  run_pass(v);
  return v;
}

// Every pixel's roughness is its own, from a mirror's to past where the cells take over.
static void scatter_roughness(pixel *p) {
  const uint32_t hash = (p->x * 73856093U ^ p->y * 19349663U) * 2654435761U >> 24;
  p->roughness = hash < 128 ? 0 : hash < 240 ? 0.05 + 0.04 * (hash - 128) / 112 : 0.4;
}

// The views share the working images, so each size finds there what a larger, brighter view has left.
static void any_size_and_place_leaves_no_gap(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.5, 0.5, 0.5});
  add_world_to_proxy();
  const float sizes[][2] = {{1, 1}, {2, 1}, {1, 37}, {35, 2}, {3, 3}, {17, 33}, {131, 75}};
  view *large = new_view(1);
  large->desc.view_index = 1;
  large->desc.exposure = 100;
  large->desc.sharp_rays = 0;
  resize(large, 133, 77);
  draw(large);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    run_pass(large);
    view *v = run_view(0, (VkViewport){37, 22, sizes[i][0], sizes[i][1], 0, 1}, scatter_roughness, true);
    v->desc.motion = v->images[MOTION].view;
    run_pass(v);
    double error = 0, nearest = INFINITY;
    EACH_PIXEL(p, v) {
      error = worse(error, vec_distance(p->light, (vec){0.5, 0.5, 0.5}) + fabs(p->coverage - 1));
      nearest = -worse(-nearest, -p->distance);
    }
    assert_under(error, 0.005);
    assert_over(nearest, 1e-6);
  }
}

// Patches of normals that face the eye, graze it, or point away from it or into the surface, as normal maps' can.
static void strain_normals(pixel *p) {
  const vec grazing = vec_unit(vec_along((vec){0.6, 0, 0.8}, p->to_eye, -vec_dot((vec){0.6, 0, 0.8}, p->to_eye)));
  const vec normals[] = {p->to_eye,  grazing,  vec_minus((vec){0}, p->to_eye), vec_minus((vec){0}, p->normal),
                         {0, 0, -1}, p->normal};
  p->normal = normals[p->x / 5 % 6];
  p->roughness = (double[]){0, 0.07, 0.15, 0.5, 1}[p->y / 5 % 5];
}

static void any_normal_reflects_the_room(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.5, 0.5, 0.5});
  add_world_to_proxy();
  for (uint32_t scale = 1; scale <= 2; scale++) {
    const VkViewport port = {0, 0, (float)(scale * WIDTH), (float)(scale * HEIGHT), 0, 1};
    view *v = run_view(0, port, strain_normals, scale == 2);
    double error = 0;
    EACH_PIXEL(p, v) error = worse(error, vec_distance(p->light, (vec){0.5, 0.5, 0.5}) + fabs(p->coverage - 1));
    assert_under(error, 0.005);
  }
}

static void draw_rough_lines(pixel *p) { p->roughness = p->x % 8 == 3 || p->y % 8 == 5 ? 0.5 : 0; }

// Such a line, like the grout between tiles, falls between the cells, and so its pixels have rays of their own.
static void a_thin_rough_line_does_not_take_the_mirrors_light(void **state) {
  (void)state;
  set_gloss_scene();
  const VkViewport port = {0, 0, IMAGE_WIDTH, IMAGE_HEIGHT, 0, 1};
  const view *v = run_view(0, port, draw_rough_lines, true), *every = run_view(1, port, draw_rough_lines, false);
  double error = 0, light = 0;
  for (const pixel *p = v->pixels, *q = every->pixels; p < v->end; p++, q++) {
    if (p->roughness > 0) error += fabs(p->light.x - q->light.x), light += q->light.x;
  }
  assert_under(error / light, 0.005);
}

// Rays that pass a fence, or that are mixed with gloss, carry marks in the lowest bits of their light.
static void a_black_room_stays_black(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0});
  add_world_to_proxy();
  add_proxy_box((proxy_box){{-4, 2, -4}, {4, 10, 4}, .clearness = 0.5F});
  for (int checkered = 0; checkered < 2; checkered++) {
    view *v = run_view(0, (VkViewport){0, 0, WIDTH, HEIGHT, 0, 1}, scatter_roughness, checkered);
    double brightest = 0;
    EACH_PIXEL(p, v) brightest = worse(brightest, vec_distance(p->light, (vec){0}));
    assert_under(brightest, 0);
  }
}

int run_checkerboard_tests(void) {
  const struct CMUnitTest checkerboard[] = {
      SCENE_TEST(any_size_and_place_leaves_no_gap), SCENE_TEST(a_thin_rough_line_does_not_take_the_mirrors_light),
      SCENE_TEST(any_normal_reflects_the_room), SCENE_TEST(a_black_room_stays_black)};
  return cmocka_run_group_tests(checkerboard, NULL, NULL);
}
