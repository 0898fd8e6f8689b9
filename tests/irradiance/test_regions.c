// Layouts, regions' bytes and the schedule, with no GPU.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/irradiance/changes.h"
#include "core/set.h"
#include "irradiance/fixture.h"

static const solid ROOM = {{0, 0, 0}, {8, 3, 6}, .albedo = 0.5F};

static spc_proxy *proxy_of(const solid *boxes, uint32_t count, pose where) {
  spc_proxy *proxy;
  const spc_proxy_desc desc = spc_default_proxy_desc();
  assert_int_equal(spc_create_proxy(&desc, &proxy, NULL), SPC_OK);
  assert_int_equal(boxes_add(proxy, boxes, count, where, NULL, NULL), SPC_OK);
  return proxy;
}

// `region` is optional.
static spc_region_info lay_out(const solid *boxes, uint32_t count, pose where, uint32_t most, spc_allocation *region) {
  spc_proxy *proxy = proxy_of(boxes, count, where);
  spc_region_desc desc = spc_default_region_desc();
  desc.proxy = proxy;
  desc.max_samples = most ? most : desc.max_samples;
  spc_allocation bytes;
  spc_region_info info = {.size = sizeof info};
  assert_int_equal(spc_lay_out_region(&desc, &bytes, NULL), SPC_OK);
  assert_int_equal(spc_check_region(bytes.data, bytes.size, &info, NULL), SPC_OK);
  if (region) *region = bytes;
  if (!region) spc_free_allocation(&bytes);
  spc_destroy_proxy(proxy);
  return info;
}

static void the_layout_follows_the_detail(void **state) {
  (void)state;
  const spc_region_info alone = lay_out(&ROOM, 1, IN_PLACE, 0, NULL);
  expect_between(alone.spacing, 0.25, 0.25);
  const solid on_ground[] = {ROOM, {{-110, 0, -110}, {110, 0, 110}, .albedo = 0}};
  const spc_region_info with_ground = lay_out(on_ground, 2, IN_PLACE, 0, NULL);
  expect_between(with_ground.spacing, 0.25, 0.25);
  expect_between(with_ground.sample_count, alone.sample_count, 2 * alone.sample_count);
  assert_int_equal(lay_out(&ROOM, 1, (pose){0, 1, {1e9, 1e9, -1e9}}, 0, NULL).sample_count, alone.sample_count);
  const solid hall = {{0, 0, 0}, {40, 3, 12}, .albedo = 0};
  expect_between(lay_out(&hall, 1, IN_PLACE, 0, NULL).sample_count, alone.sample_count, 11 * alone.sample_count);
  const spc_region_info millimetres = lay_out(&ROOM, 1, (pose){0, 1000, {0}}, 8192, NULL);
  expect_between(millimetres.sample_count, 2048, 8192);
  expect_between(lay_out(&ROOM, 1, (pose){0, 0.01, {0}}, 0, NULL).spacing, 0.0049, 0.0051);
  solid moving = ROOM;
  moving.dynamic = true;
  assert_int_equal(lay_out(&moving, 1, IN_PLACE, 0, NULL).sample_count, 0);
}

static void *allocate_some(void *left, size_t bytes) { return (*(int *)left)-- > 0 ? malloc(bytes) : NULL; }

static void release(void *left, void *memory) {
  (void)left;
  free(memory);
}

static void each_allocation_may_fail(void **state) {
  (void)state;
  spc_proxy *proxy = proxy_of(&ROOM, 1, IN_PLACE);
  spc_region_desc layout = spc_default_region_desc();
  spc_irradiance_desc desc = spc_default_irradiance_desc();
  int left;
  layout.proxy = proxy;
  layout.spacing = 1;
  layout.allocator = desc.allocator = (spc_allocator){allocate_some, release, &left};
  spc_result result = SPC_ERROR_HOST_MEMORY;
  for (int allowed = 0; result == SPC_ERROR_HOST_MEMORY; allowed++) {
    spc_allocation whole = {0}, part = {0};
    spc_irradiance *volume = NULL;
    left = allowed;
    result = spc_lay_out_region(&layout, &whole, NULL);
    if (!result)
      result = spc_cut_region(whole.data, whole.size, (double[3]){0}, (double[3]){0}, &desc.allocator, &part, NULL);
    if (!result) result = spc_create_irradiance(&desc, &volume, NULL);
    assert_int_equal(result, left < 0 ? SPC_ERROR_HOST_MEMORY : SPC_OK);
    spc_destroy_irradiance(volume);
    spc_free_allocation(&whole);
    spc_free_allocation(&part);
  }
  spc_destroy_proxy(proxy);
}

static spc_irradiance *volume_for(uint32_t samples) {
  spc_irradiance_desc desc = spc_default_irradiance_desc();
  desc.max_samples = samples;
  spc_irradiance *volume;
  assert_int_equal(spc_create_irradiance(&desc, &volume, NULL), SPC_OK);
  return volume;
}

static void bad_regions_are_refused(void **state) {
  (void)state;
  spc_allocation region, other;
  const spc_region_info info = lay_out(&ROOM, 1, IN_PLACE, 512, &region);
  lay_out(&ROOM, 1, (pose){0, 1, {1, 0, 0}}, 512, &other);
  for (size_t size = 0; size < region.size; size++) {
    assert_int_equal(spc_check_region(region.data, size, NULL, NULL), SPC_ERROR_CORRUPT);
  }
  spc_irradiance *volume = volume_for(info.sample_count);
  spc_region_id id;
  spc_error error;
  assert_int_equal(spc_add_region(volume, region.data, region.size, &id, NULL), SPC_OK);
  assert_int_equal(spc_add_region(volume, region.data, region.size, NULL, &error), SPC_ERROR_FULL);
  assert_non_null(strstr(error.text, "max_samples"));
  assert_int_equal(spc_add_region(volume, other.data, other.size, NULL, &error), SPC_ERROR_ARGUMENT);
  assert_non_null(strstr(error.text, "another layout"));
  assert_int_equal(spc_remove_region(volume, id, NULL), SPC_OK);
  assert_int_equal(spc_remove_region(volume, id, NULL), SPC_ERROR_STALE);

  spci_region_header *header = region.data;
  spci_place *first = (spci_place *)(header + 1);
  header->version++;
  assert_int_equal(spc_add_region(volume, region.data, region.size, NULL, NULL), SPC_ERROR_VERSION);
  header->version--;
  first->at[1] = INT32_MIN;
  assert_int_equal(spc_add_region(volume, region.data, region.size, NULL, NULL), SPC_ERROR_CORRUPT);
  first->at[1] = 0;
  header->lattice.spacing = NAN;
  assert_int_equal(spc_add_region(volume, region.data, region.size, NULL, NULL), SPC_ERROR_CORRUPT);
  spc_destroy_irradiance(volume);
  spc_free_allocation(&region);
  spc_free_allocation(&other);
}

enum { STEP_RAYS = 128, BUDGET = 6 * STEP_RAYS * FILL_BLOCK_SAMPLES };

static uint32_t plan_frame(spci_schedule *schedule, spc_set *set, double eye_x) {
  spc_frame_desc frame = spc_default_frame_desc();
  frame.eyes[0][0] = eye_x;
  frame.max_rays = BUDGET;
  assert_int_equal(spc_begin_frame(set, &frame, NULL), SPC_OK);
  const uint32_t count = spci_plan_jobs(schedule, set, STEP_RAYS);
  uint32_t steps = 0;
  for (uint32_t i = 0; i < count; i++) steps += schedule->jobs[i].steps >> 16;
  assert_true(steps * STEP_RAYS * FILL_BLOCK_SAMPLES <= BUDGET);
  spci_plan_sweeps(schedule, set);
  return count;
}

static void expect_jobs_around(spci_schedule *schedule, spc_set *set, double eye_x, double x) {
  const spc_irradiance *volume = schedule->volume;
  const uint32_t count = plan_frame(schedule, set, eye_x);
  assert_true(count > 0);
  for (uint32_t i = 0; i < count; i++) {
    const spci_sample_block *block = &volume->blocks[schedule->jobs[i].block];
    expect_between(x - volume->lattice.origin[0], block->low[0] - 5, block->high[0] + 5);
  }
  for (int frame = 0; spci_backlog(schedule) > 0; frame++) {
    assert_true(frame < 10000);
    plan_frame(schedule, set, eye_x);
  }
}

static void the_nearest_and_most_changed_come_first(void **state) {
  (void)state;
  spc_allocation region;
  lay_out(&(solid){{0, 0, 0}, {60, 3, 3}, .albedo = 0}, 1, IN_PLACE, 0, &region);
  spc_irradiance *volume = volume_for(65536);
  assert_int_equal(spc_add_region(volume, region.data, region.size, NULL, NULL), SPC_OK);
  spc_set *set;
  const spc_set_desc desc = spc_default_set_desc();
  assert_int_equal(spc_create_set(&desc, &set, NULL), SPC_OK);
  spci_schedule schedule = {.volume = volume, .steps = 4, .links = 64};
  assert_true(spci_create_schedule(&schedule, &desc.allocator));
  spci_schedule_region(&schedule, volume->regions);
  expect_jobs_around(&schedule, set, 50, 50);
  assert_int_equal(plan_frame(&schedule, set, 50), 0);
  spci_note_change(&schedule, &(spci_change){.centre = {20, 1, 1}, .radius = 1, .amount = 1});
  expect_jobs_around(&schedule, set, 50, 20);
  spci_destroy_schedule(&schedule, &desc.allocator);
  spc_destroy_set(set);
  spc_destroy_irradiance(volume);
  spc_free_allocation(&region);
}

static void a_near_door_is_noticed_before_a_far_crowd(void **state) {
  (void)state;
  enum { CROWD = 200, DOOR = CROWD / 2, NOTED_IN_A_FRAME = 2 };
  spc_proxy *proxy = proxy_of(NULL, 0, IN_PLACE);
  for (int i = 0; i < CROWD; i++) {
    const solid box = {{0, 0, 0}, {1, 2, 0.1F}, .dynamic = true};
    assert_int_equal(boxes_add(proxy, &box, 1, (pose){0, 1, {i == DOOR ? 2 : 50 + i, 0, 0}}, NULL, NULL), SPC_OK);
  }
  assert_int_equal(spc_get_proxy_bytes(proxy, (double[]){0, 0, 0}, &(spc_bytes){0}, NULL), SPC_OK);
  spc_allocation region;
  lay_out(&ROOM, 1, IN_PLACE, 512, &region);
  spc_irradiance *volume = volume_for(512);
  assert_int_equal(spc_add_region(volume, region.data, region.size, NULL, NULL), SPC_OK);
  spc_set *set;
  const spc_set_desc desc = spc_default_set_desc();
  const spc_frame_desc frame = spc_default_frame_desc();
  assert_int_equal(spc_create_set(&desc, &set, NULL), SPC_OK);
  assert_int_equal(spc_begin_frame(set, &frame, NULL), SPC_OK);
  spci_schedule schedule = {.volume = volume, .steps = 4, .links = 64};
  spci_snapshot seen = {.proxy = proxy};
  assert_true(spci_create_schedule(&schedule, &desc.allocator) && spci_create_snapshot(&seen, &desc.allocator));
  const spci_surroundings around = {(float[3]){0}, .max_instances = NOTED_IN_A_FRAME, .set = set};
  assert_true(spci_note_changes(&seen, &around, &schedule));
  assert_true(schedule.blocks[0].needs_links);
  int frames = 1;
  while (spci_note_changes(&seen, &around, &schedule)) frames++;
  assert_int_equal(frames, CROWD / NOTED_IN_A_FRAME);
  assert_int_equal(seen.instances_left, 0);
  spci_destroy_snapshot(&seen, &desc.allocator);
  spci_destroy_schedule(&schedule, &desc.allocator);
  spc_destroy_set(set);
  spc_destroy_irradiance(volume);
  spc_free_allocation(&region);
  spc_destroy_proxy(proxy);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_layout_follows_the_detail), cmocka_unit_test(each_allocation_may_fail),
      cmocka_unit_test(bad_regions_are_refused), cmocka_unit_test(the_nearest_and_most_changed_come_first),
      cmocka_unit_test(a_near_door_is_noticed_before_a_far_crowd)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
