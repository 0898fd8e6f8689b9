// What records say: places, order, flags and neighbours.
#include <math.h>

#include "core/backend.h"
#include "core/blank_bake.h"
#include "core/host.h"

static const double quarter_about_y[4] = {0, M_SQRT1_2, 0, M_SQRT1_2};  // takes +X to -Z

static host *open_pool(bool baked) {
  host *h = host_open(1, 0);
  host_pool(h, baked, 100, 2);
  h->frame.max_loads = 100;
  return h;
}

static void assert_near(const float *values, double x, double y, double z) {
  assert_float_equal(values[0], x, 1e-5);
  assert_float_equal(values[1], y, 1e-5);
  assert_float_equal(values[2], z, 1e-5);
}

static void a_billion_metres_out_is_as_exact_as_the_origin(void **state) {
  (void)state;
  host *h = open_pool(true);
  spc_probe_desc desc = room_at(1e9 + 1.001, -1e9 + 2, 3);
  for (int i = 0; i < 4; i++) desc.rotation[i] = 3 * quarter_about_y[i];
  desc.capture_offset[2] = 0.25;
  desc.box_size[0] = 6;
  host_add(h, desc);
  host_look_from(h, 1e9, -1e9, 0);
  host_frame(h);
  const spc_record *record = h->records;
  assert_near(record->to_shape[0], 0, 0, -1);
  assert_near(record->to_shape[2], 1, 0, 0);
  assert_near((float[]){record->to_shape[0][3], record->to_shape[1][3], record->to_shape[2][3]}, 3, -2, -1.001);
  assert_near(record->capture, 1.001, 2, 3.25);
  assert_near(record->extent, 3, 2, 2);
  assert_int_equal(record->flags, SPC_PARALLAX_DISTANCE | SPC_RECORD_DIFFUSE | SPC_RECORD_DISTANCE);
  assert_memory_equal(h->header.pools[0], ((float[]){3, 32, 3, 32}), sizeof h->header.pools[0]);
}

static void records_fall_by_priority_then_rise_by_id(void **state) {
  (void)state;
  host *h = open_pool(true);
  const int32_t priorities[] = {0, INT32_MIN, 5, 0, INT32_MAX, 5};
  spc_probe_id ids[6];
  for (int i = 0; i < 6; i++) {
    spc_probe_desc desc = room_at(-i, 0, 0);
    desc.priority = priorities[i];
    ids[i] = host_add(h, desc);
  }
  host_frame(h);
  const uint32_t tags[] = {5, 3, 6, 1, 4, 2}, ranks[] = {0, 1, 1, 2, 2, 3};
  for (int i = 0; i < 6; i++) assert_true(h->records[i].receive_mask == tags[i] && h->records[i].rank == ranks[i]);
  spc_probe_desc desc = host_get(h, ids[1]);
  desc.priority = INT32_MAX;
  assert_ok(spc_edit_probe(h->set, ids[1], &desc, NULL));
  host_table(h, NULL);
  assert_true(h->records[0].receive_mask == 2 && h->records[1].rank == 0);
}

static void a_view_caps_parallax_and_can_turn_probes_off(void **state) {
  (void)state;
  host *h = open_pool(true);
  host_add(h, room_at(0, 0, 0));
  host_frame(h);
  spc_view_desc view = spc_default_view_desc();
  view.parallax = SPC_PARALLAX_SHAPE;
  view.no_sky = true;
  void *table = (char *)h + offsetof(host, header);
  assert_ok(spc_write_table(h->set, &view, table, spc_table_capacity(h->set), NULL, NULL));
  assert_int_equal(h->records[0].flags & SPC_RECORD_PARALLAX, SPC_PARALLAX_SHAPE);
  assert_true(h->header.flags == SPC_TABLE_NO_SKY && h->header.fallback == SPC_NO_RECORD);
  assert_refused(spc_write_table(h->set, &view, table, sizeof h->header, NULL, &error), SPC_ERROR_FULL, "capacity");
  view.max_blend = 0;
  assert_ok(spc_write_table(h->set, &view, table, sizeof h->header, NULL, NULL));
  assert_int_equal(h->header.count, 0);
}

static void a_bake_brings_its_range_and_scale_and_may_lack_distance(void **state) {
  (void)state;
  host *h = open_pool(true);
  host_add(h, room_at(0, 0, 0));
  host_begin(h);
  spc_load load;
  assert_int_equal(spc_due_loads(h->set, &load, 1), 1);
  spc_baked baked = blank_bake(SPC_FORMAT_RGBA16F);
  baked.parts[SPC_PART_DISTANCE].mips = baked.parts[SPC_PART_BOUNDS].mips = 0;
  baked.scale = 16;
  baked.probe.range = 77;
  assert_ok(spc_finish_load(h->set, &load, &baked, NULL));
  h->cubes[0][load.cube] = (host_cube){.tag = 1, .steps = SPC_UPDATE_STEPS};
  host_table(h, NULL);
  assert_int_equal(h->records[0].flags, SPC_PARALLAX_SHAPE | SPC_RECORD_DIFFUSE);
  assert_true(h->records[0].scale == 16 && h->records[0].range == 77);
}

static void a_carried_probe_takes_its_cube_along(void **state) {
  (void)state;
  for (int variant = 0; variant < 3; variant++) {  // live, baked, and baked but carried before its load
    host *h = open_pool(variant > 0);
    spc_probe_desc desc = room_at(0, 0, 0);
    desc.update = SPC_UPDATE_ON_CHANGE;
    desc.capture_offset[0] = 1;
    const spc_probe_id id = host_add(h, desc);
    if (variant < 2) host_settle(h);
    assert_ok(spc_carry_probe(h->set, id, (double[]){500, 0, 0}, quarter_about_y, NULL));
    assert_int_equal(host_settle(h), 0);
    assert_true(h->records[0].flags & SPC_RECORD_TURNED);
    assert_near(h->records[0].capture, 500, 0, -1);
    assert_near(h->records[0].to_cube, 0, -M_SQRT1_2, 0);
    assert_float_equal(h->records[0].to_cube[3], M_SQRT1_2, 1e-6);

    uint32_t pool, cube;
    spc_baked baked;
    assert_ok(spci_shown_cube(h->set, id, &pool, &cube, &baked, NULL));
    assert_float_equal(baked.probe.rotation[3], 1, 1e-6);
    assert_float_equal(baked.probe.capture_offset[0], 1, 1e-6);
  }
}

static void a_capture_rides_along(void **state) {
  (void)state;
  host *h = open_pool(false);
  const spc_probe_id id = host_add(h, room_at(0, 0, 0));
  for (int frame = 0; frame < 9; frame++) {
    assert_ok(spc_carry_probe(h->set, id, (double[]){100.0 * frame, 0, 0}, (double[]){0, 0, 0, 1}, NULL));
    host_frame(h);
    if (frame < 6) assert_true(h->faces[0].position[0] == 100.0 * frame);
  }
  assert_near(h->records[0].capture, 800, 0, 0);
}

static void rooms_a_wall_apart_are_neighbours_in_any_unit(void **state) {
  (void)state;
  for (int power = -3; power <= 3; power += 3) {
    const double unit = pow(10, power), xs[] = {0, 4.3, -5.5, 1};
    host *h = open_pool(true);
    for (int i = 0; i < 4; i++) {
      spc_probe_desc desc = room_at(unit * xs[i], 0, 0);
      for (int axis = 0; axis < 3; axis++) desc.box_size[axis] *= (float)unit;
      if (i == 3) desc.parallax = SPC_PARALLAX_NONE;
      host_add(h, desc);
    }
    host_frame(h);
    assert_true(host_neighbour(h, host_record(h, 1), 0) == 2 && host_neighbour(h, host_record(h, 1), 1) == 0);
    assert_true(host_neighbour(h, host_record(h, 2), 0) == 1 && host_neighbour(h, host_record(h, 3), 0) == 0);
  }
}

static spc_probe_desc random_ball(uint64_t *seed) {
  spc_probe_desc desc = room_at(0, 0, 0);
  for (int axis = 0; axis < 3; axis++) desc.position[axis] = random_below(seed, 12);
  desc.shape = SPC_SHAPE_SPHERE;
  desc.radius = (float)(1 + random_below(seed, 2));
  desc.blend_distance = (float)random_below(seed, 1);
  return desc;
}

// The nearest ball that touches this one and is more than `*beyond` away, which it moves on.
static uint32_t next_touching(const host *h, const spc_record *ball, double *beyond) {
  double least = INFINITY;
  uint32_t tag = 0;
  for (const spc_record *other = h->records; other < h->records + h->header.count; other++) {
    double square = 0;
    for (int i = 0; i < 3; i++) square += pow((double)other->capture[i] - ball->capture[i], 2);
    const double gap = sqrt(square) - ball->radius - other->radius - ball->blend_distance - other->blend_distance;
    if (sqrt(square) <= *beyond || sqrt(square) >= least || gap > 0.25 * fminf(ball->radius, other->radius)) continue;
    least = sqrt(square);
    tag = other->receive_mask;
  }
  *beyond = least;
  return tag;
}

static void neighbours_match_a_search_of_all_pairs_through_changes(void **state) {
  (void)state;
  host *h = open_pool(true);
  uint64_t seed = 5;
  spc_probe_id ids[80];
  for (int i = 0; i < 80; i++) ids[i] = host_add(h, random_ball(&seed));
  for (int round = 0; round < 60; round++) {
    spc_probe_id *id = &ids[(int)random_below(&seed, 80)];
    assert_ok(spc_remove_probe(h->set, *id, NULL));
    *id = host_add(h, random_ball(&seed));
    const spc_probe_desc pose = random_ball(&seed);
    assert_ok(spc_carry_probe(h->set, ids[(int)random_below(&seed, 80)], pose.position, pose.rotation, NULL));
    host_frame(h);
    for (const spc_record *ball = h->records; ball < h->records + h->header.count; ball++) {
      double beyond = 0;
      for (uint32_t place = 0; place < SPC_MAX_NEIGHBOURS; place++) {
        assert_int_equal(host_neighbour(h, ball, place), next_touching(h, ball, &beyond));
      }
    }
  }
}

static void a_carried_probe_can_be_frozen_into_a_baked_pool(void **state) {
  (void)state;
  for (int recaptured = 0; recaptured < 2; recaptured++) {
    host *h = open_pool(false);
    host_pool(h, true, 1, 0);
    const spc_probe_id id = host_add(h, room_at(0, 0, 0));
    host_settle(h);
    assert_ok(spc_carry_probe(h->set, id, (double[]){0, 0, 0}, quarter_about_y, NULL));
    if (recaptured) assert_ok(spc_request_update(h->set, id, NULL));
    host_settle(h);
    spc_probe_desc desc = host_get(h, id);
    desc.pool = 1;
    assert_ok(spc_edit_probe(h->set, id, &desc, NULL));
    host_settle(h);
    assert_int_equal(h->records[0].pool, 1);
    assert_near(h->records[0].to_cube, 0, recaptured ? 0 : -M_SQRT1_2, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_billion_metres_out_is_as_exact_as_the_origin),
      cmocka_unit_test(records_fall_by_priority_then_rise_by_id),
      cmocka_unit_test(a_view_caps_parallax_and_can_turn_probes_off),
      cmocka_unit_test(a_bake_brings_its_range_and_scale_and_may_lack_distance),
      cmocka_unit_test(a_carried_probe_takes_its_cube_along),
      cmocka_unit_test(a_capture_rides_along),
      cmocka_unit_test(rooms_a_wall_apart_are_neighbours_in_any_unit),
      cmocka_unit_test(neighbours_match_a_search_of_all_pairs_through_changes),
      cmocka_unit_test(a_carried_probe_can_be_frozen_into_a_baked_pool),
  };
  return cmocka_run_group_tests(tests, NULL, host_close);
}
