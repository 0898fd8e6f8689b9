// When live probes are captured, and what lights each capture.
#include <math.h>

#include "core/backend.h"
#include "core/host.h"

static host *open_live(uint32_t bounces, float fade_seconds) {
  host *h = host_open(bounces, fade_seconds);
  host_pool(h, false, 32, 2);
  return h;
}

static spc_probe_id add_room(host *h, double x, spc_update update) {
  spc_probe_desc desc = room_at(x, 0, 0);
  desc.update = update;
  return host_add(h, desc);
}

static void the_sky_shows_until_a_cube_is_whole(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  const spc_probe_id id = add_room(h, 0, SPC_UPDATE_ONCE);
  for (int frame = 1; frame < 6 + SPC_UPDATE_STEPS - 1; frame++) {
    host_frame(h);
    assert_int_equal(h->header.count, 0);
    assert_false(spc_probe_ready(h->set, id));
    assert_int_equal(spc_stale_probes(h->set), 1);
  }
  host_frame(h);
  assert_int_equal(h->header.count, 1);
  assert_true(spc_probe_ready(h->set, id));
  host_look_from(h, 50, 0, 0);
  assert_int_equal(host_settle(h), 0);
}

static void a_face_stays_due_until_it_is_in(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  spc_probe_desc desc = room_at(1, 2, 3);
  desc.capture_offset[1] = 0.5;
  desc.capture_mask = 6;
  host_add(h, desc);
  host_budget(h, 6, 4);
  host_begin(h);
  host_begin(h);
  assert_int_equal(h->face_count, 6);
  for (uint32_t i = 0; i < 6; i++) {
    const spc_face *face = &h->faces[i];
    assert_true(face->index == i && face->capture_mask == 6 && face->face_size == 32 && face->position[1] == 2.5);
    assert_true(face->forward[i / 2] == (i % 2 ? -1 : 1) && face->up[i / 2] == 0);
    assert_float_equal(face->range, 8 * (sqrt(12) + 0.5), 1e-4);
  }
  spci_face_done(h->set, &h->faces[0]);
  spci_face_destination target;
  assert_refused(spci_find_face_destination(h->set, &h->faces[0], &target, &error), SPC_ERROR_STALE, "already");
  assert_int_equal(spc_due_faces(h->set, h->faces, 2), 2);
  assert_int_equal(h->faces[0].index, 1);
}

static void a_large_budget_finishes_many_cubes_in_few_batches(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  for (int i = 0; i < 20; i++) add_room(h, 4 * i, SPC_UPDATE_ONCE);
  host_budget(h, UINT32_MAX, UINT32_MAX);
  host_frame(h);
  assert_int_equal(h->header.count, 20);
  assert_int_equal(h->job_count, 2);
}

static void sixteen_stale_probes_take_turns_nearest_first(void **state) {
  (void)state;
  host *h = open_live(1, 0.25F);
  for (int i = 0; i < 16; i++) add_room(h, 4 * (15 - i), SPC_UPDATE_ON_CHANGE);
  host_settle(h);
  spc_report_change(h->set, NULL, NULL);
  assert_int_equal(spc_stale_probes(h->set), 16);
  uint32_t faces = 0;
  while (spc_stale_probes(h->set) > 0) {
    host_frame(h);
    assert_int_equal(h->header.count, 16);
    if (h->face_count) assert_int_equal(h->faces[0].user, 16 - faces++ / 6);
  }
  assert_int_equal(faces, 16 * 6);
}

static void near_probes_that_always_update_starve_none(void **state) {
  (void)state;
  host *h = open_live(1, 0.25F);
  for (int i = 0; i < 4; i++) add_room(h, i < 3 ? i : 1e6, SPC_UPDATE_ALWAYS);
  host_settle(h);
  uint32_t faces[5] = {0};
  for (int frame = 0; frame < 3000; frame++) {
    host_frame(h);
    if (h->face_count) faces[h->faces[0].user]++;
    assert_int_equal(spc_stale_probes(h->set), 0);
  }
  assert_true(faces[4] >= 60 && faces[1] > 3 * faces[4]);
}

static void a_probe_can_update_in_every_frame(void **state) {
  (void)state;
  host *h = host_open(3, 0.25F);
  host_pool(h, false, 1, 1);
  add_room(h, 0, SPC_UPDATE_ALWAYS);
  host_budget(h, 6, 4);
  host_settle(h);
  for (int frame = 0; frame < 40; frame++) {
    host_frame(h);
    assert_int_equal(h->finished, 1);
  }
}

static void each_policy_answers_only_its_own_causes(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  const spc_probe_id once = add_room(h, 0, SPC_UPDATE_ONCE), asked = add_room(h, 0, SPC_UPDATE_ON_REQUEST);
  const spc_probe_id watching = add_room(h, 10, SPC_UPDATE_ON_CHANGE);
  assert_int_equal(host_settle(h), 12);
  assert_false(spc_probe_ready(h->set, asked));
  assert_ok(spc_request_update(h->set, asked, NULL));
  assert_int_equal(host_settle(h), 6);

  spc_report_change(h->set, (double[]){-INFINITY, -1, -1}, (double[]){7.9, 1, 1});
  assert_int_equal(host_settle(h), 0);
  spc_report_change(h->set, (double[]){-INFINITY, -1, -1}, (double[]){8.1, 1, 1});
  assert_false(spc_probe_ready(h->set, watching));
  assert_int_equal(host_settle(h), 6);

  const spc_probe_id moved[] = {once, watching};
  for (uint32_t i = 0; i < 2; i++) {
    spc_probe_desc desc = host_get(h, moved[i]);
    desc.intensity = 2;
    assert_ok(spc_edit_probe(h->set, moved[i], &desc, NULL));
    assert_int_equal(host_settle(h), 0);
    desc.position[1] += 0.1;
    assert_ok(spc_edit_probe(h->set, moved[i], &desc, NULL));
    assert_int_equal(host_settle(h), 6 * i);
  }
}

static void a_change_during_a_capture_earns_another(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  const spc_probe_id id = add_room(h, 0, SPC_UPDATE_ONCE);
  host_frame(h);
  assert_ok(spc_request_update(h->set, id, NULL));
  assert_int_equal(host_settle(h), 5 + 6);
}

static void a_capture_on_a_moving_car_keeps_its_pose(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  const spc_probe_id id = add_room(h, 0, SPC_UPDATE_ON_CHANGE);
  spc_probe_desc desc = host_get(h, id);
  double began = 0, captured = 0;
  uint32_t cubes = 0;
  for (int frame = 0; frame < 90; frame++) {
    desc.position[0] = 0.25 * frame;
    assert_ok(spc_edit_probe(h->set, id, &desc, NULL));
    host_frame(h);
    if (h->face_count && h->faces[0].index == 0) began = desc.position[0];
    if (h->face_count) assert_true(h->faces[0].position[0] == began);
    if (h->finished) captured = began;
    cubes += h->finished;
    if (cubes) assert_true(h->records[0].capture[0] == captured && h->records[0].to_shape[0][3] == -desc.position[0]);
  }
  assert_int_equal(cubes, 10);
}

static void faces_of_a_removed_or_teleported_probe_are_refused(void **state) {
  (void)state;
  for (int teleport = 0; teleport < 2; teleport++) {
    host *h = open_live(1, 0);
    const spc_probe_id id = add_room(h, 0, SPC_UPDATE_ONCE);
    host_settle(h);
    assert_ok(spc_request_update(h->set, id, NULL));
    host_frame(h);
    host_begin(h);
    const spc_face face = h->faces[0];
    spc_probe_desc desc = host_get(h, id);
    desc.position[0] = 8;
    assert_ok(teleport ? spc_edit_probe(h->set, id, &desc, NULL) : spc_remove_probe(h->set, id, NULL));
    if (!teleport) host_add(h, desc);
    host_frame(h);
    spci_face_destination target;
    assert_int_equal(spci_find_face_destination(h->set, &face, &target, NULL), SPC_ERROR_STALE);
    assert_int_equal(h->header.count, 0);
    assert_int_equal(host_settle(h), 5);
    assert_true(h->records[0].capture[0] == 8);
  }
}

static void one_bounce_is_lit_by_no_probe(void **state) {
  (void)state;
  host *h = open_live(1, 0);
  add_room(h, 0, SPC_UPDATE_ONCE);
  host_settle(h);
  add_room(h, 4, SPC_UPDATE_ONCE);
  host_begin(h);
  host_table(h, &h->faces[0]);
  assert_int_equal(h->header.count, 0);
}

static uint32_t dark_records(const host *h) {
  uint32_t dark = 0;
  for (uint32_t i = 0; i < h->header.count; i++) dark += (h->records[i].flags & SPC_RECORD_DARK) != 0;
  return dark;
}

static void bounces_start_dark_and_go_in_rounds(void **state) {
  (void)state;
  host *h = open_live(3, 0.25F);
  for (int i = 0; i < 5; i++) add_room(h, 40 * i, SPC_UPDATE_ON_CHANGE);
  uint32_t faces = 0, finished = 0;
  do {
    host_begin(h);
    if (h->face_count) {
      host_table(h, &h->faces[0]);
      assert_int_equal(h->faces[0].bounce, faces++ / 30);
      assert_true(finished >= 5 * h->faces[0].bounce);
      assert_int_equal(h->header.count, 5);
      assert_int_equal(dark_records(h), h->faces[0].bounce == 0 ? 5 : 0);
    }
    host_finish(h);
    finished += h->finished;
  } while (spc_stale_probes(h->set) > 0);
  assert_int_equal(faces, 3 * 30);

  spc_report_change(h->set, NULL, NULL);
  host_begin(h);
  host_table(h, &h->faces[0]);
  assert_true(h->faces[0].bounce == 0 && h->header.count == 5 && dark_records(h) == 0);
  assert_int_equal(host_settle(h), 3 * 30);
}

static void a_stream_of_new_probes_holds_back_no_bounce(void **state) {
  (void)state;
  host *h = open_live(3, 0);
  const spc_probe_id first = add_room(h, 0, SPC_UPDATE_ONCE);
  spc_probe_id passing = add_room(h, 4, SPC_UPDATE_ONCE);
  for (int frame = 0; !spc_probe_ready(h->set, first); frame++) {
    assert_true(frame < 200);
    assert_ok(spc_remove_probe(h->set, passing, NULL));
    passing = add_room(h, 4, SPC_UPDATE_ONCE);
    host_frame(h);
  }
}

static void a_new_cube_fades_over_the_old(void **state) {
  (void)state;
  host *h = open_live(1, 0.25F);
  const spc_probe_id id = add_room(h, 0, SPC_UPDATE_ONCE);
  host_budget(h, 6, 4);
  for (int frame = 1; frame <= 15; frame++) {
    assert_false(spc_probe_ready(h->set, id));
    host_frame(h);
    assert_float_equal(h->records[0].presence, frame / 15.0, 1e-5);
  }
  assert_true(spc_probe_ready(h->set, id));
  const float old = h->records[0].cube;
  assert_ok(spc_request_update(h->set, id, NULL));
  for (int frame = 1; frame <= 15; frame++) {
    assert_false(spc_probe_ready(h->set, id));
    host_frame(h);
    assert_true(h->records[0].cube != old && (frame == 15 || h->records[0].previous_cube == old));
    assert_float_equal(h->records[0].previous_share, 1 - frame / 15.0, 1e-5);
  }
  assert_true(spc_probe_ready(h->set, id));
}

static void a_relit_cube_fades_twice_as_fast(void **state) {
  (void)state;
  host *h = open_live(1, 0.25F);
  const spc_probe_id id = add_room(h, 0, SPC_UPDATE_ONCE);
  host_budget(h, 6, 4);
  host_settle(h);
  h->traces = true;
  assert_ok(spc_request_update(h->set, id, NULL));
  for (int frame = 0; frame <= 7; frame++) {
    host_frame(h);
    assert_float_equal(h->records[0].previous_share, (14 - 2 * frame) / 15.0, 1e-5);
  }
  assert_true(spc_probe_ready(h->set, id));
}

static void a_resize_shows_the_old_cubes_until_the_new_are_in(void **state) {
  (void)state;
  host *h = host_open(1, 0);
  spc_pool_desc pool = spc_default_pool_desc();
  pool.face_size = 32;
  pool.max_bytes = 2000000;
  assert_ok(spc_add_pool(h->set, &pool, NULL, NULL));
  for (int i = 0; i < 12; i++) add_room(h, 4 * i, SPC_UPDATE_ONCE);
  host_settle(h);
  host_look_from(h, 44, 0, 0);
  host_frame(h);
  assert_ok(spc_resize_pool(h->set, 0, 64, 0, 0, NULL));
  host_frame(h);
  assert_true(h->header.count == 3 && host_record(h, 10) && host_record(h, 11) && host_record(h, 12));
  assert_int_equal(h->faces[0].face_size, 64);
  assert_int_equal(host_settle(h), 3 * 6 - 1);
  assert_ok(spc_resize_pool(h->set, 0, 64, 5, 64, NULL));
  assert_int_equal(host_settle(h), 0);
  assert_ok(spc_resize_pool(h->set, 0, 32, 0, 0, NULL));
  assert_int_equal(host_settle(h), 12 * 6);
  spci_forget_cubes(h->set);
  assert_int_equal(host_settle(h), 12 * 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_sky_shows_until_a_cube_is_whole),
      cmocka_unit_test(a_face_stays_due_until_it_is_in),
      cmocka_unit_test(a_large_budget_finishes_many_cubes_in_few_batches),
      cmocka_unit_test(sixteen_stale_probes_take_turns_nearest_first),
      cmocka_unit_test(near_probes_that_always_update_starve_none),
      cmocka_unit_test(a_probe_can_update_in_every_frame),
      cmocka_unit_test(each_policy_answers_only_its_own_causes),
      cmocka_unit_test(a_change_during_a_capture_earns_another),
      cmocka_unit_test(a_capture_on_a_moving_car_keeps_its_pose),
      cmocka_unit_test(faces_of_a_removed_or_teleported_probe_are_refused),
      cmocka_unit_test(one_bounce_is_lit_by_no_probe),
      cmocka_unit_test(bounces_start_dark_and_go_in_rounds),
      cmocka_unit_test(a_stream_of_new_probes_holds_back_no_bounce),
      cmocka_unit_test(a_new_cube_fades_over_the_old),
      cmocka_unit_test(a_relit_cube_fades_twice_as_fast),
      cmocka_unit_test(a_resize_shows_the_old_cubes_until_the_new_are_in),
  };
  return cmocka_run_group_tests(tests, NULL, host_close);
}
