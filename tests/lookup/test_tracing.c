// Where reflections land, with probes of the default size, against rays cast in closed form.
#include "lookup/lab.h"

static const vec low = {-3, 0, -2.5}, high = {3, 3, 2.5}, middle = {0, 1.5, 0}, aside = {0.7, 1.2, -0.4};
static const vec along_x = {1, 0, 0};
static const float roughnesses[] = {0, 0.1f, 0.25f, 0.6f, 1};
enum { ROUGHNESSES = sizeof roughnesses / sizeof *roughnesses };

static world coded_room(void) {
  world w = {.paint = PAINT_POSITION, .sky = {1000, 1000, 1000}};
  world_add_box(&w, low, high, white);
  return w;
}

static void assert_all_covered(double coverage) {
  for (uint32_t i = 0; i < lab.count; i++) assert_near(lab.answers[i].coverage, coverage, 1e-3);
}

static vec true_hit(const world *w, uint32_t i) { return world_decode(lab_truth(w, i).colour); }

static void a_probe_that_sees_only_sky_misses(STATE) {
  const world w = {.sky = blue};
  lab_add(cpu_host_box(low, high, aside), &w);
  while (lab.count < 500) lab_put(random_point(&lab.seed, low, high), up, random_direction(&lab.seed, up));
  for (int r = 0; r < ROUGHNESSES; r++) {
    lab_set_roughness(roughnesses[r]);
    lab_ask();
    assert_all_covered(0);
    for (uint32_t i = 0; i < lab.count; i++) {
      assert_colour(lab.answers[i].radiance, black, 1e-3);
      assert_near(lab.answers[i].distance, 0, 0);
    }
  }
}

static void a_wall_at_the_end_of_the_range_is_hit_head_on(STATE) {
  const world w = coded_room();
  const float ranges[] = {0, 3.05f, 3, 2.9f};
  for (int r = 0; r < 4; r++) {
    lab_reset(NULL);
    spc_probe_desc desc = cpu_host_box(low, high, middle);
    desc.range = ranges[r];
    lab_add(desc, &w);
    for (int i = 0; i < 60; i++) lab_put((vec){-2.8 + 0.09 * i, 1.5, 0.002 * (i % 3)}, along_x, along_x);
    lab_ask();
    assert_between(lab_share_within(&w, 0.03), 1, 1);
  }
}

static void check_empty_room(const world *w, spc_probe_desc desc) {
  lab_add(desc, w);
  while (lab.count < 4000) lab_put_seen(w, middle);
  lab_ask();
  assert_all_covered(1);
  assert_between(lab_share_within(w, 0.05), 0.99, 1);
  assert_between(lab_share_within(w, 0.15), 0.998, 1);
  double right = 0;
  for (uint32_t i = 0; i < lab.count; i++) right += fabs(lab.answers[i].distance - lab_truth(w, i).distance) < 0.05;
  assert_between(right / lab.count, 0.99, 1);
}

static void hits_in_a_box_room_are_exact(STATE) {
  const world w = coded_room();
  check_empty_room(&w, cpu_host_box(low, high, aside));
}

static void hits_in_a_spherical_room_are_exact(STATE) {
  world w = {.paint = PAINT_POSITION};
  world_add_ball(&w, middle, 3, white);
  spc_probe_desc desc = cpu_host_box(low, high, aside);
  desc.shape = SPC_SHAPE_SPHERE;
  desc.radius = 3;
  check_empty_room(&w, desc);
}

static void the_skirting_is_hit_from_however_near(STATE) {
  const world w = coded_room();
  lab_add(cpu_host_box(low, high, aside), &w);
  while (lab.count < 2000) {
    const vec from = {high.x - pow(10, host_random(&lab.seed, -4, -1)), 0, host_random(&lab.seed, low.z, high.z)};
    lab_put(from, up, random_point(&lab.seed, (vec){1, 0.05, -1}, (vec){1, 2, 1}));
  }
  lab_ask();
  assert_all_covered(1);
  assert_between(lab_share_within(&w, 0.15), 1, 1);
  assert_between(lab_share_within(&w, 0.05), 0.95, 1);
}

// The far side of a mirror ball, and the rim where the probe's view of it ends.
static void a_ray_from_a_hidden_place_skips_what_hides_it(STATE) {
  const vec centre = {-1.2, 1.2, 0.5};
  world w = coded_room();
  world_add_ball(&w, centre, 0.4, white);
  lab_add(cpu_host_box(low, high, aside), &w);
  while (lab.count < 3000) {
    const vec normal = random_direction(&lab.seed, vec_unit(vec_minus(centre, aside)));
    lab_put(vec_along(centre, normal, 0.4), normal, random_direction(&lab.seed, normal));
    lab.count -= !world_sees(&w, aside, true_hit(&w, lab.count - 1));
  }
  lab_ask();
  assert_all_covered(1);
  double crescent = 0;
  for (uint32_t i = 0; i < lab.count; i++)
    crescent += vec_distance(world_decode(vec_of(lab.answers[i].radiance)), centre) < 0.5;
  assert_between(crescent / lab.count, 0, 0.005);
  assert_between(lab_share_within(&w, 0.15), 0.97, 1);
}

static void a_ray_passes_behind_a_pillar(STATE) {
  world w = coded_room();
  world_add_box(&w, (vec){-0.2, -1, -0.2}, (vec){0.2, 4, 0.2}, white);
  const vec capture = {0, 1.5, -1.5};
  lab_add(cpu_host_box(low, high, capture), &w);
  while (lab.count < 2000) {
    const vec from = random_point(&lab.seed, (vec){-2.8, 0, 0.8}, (vec){-1.5, 0, 2.2});
    lab_put(from, up, vec_minus(random_point(&lab.seed, (vec){3, 0.3, 0.8}, (vec){3, 2.8, 2.3}), from));
  }
  lab_ask();
  assert_between(lab_share_within(&w, 0.1), 0.99, 1);
}

static void a_second_probe_shows_what_a_pillar_hides_from_the_first(STATE) {
  world w = coded_room();
  world_add_box(&w, (vec){-0.3, -1, -0.3}, (vec){0.3, 4, 0.3}, white);
  const vec first = {-1.5, 1.5, -1}, second = {1.5, 1.5, -1};
  lab_add(cpu_host_box(low, high, first), &w);
  lab_add(cpu_host_box(low, high, second), &w);
  while (lab.count < 2000) {
    lab_put_seen(&w, first);
    const vec hit = true_hit(&w, lab.count - 1);
    lab.count -= world_sees(&w, first, hit) || !world_sees(&w, second, hit);
  }
  lab_ask();
  assert_between(lab_share_within(&w, 0.15), 0.95, 1);
}

static const vec west = {-3, 1.5, 1.6}, east = {3, 1.5, 0};

// Two rooms with a doorway between. The rays go through it to what only the eastern probe sees.
static world aim_through_a_doorway(void) {
  world w = {.paint = PAINT_POSITION};
  world_add_box(&w, (vec){-6, 0, -2.5}, (vec){6, 3, 2.5}, white);
  world_add_box(&w, (vec){-0.1, -1, -3}, (vec){0.1, 4, -0.5}, white);
  world_add_box(&w, (vec){-0.1, -1, 0.5}, (vec){0.1, 4, 3}, white);
  world_add_box(&w, (vec){-0.1, 2.1, -1}, (vec){0.1, 4, 1}, white);
  lab_add(cpu_host_box((vec){-6, 0, -2.5}, (vec){-0.1, 3, 2.5}, west), &w);
  lab_add(cpu_host_box((vec){0.1, 0, -2.5}, (vec){6, 3, 2.5}, east), &w);
  while (lab.count < 2000) {
    const vec from = random_point(&lab.seed, (vec){-5, 0, -2}, (vec){-1, 0, 2});
    lab_put(from, up, vec_minus(random_point(&lab.seed, (vec){0, 0.2, -0.3}, (vec){0, 1.8, 0.3}), from));
    const vec hit = true_hit(&w, lab.count - 1);
    lab.count -= hit.x < 1 || world_sees(&w, west, hit);
  }
  return w;
}

static void a_ray_passes_through_a_doorway_to_a_neighbour(STATE) {
  const world w = aim_through_a_doorway();
  lab_ask();
  assert_between(lab_share_within(&w, 0.15), 0.98, 1);
  for (uint32_t i = 0; i < lab.count; i++) assert_near(lab.answers[i].weight[0], 1, 1e-5);
}

static void the_covering_probe_sets_the_intensity(STATE) {
  const world w = aim_through_a_doorway();
  for (int i = 0; i < 2; i++) {
    spc_probe_desc desc = lab_probe(lab.probes[i]);
    desc.intensity = i == 0 ? 2 : 7;
    lab_edit(lab.probes[i], desc);
  }
  lab_ask();
  double right = 0;
  for (uint32_t i = 0; i < lab.count; i++) {
    right += vec_distance(vec_of(lab.answers[i].radiance), vec_along(black, lab_truth(&w, i).colour, 2)) < 0.02;
  }
  assert_between(right / lab.count, 0.98, 1);
}

static void a_masked_or_disabled_neighbour_does_not_help(STATE) {
  aim_through_a_doorway();
  spc_probe_desc desc = lab_probe(lab.probes[1]);
  for (int disabled = 0; disabled < 2; disabled++) {
    desc.receive_mask = disabled ? 1 : 2;
    desc.enabled = !disabled;
    lab_edit(lab.probes[1], desc);
    lab_ask();
    assert_all_covered(1);
    for (uint32_t i = 0; i < lab.count; i++) assert_int_equal(lab.answers[i].source, lab.answers[i].record[0]);
  }
}

static void a_sealed_room_shows_no_sky_even_in_its_corners(STATE) {
  const world w = coded_room();
  lab_add(cpu_host_box(low, high, aside), &w);
  while (lab.count < 4000) {
    const uint32_t n = lab.count;
    const vec corner = {n & 1 ? low.x : high.x, n & 2 ? low.y : high.y, n & 4 ? low.z : high.z};
    query *q = lab_put_seen(&w, middle);
    if (n & 8 && vec_dot(vec_minus(corner, vec_of(q->position)), vec_of(q->normal)) > 0.1) {
      vec_to_floats(vec_unit(vec_minus(corner, vec_of(q->position))), q->direction);
    }
    q->roughness = roughnesses[n % ROUGHNESSES];
  }
  lab_ask();
  for (uint32_t i = 0; i < lab.count; i++) {
    assert_between(1000 * (1 - lab.answers[i].coverage), 0, 1e-3);
    assert_between(1000 * (1 - lab.answers[i].diffuse[3]), 0, 1e-3);
    assert_between(lab.answers[i].radiance[0], 0, 1);
  }
}

static void the_sky_shows_only_through_a_window(STATE) {
  world w = {.paint = PAINT_POSITION, .sky = blue};
  // Slabs about the room, with a hole in the one at +x.
  const vec slabs[][2] = {{{-4, -1, -3}, {3.1, 0, 3}},  {{-4, 3, -3}, {3.1, 4, 3}},    {{-4, -1, -3}, {3.1, 4, -2.5}},
                          {{-4, -1, 2.5}, {3.1, 4, 3}}, {{-4, -1, -3}, {-3, 4, 3}},    {{3, -1, -3}, {3.1, 1, 3}},
                          {{3, 2.2, -3}, {3.1, 4, 3}},  {{3, -1, -3}, {3.1, 4, -0.8}}, {{3, -1, 0.8}, {3.1, 4, 3}}};
  for (int i = 0; i < 9; i++) world_add_box(&w, slabs[i][0], slabs[i][1], white);
  lab_add(cpu_host_box(low, high, aside), &w);
  while (lab.count < 4000) {
    const vec from = random_point(&lab.seed, low, (vec){2, 0, high.z});
    lab_put(from, up, vec_minus(random_point(&lab.seed, (vec){3, 0.1, -2}, (vec){3, 3, 2}), from));
  }
  lab_ask();
  for (uint32_t i = 0; i < lab.count; i++) {
    const vec from = vec_of(lab.queries[i].position), direction = vec_of(lab.queries[i].direction);
    // Metres outside the opening, where the ray crosses the wall's inner and outer faces.
    double outside[2];
    for (int k = 0; k < 2; k++) {
      const vec at = vec_along(from, direction, (3 + 0.1 * k - from.x) / direction.x);
      outside[k] = fmax(fabs(at.y - 1.6) - 0.6, fabs(at.z) - 0.8);
    }
    const double margin = fmax(outside[0], outside[1]);
    if (fabs(margin) > 0.15) assert_near(lab.answers[i].coverage, margin > 0, 1e-5);
  }
}

static void a_carried_probe_takes_its_room_along(STATE) {
  world w = coded_room();
  world_add_box(&w, (vec){-1.5, -1, 0.5}, (vec){-0.9, 1, 1.5}, white);
  const spc_probe_id id = lab_add(cpu_host_box(low, high, aside), &w);
  enum { RAYS = 2000 };
  static answer before[RAYS];
  while (lab.count < RAYS) lab_put_seen(&w, middle);
  for (uint32_t i = 0; i < RAYS; i++) lab.queries[i].roughness = roughnesses[i % ROUGHNESSES];
  lab_ask();
  for (uint32_t i = 0; i < RAYS; i++) before[i] = lab.answers[i];

  // 37 degrees about a skew axis, and a million kilometres away.
  const double half = 37 * M_PI / 360, place[3] = {1e9, -2e8, 3e8};
  const vec axis = vec_along(black, vec_unit((vec){1, 2, -3}), sin(half));
  assert_int_equal(spc_carry_probe(lab.host.set, id, place, (double[]){axis.x, axis.y, axis.z, cos(half)}, NULL),
                   SPC_OK);
  for (int c = 0; c < 3; c++) lab.view.origin[c] = place[c];
  for (query *q = lab.queries; q < lab.queries + RAYS; q++) {
    vec_to_floats(vec_minus(vec_of(q->position), middle), q->position);
    float *const vectors[3] = {q->position, q->normal, q->direction};
    for (int k = 0; k < 3; k++) {
      const vec v = vec_of(vectors[k]);
      vec_to_floats(vec_along(v, vec_cross(axis, vec_along(vec_cross(axis, v), v, cos(half))), 2), vectors[k]);
    }
  }
  lab_ask();
  double same = 0;
  for (uint32_t i = 0; i < RAYS; i++) {
    same += vec_distance(vec_of(lab.answers[i].radiance), vec_of(before[i].radiance)) < 1e-3;
    assert_colour(lab.answers[i].diffuse, vec_of(before[i].diffuse), 1e-3);
  }
  assert_between(same / RAYS, 0.998, 1);
}

static world enter_the_hall(paint finish) {
  const world w = world_hall(finish);
  for (int i = 0; i < 4; i++) lab_add(cpu_host_box(hall_low, hall_high, hall_captures[i]), &w);
  while (lab.count < 4000) lab_put_seen(&w, (vec){6.2, 1.6, 0.4});
  return w;
}

static void a_pillared_hall_is_right_and_within_the_step_budget(STATE) {
  const world w = enter_the_hall(PAINT_POSITION);
  lab_ask();
  assert_between(lab_share_within(&w, 0.15), 0.95, 1);
  const uint32_t budgets[] = {64, 24, 9, 4, 1, 0};
  for (int b = 0; b < 6; b++) {
    lab.view.max_steps = budgets[b];
    lab_ask();
    assert_all_covered(1);
    for (uint32_t i = 0; i < lab.count; i++) assert_between(lab.answers[i].steps, 0, budgets[b]);
  }
}

static void roughness_sweeps_with_no_switch(STATE) {
  enter_the_hall(PAINT_CHECKED);
  enum { RAYS = 60, STEPS = 2000 };
  query rays[RAYS];
  for (int i = 0; i < RAYS; i++) rays[i] = lab.queries[i];
  double largest = 0;
  for (int i = 0; i < RAYS; i++) {
    for (lab.count = 0; lab.count <= STEPS; lab.count++) {
      lab.queries[lab.count] = rays[i];
      lab.queries[lab.count].roughness = (float)lab.count / STEPS;
    }
    lab_ask();
    largest = fmax(largest, lab_largest_jump(white));
  }
  // The image slides across the checks as its hit moves, but even from black to white that takes 50 steps.
  assert_between(largest, 0, 0.02);
}

// Metres over which a floor's reflection of a wall goes from a quarter to three quarters white.
static double blur_width(double from_wall, float roughness) {
  const double stride = 0.002 + 0.004 * from_wall;
  lab.count = 0;
  for (int i = -200; i <= 200; i++) lab_put((vec){high.x - from_wall, 0, i * stride}, up, (vec){1, 0.7, 0});
  lab_set_roughness(roughness);
  lab_ask();
  double width = 0;
  for (uint32_t i = 0; i < lab.count; i++) width += fabs(lab.answers[i].radiance[0] - 0.5) < 0.25 ? stride : 0;
  return width;
}

static void a_rough_floor_is_sharp_at_a_wall_and_blurs_with_distance(STATE) {
  world w = {0};
  world_add_box(&w, (vec){-3, -0.001, -2.5}, (vec){3.001, 3.001, 2.5}, black);
  // All is white where z is positive, as far as these lobes reach.
  world_add_box(&w, (vec){-4, -1, 0}, (vec){4, 0, 3}, white);
  world_add_box(&w, (vec){-4, 3, 0}, (vec){4, 4, 3}, white);
  world_add_box(&w, (vec){3, -1, 0}, (vec){4, 4, 3}, white);
  lab_add(cpu_host_box(low, high, middle), &w);
  const float tried[] = {0.15f, 0.25f, 0.35f};
  for (int r = 0; r < 3; r++) {
    // GGX's slopes along one axis have quartiles at alpha / sqrt(3), and reflection doubles them.
    const double per_metre = 4 / sqrt(3) * tried[r] * tried[r] * hypot(1, 0.7);
    assert_between(blur_width(0.03, tried[r]), 0, 0.1);
    assert_between(blur_width(1, tried[r]) / per_metre, 0.6, 1.6);
    assert_between(blur_width(2, tried[r]) / (2 * per_metre), 0.6, 1.6);
  }
}

static void a_rough_reflection_has_no_hard_edge_against_the_sky(STATE) {
  world w = {.sky = white};
  world_add_box(&w, (vec){-20, -1, -20}, (vec){20, 0, 20}, black);
  world_add_box(&w, (vec){3, -1, -20}, (vec){3.3, 2, 20}, black);
  lab_add(cpu_host_box(low, high, middle), &w);
  // A tenth of a degree at a time, over the top of the wall. These lobes are 3 degrees wide or more.
  for (int i = 100; i < 800; i++) lab_put((vec){0.5, 0, 0.3}, up, (vec){cos(i * M_PI / 1800), sin(i * M_PI / 1800), 0});
  const float tried[] = {0.6f, 0.35f, 0.25f, 0.15f};
  for (int r = 0; r < 4; r++) {
    lab_set_roughness(tried[r]);
    lab_ask();
    assert_between(lab_largest_jump(white), 0, 0.1);
  }
}

// The probe sees the table so nearly edge on that each texel of it looks like a silhouette.
static void a_probe_just_above_a_table_makes_no_stripes(STATE) {
  world w = coded_room();
  world_add_box(&w, (vec){-1.5, 0.7, -1}, (vec){1.5, 0.75, 1}, white);
  lab_add(cpu_host_box(low, high, (vec){0, 0.85, 0}), &w);
  while (lab.count < 4000) {
    const vec from = random_point(&lab.seed, (vec){-1.5, 0.75, -1}, (vec){1.5, 0.75, 1});
    lab_put(from, up, vec_along(random_direction(&lab.seed, up), up, 0.1));
  }
  lab_ask();
  assert_between(lab_share_within(&w, 0.15), 0.999, 1);
  lab_set_roughness(0.15f);
  lab_ask();
  assert_between(lab_share_within(&w, 0.5), 0.99, 1);
}

// The lower probe is the nearer, and its box reaches through the floor, as one in a stairwell's does.
static void a_probe_under_a_thin_floor_does_not_stop_rays_above_it(STATE) {
  const vec cellar = {-7, -2, -3}, roof = {7, 3, 3};
  world w = {.paint = PAINT_POSITION};
  world_add_box(&w, cellar, roof, white);
  world_add_box(&w, (vec){-7, -0.002, -3}, (vec){7, 0, 3}, white);
  lab_add(cpu_host_box(cellar, (vec){7, 0.1, 3}, (vec){-2, -0.3, 0}), &w);
  lab_add(cpu_host_box((vec){-7, 0, -3}, roof, (vec){5, 2, 1}), &w);
  while (lab.count < 2000) {
    lab_put(random_point(&lab.seed, (vec){-6, 0, -2.5}, (vec){1, 0, 2.5}), up, random_direction(&lab.seed, up));
  }
  lab_ask();
  assert_between(lab_share_within(&w, 0.15), 0.98, 1);
}

static void a_room_inside_a_probe_kilometres_wide_is_exact_with_a_range_that_suits_it(STATE) {
  const world w = coded_room();
  spc_probe_desc desc = cpu_host_box((vec){-4000, -4000, -4000}, (vec){4000, 4000, 4000}, aside);
  desc.range = 500;
  check_empty_room(&w, desc);
}

// A white ball in a black room. Two images of it would give a row of floor two peaks.
static void a_glossy_floor_shows_one_image(STATE) {
  world w = {0};
  world_add_box(&w, low, high, black);
  world_add_ball(&w, (vec){1.5, 1, 0}, 0.4, white);
  lab_add(cpu_host_box(low, high, (vec){0, 1.2, -1.5}), &w);
  lab_add(cpu_host_box(low, high, (vec){0, 1.2, 1.5}), &w);
  for (int i = -200; i <= 200; i++) lab_put((vec){0, 0, 0.01 * i}, up, (vec){1.5, 1, 0});
  const float tried[] = {0.18f, 0.22f, 0.25f, 0.28f};
  for (int r = 0; r < 4; r++) {
    lab_set_roughness(tried[r]);
    lab_ask();
    double on_ball = 0, all = 0;
    for (uint32_t i = 0; i < lab.count; i++) {
      all += lab.answers[i].radiance[0];
      on_ball += fabsf(lab.queries[i].position[2]) < 0.6f ? lab.answers[i].radiance[0] : 0;
    }
    assert_between(lab.answers[200].radiance[0], 0.4, 1.01);
    assert_between(on_ball / all, 0.8, 1);
  }
}

static int open_lab(STATE) {
  lab_open(128);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LAB_TEST(a_probe_that_sees_only_sky_misses),
      LAB_TEST(a_wall_at_the_end_of_the_range_is_hit_head_on),
      LAB_TEST(hits_in_a_box_room_are_exact),
      LAB_TEST(hits_in_a_spherical_room_are_exact),
      LAB_TEST(the_skirting_is_hit_from_however_near),
      LAB_TEST(a_ray_from_a_hidden_place_skips_what_hides_it),
      LAB_TEST(a_ray_passes_behind_a_pillar),
      LAB_TEST(a_second_probe_shows_what_a_pillar_hides_from_the_first),
      LAB_TEST(a_ray_passes_through_a_doorway_to_a_neighbour),
      LAB_TEST(the_covering_probe_sets_the_intensity),
      LAB_TEST(a_masked_or_disabled_neighbour_does_not_help),
      LAB_TEST(a_sealed_room_shows_no_sky_even_in_its_corners),
      LAB_TEST(the_sky_shows_only_through_a_window),
      LAB_TEST(a_carried_probe_takes_its_room_along),
      LAB_TEST(a_pillared_hall_is_right_and_within_the_step_budget),
      LAB_TEST(roughness_sweeps_with_no_switch),
      LAB_TEST(a_rough_floor_is_sharp_at_a_wall_and_blurs_with_distance),
      LAB_TEST(a_rough_reflection_has_no_hard_edge_against_the_sky),
      LAB_TEST(a_probe_just_above_a_table_makes_no_stripes),
      LAB_TEST(a_probe_under_a_thin_floor_does_not_stop_rays_above_it),
      LAB_TEST(a_room_inside_a_probe_kilometres_wide_is_exact_with_a_range_that_suits_it),
      LAB_TEST(a_glossy_floor_shows_one_image)};
  return cmocka_run_group_tests(tests, open_lab, lab_close);
}
