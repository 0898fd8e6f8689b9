// A host with no GPU. It notes what each cube would hold, and fails the test if a table shows a cube
// that is not whole or is another probe's, or if a frame passes its budget.
#ifndef TESTS_CORE_HOST_H
#define TESTS_CORE_HOST_H

#include <setjmp.h>
#include <specula/specula.h>
#include <stdarg.h>
#include <string.h>

// After the headers that it needs.
#include <cmocka.h>

#define HOST_CUBES 2048
#define HOST_FACES 256

#define assert_ok(call) assert_int_equal(call, SPC_OK)

/// The call, which is given `&error`, must fail so, with `words` in its message.
#define assert_refused(call, result, words)                                             \
  do {                                                                                  \
    spc_error error = {{0}};                                                            \
    assert_int_equal(call, result);                                                     \
    if (!strstr(error.text, words)) fail_msg("\"%s\" lacks \"%s\"", error.text, words); \
  } while (0)

typedef struct host_cube {
  uint32_t tag;
  uint32_t ticket;
  uint32_t faces;
  uint32_t steps;
} host_cube;

typedef struct host {
  spc_set *set;
  spc_frame_desc frame;
  bool traces;  ///< its faces are relit, and not drawn
  uint32_t last_tag;
  uint32_t generations[SPC_MAX_POOLS];
  host_cube cubes[SPC_MAX_POOLS][HOST_CUBES];
  uint32_t batches[SPC_MAX_POOLS];  ///< the cube that the filter is part way through

  // The last frame's work
  spc_face faces[HOST_FACES];
  uint32_t face_count, load_count, job_count, finished;

  // The last table
  spc_table_header header;
  spc_record records[SPC_MAX_RECORDS];
} host;

/// A set with no pools, seen from the origin. It lasts until the next call, or host_close.
host *host_open(uint32_t bounces, float fade_seconds);

/// A cmocka teardown.
int host_close(void **state);

/// Adds a pool of 32-pixel cubes.
void host_pool(host *h, bool baked, uint32_t max_resident, uint32_t spares);

/// A 4 m box with no blend distance.
spc_probe_desc room_at(double x, double y, double z);

/// Gives the probe the next tag, from 1, as its `user` and its `receive_mask`.
spc_probe_id host_add(host *h, spc_probe_desc desc);
spc_probe_desc host_get(const host *h, spc_probe_id id);

void host_budget(host *h, uint32_t faces, uint32_t steps);
void host_look_from(host *h, double x, double y, double z);

/// Begins a frame and lists its faces, but draws none.
void host_begin(host *h);

/// Does the work of the frame begun, and writes a camera's table.
void host_finish(host *h);

void host_frame(host *h);

/// Runs frames until no probe is stale, and returns the faces that were drawn.
uint32_t host_settle(host *h);

/// Writes and checks a face's table, or with null a camera's, relative to the eye.
void host_table(host *h, const spc_face *face);

/// A probe's record in the last table, or null.
const spc_record *host_record(const host *h, uint32_t tag);

/// The tag of a record's neighbour, or 0.
uint32_t host_neighbour(const host *h, const spc_record *record, uint32_t place);

/// Seeded, and uniform from 0 up to `limit`.
double random_below(uint64_t *seed, double limit);

#endif
