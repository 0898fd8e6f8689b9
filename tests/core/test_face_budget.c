// How relit probes share a frame's rays with the irradiance volume.
#include "core/host.h"
#include "core/irradiance/face_budget.h"

// A round of the stale cubes takes 24 frames at the usual third.
enum { RAYS = 600, USUAL = RAYS / 3, HALF = RAYS / 2, STALE = 24 * USUAL };

static void expect_shares(spci_face_budget *budget, int frames, uint64_t share) {
  for (int i = 0; i < frames; i++) assert_int_equal(spci_face_share(budget, RAYS, RAYS, STALE), share);
}

static void faces_wait_a_third_of_a_round_and_then_catch_up(void **state) {
  (void)state;
  spci_face_budget budget = {0};
  expect_shares(&budget, 2, USUAL);
  spci_start_lending(&budget);
  assert_int_equal(spci_face_share(&budget, RAYS, 0, 0), 0);  // probes become due a frame after the change
  expect_shares(&budget, 4, 0);
  assert_int_equal(spci_face_share(&budget, 0, RAYS, STALE), 0);
  expect_shares(&budget, 4, 0);
  expect_shares(&budget, 16, HALF);
  expect_shares(&budget, 2, USUAL);
}

static void a_flickering_light_leaves_the_faces_their_third(void **state) {
  (void)state;
  spci_face_budget budget = {0};
  uint64_t total = 0;
  for (int frame = 0; frame < 240; frame++) {
    spci_start_lending(&budget);
    total += spci_face_share(&budget, RAYS, RAYS, STALE);
  }
  assert_int_equal(total, 240 * USUAL);
}

static void faces_do_not_wait_in_vain(void **state) {
  (void)state;
  const struct {
    uint64_t due, stale, share;
  } cases[] = {{USUAL / 4, STALE, USUAL / 4}, {RAYS, 2 * (uint64_t)USUAL, USUAL}, {RAYS, 0, USUAL}};
  for (int i = 0; i < 3; i++) {
    spci_face_budget budget = {0};
    spci_start_lending(&budget);
    assert_int_equal(spci_face_share(&budget, RAYS, cases[i].due, cases[i].stale), cases[i].share);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(faces_wait_a_third_of_a_round_and_then_catch_up),
                                     cmocka_unit_test(a_flickering_light_leaves_the_faces_their_third),
                                     cmocka_unit_test(faces_do_not_wait_in_vain)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
