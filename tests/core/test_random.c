// Random edits, budgets and eye moves. The host checks each frame; then all must come to rest, with
// the nearest probes shown.
#include <math.h>

#include "core/backend.h"
#include "core/host.h"

enum { PROBES = 60, POOLS = 3, SIDE = 60 };

typedef struct trial {
  host *h;
  uint64_t seed;
  spc_probe_id ids[PROBES];
} trial;

static uint32_t pick(trial *t, uint32_t count) { return (uint32_t)random_below(&t->seed, count); }

static void scatter(trial *t, double *values, int count, double size) {
  for (int i = 0; i < count; i++) values[i] += random_below(&t->seed, size) - size / 2;
}

static void restyle(trial *t, spc_probe_desc *desc) {
  desc->priority = (int32_t)pick(t, 3) - 1;
  desc->update = pick(t, 4);
  desc->parallax = pick(t, 3);
  desc->enabled = pick(t, 8) > 0;
  desc->fallback = pick(t, 80) == 0;
  desc->radius = (float)random_below(&t->seed, 8);
}

static spc_probe_id add_random(trial *t) {
  spc_probe_desc desc = room_at(0, 0, 0);
  scatter(t, desc.position, 3, SIDE);
  restyle(t, &desc);
  desc.shape = SPC_SHAPE_SPHERE;
  desc.pool = pick(t, POOLS);
  return host_add(t->h, desc);
}

static void disturb_probe(trial *t, spc_probe_id *id) {
  spc_probe_desc desc = host_get(t->h, *id);
  const uint32_t action = pick(t, 7);
  if (action == 0) {
    assert_ok(spc_remove_probe(t->h->set, *id, NULL));
    assert_int_equal(spc_request_update(t->h->set, *id, NULL), SPC_ERROR_STALE);
    *id = add_random(t);
  } else if (action == 1) {
    assert_ok(spc_request_update(t->h->set, *id, NULL));
  } else if (action == 2) {
    scatter(t, desc.position, 3, 10);
    scatter(t, desc.rotation, 3, 0.1);
    assert_ok(spc_carry_probe(t->h->set, *id, desc.position, desc.rotation, NULL));
  } else {
    if (action == 3) scatter(t, desc.position, 3, pick(t, 2) ? 1 : SIDE);
    if (action == 4) desc.pool = pick(t, POOLS);
    if (action >= 5) restyle(t, &desc);
    assert_ok(spc_edit_probe(t->h->set, *id, &desc, NULL));
  }
}

static void disturb_set(trial *t) {
  spc_frame_desc *frame = &t->h->frame;
  for (uint32_t i = 0; i < frame->eye_count; i++) scatter(t, frame->eyes[i], 3, 1);
  const uint32_t action = pick(t, 200);
  if (action < 10) host_budget(t->h, pick(t, 40), pick(t, 30));
  if (action == 10) spc_report_change(t->h->set, NULL, NULL);
  if (action == 11) spc_report_change(t->h->set, (double[]){0, 0, 0}, (double[]){20, 20, 20});
  if (action == 12) assert_ok(spc_resize_pool(t->h->set, 0, 32 << pick(t, 2), 0, 0, NULL));
  if (action == 13) spci_limit_cubes(t->h->set, 4 + pick(t, 12));
  if (action == 14 && pick(t, 4) == 0) spci_forget_cubes(t->h->set);
  for (int again = 0; action == 15 && again < 3; again++) spci_limit_cubes(t->h->set, 4 + pick(t, 12));
  if (action >= 20 && action < 30) frame->seconds = (float)random_below(&t->seed, 0.15);
  if (action >= 30 && action < 35) frame->max_loads = pick(t, 6);
  if (action >= 35 && action < 38) frame->eye_count = 1 + pick(t, 3);
  if (action >= 38 && action < 42) scatter(t, memset(frame->eyes[0], 0, sizeof frame->eyes[0]), 3, SIDE);
}

static void check_order(const trial *t) {
  int64_t last = INT64_MIN;
  for (uint32_t i = 0; i < t->h->header.count; i++) {
    const spc_probe_id *id = t->ids;
    while (host_get(t->h, *id).user != t->h->records[i].receive_mask) assert_true(++id < t->ids + PROBES);
    const int64_t key = -1000LL * host_get(t->h, *id).priority + id->index;
    assert_true(key > last);
    last = key;
  }
}

static double eye_distance(const host *h, const spc_probe_desc *desc) {
  double least = INFINITY;
  for (uint32_t i = 0; i < h->frame.eye_count; i++) {
    const double *eye = h->frame.eyes[i], *at = desc->position;
    least = fmin(least, hypot(hypot(eye[0] - at[0], eye[1] - at[1]), eye[2] - at[2]));
  }
  return desc->fallback ? -1000 : fmax(least - desc->radius, 0);
}

// A probe is left out only if the pool is full of ones that are nearer, but for the hysteresis.
static void check_nearest_are_shown(const trial *t, uint32_t pool) {
  double farthest_in = -INFINITY, nearest_out = INFINITY;
  uint32_t shown = 0;
  for (int i = 0; i < PROBES; i++) {
    const spc_probe_desc desc = host_get(t->h, t->ids[i]);
    if (desc.pool != pool) continue;
    const spc_record *record = host_record(t->h, desc.receive_mask);
    assert_int_equal(spc_probe_ready(t->h->set, t->ids[i]), record != NULL);
    assert_true(desc.enabled || !record);
    shown += record != NULL;
    if (record) farthest_in = fmax(farthest_in, eye_distance(t->h, &desc));
    if (!record && desc.enabled) nearest_out = fmin(nearest_out, eye_distance(t->h, &desc));
  }
  spc_pool_info info = {.size = sizeof info};
  assert_ok(spc_get_pool(t->h->set, pool, &info, NULL));
  assert_true(shown == info.max_resident || nearest_out == INFINITY);
  assert_true(farthest_in < 0 || 0.85 * farthest_in - 1.2 <= nearest_out);
}

static void come_to_rest(trial *t) {
  for (int i = 0; i < PROBES; i++) {
    if (host_get(t->h, t->ids[i]).update == SPC_UPDATE_ON_REQUEST)
      assert_ok(spc_request_update(t->h->set, t->ids[i], NULL));
  }
  host_budget(t->h, 1 + pick(t, 12), 1 + pick(t, 8));
  t->h->frame.max_loads = 1;
  t->h->frame.seconds = 0.05F;
  host_settle(t->h);
  for (int frame = 0; frame < 5; frame++) host_frame(t->h);  // What is not wanted fades out.
  for (uint32_t pool = 0; pool < POOLS; pool++) check_nearest_are_shown(t, pool);
}

static void run_trial(uint64_t seed) {
  trial t = {.h = host_open(1 + seed % 3, seed % 4 ? 0.25F : 0), .seed = seed};
  for (uint32_t pool = 0; pool < POOLS; pool++) {
    const uint32_t max_resident = 1 + pick(&t, 12);
    host_pool(t.h, pool == 2, max_resident, (pool != 2) + pick(&t, 3));
  }
  for (int i = 0; i < PROBES; i++) t.ids[i] = add_random(&t);
  for (int frame = 1; frame <= 900; frame++) {
    disturb_set(&t);
    while (pick(&t, 3) == 0) disturb_probe(&t, &t.ids[pick(&t, PROBES)]);
    host_begin(t.h);
    if (pick(&t, 10) == 0) {  // An edit in mid-frame, after which the host draws only some faces.
      disturb_probe(&t, &t.ids[pick(&t, PROBES)]);
      t.h->face_count = spc_due_faces(t.h->set, t.h->faces, pick(&t, 8));
    }
    host_finish(t.h);
    if (frame % 10 == 0) check_order(&t);
    if (frame % 300 == 0) come_to_rest(&t);
  }
}

static void invariants_hold_under_random_use(void **state) {
  (void)state;
  for (uint64_t seed = 1; seed <= 60; seed++) run_trial(seed);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(invariants_hold_under_random_use)};
  return cmocka_run_group_tests(tests, NULL, host_close);
}
