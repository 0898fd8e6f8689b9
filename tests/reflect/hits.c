// Which triangles a ray meets, where a hit's light comes from, and the contact rays.
#include "reflect/view.h"

static const vec grey = {0.25, 0.25, 0.25}, red = {1, 0, 0}, green = {0, 1, 0};
static const vec block_low = {-1, 0.2, -1.2}, block_high = {0.2, 1.2, -0.6};

static view *run_mirrors(void) {
  view *v = new_view(0);
  draw(v);
  run_pass(v);
  return v;
}

/// The largest error of the mirrors against a world, which need not be the one that was drawn.
static double error_against(view *v, const world *w) {
  double error = 0, count = 0;
  EACH_PIXEL(p, v) {
    if (!far_from_edges(v, p, w)) continue;
    error = worse(error, vec_distance(p->light, world_cast(w, p->position, mirror_direction(p)).colour));
    count++;
  }
  assert_true(count > 2000);
  return error;
}

static void a_ray_passes_its_own_proxy_and_keeps_contact(void **state) {
  const double offsets[] = {0.004, -0.004};
  for (uint32_t i = 0; i < 2; i++) {
    clear_scene(state);
    add_room(PAINT_PLAIN, grey);
    const vec leg_low = {-0.02, -1, -0.02}, leg_high = {0.02, 0.1, 0.02};
    world_add_box(&shared.w, leg_low, leg_high, green);
    add_proxy_box((proxy_box){{-3, -1, -3}, {3, 3, 3}, .emission = grey, .error = 0.01F});
    add_proxy_box((proxy_box){{-4, -2, -4}, {4, offsets[i], 4}, .emission = red, .error = 0.01F});
    add_proxy_box((proxy_box){leg_low, leg_high, .emission = green, .error = 0.01F});
    for (int glossy = 0; glossy < 2; glossy++) {
      view *v = new_view(0);
      v->eye = (vec){0.03, 0.08, 0.15};
      v->lens.near = 0.01;
      v->roughness = 0.3 * glossy;
      draw(v);
      run_pass(v);
      double own = 0, contact = 0, contacts = 0;
      EACH_PIXEL(p, v) {
        if (!on_floor(p)) continue;
        own = worse(own, p->light.x - grey.x);
        if (mirrored(p).distance < 0.008) contact += p->light.y, contacts++;
      }
      assert_under(own, 0.1);  // a ray that met the floor would make it 0.75
      assert_true(contacts > 20);
      assert_over(contact / contacts, 0.9);
    }
  }
}

static void seen_hits_take_the_probes_light_and_unseen_ones_the_proxys(void **state) {
  (void)state;
  const vec capture = {-0.4, 0.8, -2.2};
  add_room(PAINT_PLAIN, grey);
  world_add_box(&shared.w, block_low, block_high, green);
  add_proxy_box((proxy_box){shared.w.solids[0].low, shared.w.solids[0].high, .emission = red});
  add_proxy_box((proxy_box){block_low, block_high, .emission = red});
  add_probe(capture);
  view *v = run_mirrors();
  double counts[2] = {0}, right[2] = {0};
  EACH_PIXEL(p, v) {
    if (!far_from_edges(v, p, &shared.w)) continue;
    const bool seen = world_sees(&shared.w, capture, vec_along(p->position, mirror_direction(p), mirrored(p).distance));
    counts[seen]++;
    right[seen] += vec_distance(p->light, seen ? mirrored(p).colour : red) < 0.02;
  }
  assert_true(counts[0] > 300 && counts[1] > 300);
  assert_over(right[0] / counts[0], 0.9);
  assert_over(right[1] / counts[1], 0.9);
}

// The probe's texels on the floor at the very foot of a wall lie on the wall's plane too.
static void the_foot_of_a_wall_has_the_walls_light(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, red);
  world_add_box(&shared.w, (vec){-3, -1, -3.5}, (vec){3, 3, -1}, green);
  for (int i = 0; i < 2; i++)
    add_proxy_box((proxy_box){shared.w.solids[i].low, shared.w.solids[i].high, .error = 0.01F});
  add_probe((vec){-0.4, 0.8, 1});
  view *v = run_mirrors();
  double least = 1, count = 0;
  EACH_PIXEL(p, v) {
    if (!on_floor(p) || p->position.z > -0.9 || fabs(p->position.x) > 1.5) continue;
    least = fmin(least, p->light.y);
    count++;
  }
  assert_true(count > 20);
  assert_over(least, 0.9);
}

// The instance lies a millimetre off a wall, where the probe seems to have seen it.
static void dynamic_hits_never_take_the_probes_light(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, grey);
  add_world_to_proxy();
  add_probe((vec){0, 1.4, 0});
  world with_poster = shared.w;
  world_add_box(&with_poster, (vec){-2, 0.2, -3.5}, (vec){1, 2.5, -2.999}, red);
  add_proxy_box((proxy_box){with_poster.solids[1].low, with_poster.solids[1].high, .emission = red, .dynamic = true});
  view *v = run_mirrors();
  assert_under(error_against(v, &with_poster), 0.01);
  assert_over(error_against(v, &shared.w), 0.5);
}

static void a_moved_or_hidden_instance_leaves_no_ghost(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, grey);
  add_world_to_proxy();
  add_probe((vec){0, 1.4, 0});
  const spc_instance_id id =
      add_proxy_box((proxy_box){block_low, block_high, .emission = red, .dynamic = true, .layers = 2});
  for (int step = 0; step < 3; step++) {
    const vec shift = {0.6 * step, 0.1 * step, 0};
    const spc_transform moved = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {shift.x, shift.y, shift.z}};
    assert_int_equal(spc_move_instance(shared.proxy, id, &moved, NULL), SPC_OK);
    world now = shared.w;
    world_add_box(&now, vec_along(block_low, shift, 1), vec_along(block_high, shift, 1), red);
    assert_under(error_against(run_mirrors(), &now), 0.01);
  }
  view *v = run_mirrors();
  assert_over(error_against(v, &shared.w), 0.5);
  v->desc.layers = ~2U;
  run_pass(v);
  assert_under(error_against(v, &shared.w), 0.01);
  assert_int_equal(spc_hide_instance(shared.proxy, id, true, NULL), SPC_OK);
  assert_under(error_against(run_mirrors(), &shared.w), 0.01);
}

static double direct_light(const world *w, const spc_light *light, vec at, vec normal) {
  const bool sun = light->type == SPC_LIGHT_DIRECTIONAL;
  const vec from = sun ? vec_along(at, vec_of(light->direction), -100)
                       : (vec){light->position[0], light->position[1], light->position[2]};
  const double cosine = fmax(vec_dot(vec_unit(vec_minus(from, at)), normal), 0);
  return world_sees(w, from, at) * light->colour[0] * cosine / (sun ? 1 : pow(vec_distance(from, at), 2)) / M_PI;
}

// A post stands between a wall and two lights, and nothing else gives light.
static void unseen_hits_are_lit_by_the_lights_with_shadows(void **state) {
  (void)state;
  const vec colour = {0.8, 0.4, 0.2};
  world_add_box(&shared.w, (vec){-3, -1, -3}, (vec){3, 0, 3}, (vec){0});
  world_add_box(&shared.w, (vec){-3, 0, -2.2}, (vec){3, 3, -2}, colour);
  world_add_box(&shared.w, (vec){-0.6, 0, -1.3}, (vec){-0.2, 3, -1.1}, colour);
  for (const solid *s = shared.w.solids; s < shared.w.solids + 3; s++)
    add_proxy_box((proxy_box){s->low, s->high, .colour = s->colour});
  const spc_light lights[] = {{SPC_LIGHT_DIRECTIONAL, {2, 2, 2}, .direction = {0.7F, -0.3F, -0.6F}},
                              {SPC_LIGHT_POINT, {5, 5, 5}, .position = {0.5, 1, 0}}};
  assert_int_equal(spc_set_lights(shared.proxy, lights, 2, NULL), SPC_OK);
  view *v = run_mirrors();
  double count = 0, right = 0, shadowed[2] = {0};
  EACH_PIXEL(p, v) {
    if (!on_floor(p) || !far_from_edges(v, p, &shared.w) || isinf(mirrored(p).distance)) continue;
    const vec at = vec_along(p->position, mirror_direction(p), mirrored(p).distance);
    vec truth = {0};
    for (int i = 0; i < 2; i++) {
      const double light = direct_light(&shared.w, &lights[i], at, mirrored(p).normal);
      truth = vec_along(truth, colour, light);
      shadowed[i] += light == 0;
    }
    count++;
    right += vec_distance(p->light, truth) < 0.01;
  }
  assert_true(shadowed[0] > 50 && shadowed[1] > 50);
  assert_over(right / count, 0.93);  // the rest are on the shadows' smoothed edges
}

// In a room whose walls emit 0.25 and reflect half, the radiance is 0.5 everywhere.
static void unseen_hits_are_lit_by_the_volume(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){0.5, 0.5, 0.5});
  add_proxy_box(
      (proxy_box){shared.w.solids[0].low, shared.w.solids[0].high, .colour = {0.5, 0.5, 0.5}, .emission = grey});
  add_proxy_box((proxy_box){block_low, block_high, .colour = {0.9, 0.2, 0.4}, .dynamic = true});
  fill_volume(0);
  world lit = shared.w;
  world_add_box(&lit, block_low, block_high, (vec){0.45, 0.1, 0.2});
  assert_under(error_against(run_mirrors(), &lit), 0.04);
}

/// The share of a point's cosine-weighted directions that meet nothing within a metre.
static double open_share(const pixel *p) {
  enum { RAYS = 233 };
  double open = 0;
  for (int i = 0; i < RAYS; i++) {
    const double sine = sqrt((i + 0.5) / RAYS), turn = M_PI * (sqrt(5) - 1) * i;
    open +=
        world_cast(&shared.w, p->position, (vec){sine * cos(turn), sqrt(1 - sine * sine), sine * sin(turn)}).distance >
        1;
  }
  return open / RAYS;
}

// Every wall emits 1 and the leg is black, so the irradiance is the share of directions that miss the leg.
static void contact_rays_darken_the_foot_of_a_thin_leg(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){1, 1, 1});
  add_world_to_proxy();
  const vec low = {-0.03, -1, -0.03}, high = {0.03, 0.7, 0.03};
  world_add_box(&shared.w, low, high, (vec){0});
  add_proxy_box((proxy_box){low, high, .dynamic = true});
  fill_volume(0);
  for (uint32_t spacing = 1; spacing <= 2; spacing++) {
    view *v = new_view(0);
    v->eye = (vec){0.15, 0.45, 0.55};
    v->desc.exposure = 2;
    resize(v, spacing * WIDTH, spacing * HEIGHT);
    draw(v);
    run_pass(v);
    double shade = 0, true_shade = 0, open_error = 0, uncovered = 0;
    EACH_PIXEL(p, v) {
      const double away = hypot(p->position.x, p->position.z);
      if (on_floor(p) && away < 0.08) shade += 1 - p->irradiance.x / 2, true_shade += 1 - open_share(p);
      if (on_floor(p) && away > 1.2) open_error = worse(open_error, fabs(p->irradiance.x / 2 - 1));
      uncovered = worse(uncovered, 1 - p->irradiance_coverage);
    }
    assert_between(shade / true_shade, 0.5, 1.1);
    assert_under(open_error, 0.02);
    assert_under(uncovered, 0);
  }
}

// The leg is grey, and the lamp makes its near side as bright as the walls, so the floor on that side loses nothing.
static void contact_rays_bring_the_lamps_light_from_their_hits(void **state) {
  (void)state;
  add_room(PAINT_PLAIN, (vec){1, 1, 1});
  add_world_to_proxy();
  const vec low = {-0.05, -1, -0.03}, high = {0.05, 0.7, 0.03};
  world_add_box(&shared.w, low, high, (vec){0});
  add_proxy_box((proxy_box){low, high, .colour = {0.25, 0.25, 0.25}, .dynamic = true});
  const float candela = (float)(3 * M_PI * 1.5 * 1.5);
  const spc_light lamp = {SPC_LIGHT_POINT, {candela, candela, candela}, .position = {0, 0.1, 1.53}};
  assert_int_equal(spc_set_lights(shared.proxy, &lamp, 1, NULL), SPC_OK);
  fill_volume(0);
  view *v = new_view(0);
  v->eye = (vec){0.15, 0.45, 0.55};
  draw(v);
  run_pass(v);
  double light = 0, count = 0;
  EACH_PIXEL(p, v) {
    const bool before_leg = fabs(p->position.x) < 0.04 && p->position.z > 0.03 && p->position.z < 0.07;
    if (on_floor(p) && before_leg) light += p->irradiance.x, count++;
  }
  assert_between(light / count, 0.96, 1.04);
}

int run_hit_tests(void) {
  const struct CMUnitTest hits[] = {SCENE_TEST(a_ray_passes_its_own_proxy_and_keeps_contact),
                                    SCENE_TEST(seen_hits_take_the_probes_light_and_unseen_ones_the_proxys),
                                    SCENE_TEST(the_foot_of_a_wall_has_the_walls_light),
                                    SCENE_TEST(dynamic_hits_never_take_the_probes_light),
                                    SCENE_TEST(a_moved_or_hidden_instance_leaves_no_ghost),
                                    SCENE_TEST(unseen_hits_are_lit_by_the_lights_with_shadows),
                                    SCENE_TEST(unseen_hits_are_lit_by_the_volume),
                                    SCENE_TEST(contact_rays_darken_the_foot_of_a_thin_leg),
                                    SCENE_TEST(contact_rays_bring_the_lamps_light_from_their_hits)};
  return cmocka_run_group_tests(hits, NULL, NULL);
}
