// Wrong arguments, older and newer hosts, and a heap that fails.
#include <math.h>
#include <stdlib.h>

#include "core/blank_bake.h"
#include "core/host.h"

// Spoils one field of a fresh `desc`; the error must name it.
#define assert_names(fresh, field, value, call)       \
  do {                                                \
    desc = (fresh);                                   \
    desc.field = (value);                             \
    assert_refused(call, SPC_ERROR_ARGUMENT, #field); \
  } while (0)

#define assert_set(field, value) assert_names(spc_default_set_desc(), field, value, spc_create_set(&desc, &set, &error))
#define assert_pool(field, value) \
  assert_names(spc_default_pool_desc(), field, value, spc_add_pool(h->set, &desc, NULL, &error))
#define assert_probe(field, value) \
  assert_names(room_at(0, 0, 0), field, value, spc_add_probe(h->set, &desc, NULL, &error))
#define assert_frame(field, value) \
  assert_names(spc_default_frame_desc(), field, value, spc_begin_frame(h->set, &desc, &error))
#define assert_view(field, value) \
  assert_names(spc_default_view_desc(), field, value, spc_write_table(h->set, &desc, h->records, 1000, NULL, &error))

static void a_set_names_its_bad_setting(void **state) {
  (void)state;
  spc_set *set;
  spc_set_desc desc;
  assert_set(size, 0);
  assert_set(max_probes, 0);
  assert_set(max_probes, (1 << 20) + 1);
  assert_set(bounces, 0);
  assert_set(fade_seconds, NAN);
  assert_refused(spc_create_set(NULL, &set, &error), SPC_ERROR_ARGUMENT, "spc_set_desc");
  assert_null(set);
}

static void a_pool_names_its_bad_setting(void **state) {
  (void)state;
  host *h = host_open(1, 0);
  spc_pool_desc desc;
  assert_pool(format, SPC_FORMAT_BC6H);
  assert_pool(format, SPC_FORMAT_R16);
  assert_pool(face_size, 100);
  assert_pool(face_size, 2048);
  assert_pool(mips, 1);
  assert_pool(mips, 9);
  assert_pool(distance_size, 16);
  assert_pool(max_resident, 0);
  assert_pool(spares, 0);
  assert_pool(max_bytes, 3 << 20);
  assert_pool(scale, 0);
  for (int i = 0; i < SPC_MAX_POOLS; i++) host_pool(h, i > 0, 1, 1);
  desc = spc_default_pool_desc();
  assert_refused(spc_add_pool(h->set, &desc, NULL, &error), SPC_ERROR_FULL, "pools");
  assert_refused(spc_resize_pool(h->set, 0, 48, 0, 0, &error), SPC_ERROR_ARGUMENT, "face_size");
  assert_refused(spc_resize_pool(h->set, 1, 64, 0, 0, &error), SPC_ERROR_ARGUMENT, "baked");
}

static void a_probe_names_its_bad_setting(void **state) {
  (void)state;
  host *h = host_open(1, 0);
  host_pool(h, false, 1, 1);
  spc_probe_desc desc;
  assert_probe(shape, 2);
  assert_probe(position[1], NAN);
  assert_probe(capture_offset[2], INFINITY);
  assert_probe(box_size[1], -3);
  assert_probe(blend_distance, -1);
  assert_probe(intensity, NAN);
  assert_probe(range, -1);
  assert_probe(parallax, 3);
  assert_probe(update, 4);
  assert_probe(pool, 1);
  const spc_probe_id id = host_add(h, room_at(0, 0, 0));
  assert_refused(spc_carry_probe(h->set, id, desc.position, (double[4]){0}, &error), SPC_ERROR_ARGUMENT, "rotation");
  assert_refused(spc_remove_probe(h->set, (spc_probe_id){0, 0}, &error), SPC_ERROR_STALE, "id");
  for (int i = 1; i < 10000; i++) host_add(h, room_at(0, 0, 0));
  desc.pool = 0;
  assert_refused(spc_add_probe(h->set, &desc, NULL, &error), SPC_ERROR_FULL, "max_probes");
}

static void a_frame_names_its_bad_setting(void **state) {
  (void)state;
  host *h = host_open(1, 0);
  spc_frame_desc desc;
  assert_frame(seconds, -1);
  assert_frame(eye_count, 0);
  assert_frame(eye_count, SPC_MAX_EYES + 1);
  assert_frame(eyes[0][2], NAN);
}

static void a_view_names_its_bad_setting(void **state) {
  (void)state;
  host *h = host_open(1, 0);
  spc_view_desc desc;
  assert_view(max_blend, 5);
  assert_view(parallax, 3);
  assert_view(origin[0], NAN);
  assert_view(face, &(spc_face){.index = 6});
}

// The host's struct is on the heap at its own size, so the address sanitizer sees any overrun.
static void an_older_host_gets_defaults_and_a_newer_one_is_told(void **state) {
  (void)state;
  host *h = host_open(1, 0);
  host_pool(h, false, 1, 1);
  const size_t size = offsetof(spc_probe_desc, range);
  void *older = malloc(size);
  spc_init_probe_desc(older, size);
  spc_probe_id id;
  assert_ok(spc_add_probe(h->set, older, &id, NULL));
  assert_ok(spc_get_probe(h->set, id, older, NULL));
  assert_int_equal(*(uint32_t *)older, size);
  assert_true(host_get(h, id).enabled && host_get(h, id).receive_mask == UINT32_MAX);
  free(older);

  spc_probe_desc newer[2];
  spc_init_probe_desc(newer, sizeof newer);
  assert_refused(spc_add_probe(h->set, newer, NULL, &error), SPC_ERROR_VERSION, "newer");
}

typedef struct ledger {
  uint32_t calls, failing, live;
} ledger;

static void *allocate(void *user, size_t bytes) {
  ledger *book = user;
  if (++book->calls == book->failing) return NULL;
  book->live++;
  return memset(malloc(bytes), 0xa5, bytes);
}

static void release(void *user, void *memory) {
  ((ledger *)user)->live--;
  free(memory);
}

static void each_allocation_may_fail_and_frames_make_none(void **state) {
  (void)state;
  for (uint32_t failing = 1; failing <= 4; failing++) {
    ledger book = {.failing = failing};
    host *h = host_open(1, 0);
    spc_destroy_set(h->set);
    spc_set_desc desc = spc_default_set_desc();
    desc.allocator = (spc_allocator){allocate, release, &book};
    const spc_baked baked = blank_bake(SPC_FORMAT_RGBA16F);
    const spc_pool_desc pools[] = {spc_default_pool_desc(), spc_baked_pool_desc(&baked)};
    if (failing == 1) assert_refused(spc_create_set(&desc, &h->set, &error), SPC_ERROR_HOST_MEMORY, "memory");
    assert_ok(spc_create_set(&desc, &h->set, NULL));
    for (uint32_t i = 0; i < 2; i++) {
      if (failing == 2 + i)
        assert_refused(spc_add_pool(h->set, &pools[i], NULL, &error), SPC_ERROR_HOST_MEMORY, "memory");
      assert_ok(spc_add_pool(h->set, &pools[i], NULL, NULL));
    }
    const uint32_t calls = book.calls;
    for (uint32_t i = 0; i < 6; i++) {
      spc_probe_desc probe = room_at(i, 0, 0);
      probe.pool = i % 2;
      host_add(h, probe);
    }
    host_settle(h);
    assert_true(h->header.count == 6 && book.calls == calls && calls == 3 + (failing < 4));
    host_close(NULL);
    assert_int_equal(book.live, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_set_names_its_bad_setting),
      cmocka_unit_test(a_pool_names_its_bad_setting),
      cmocka_unit_test(a_probe_names_its_bad_setting),
      cmocka_unit_test(a_frame_names_its_bad_setting),
      cmocka_unit_test(a_view_names_its_bad_setting),
      cmocka_unit_test(an_older_host_gets_defaults_and_a_newer_one_is_told),
      cmocka_unit_test(each_allocation_may_fail_and_frames_make_none),
  };
  return cmocka_run_group_tests(tests, NULL, host_close);
}
