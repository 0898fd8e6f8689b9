// What a GPU back end needs from the set. The set decides which cube holds what; the back end moves
// the texels. Each piece of work is a query that changes nothing, then a call that says it is recorded.
#ifndef SPECULA_CORE_BACKEND_H
#define SPECULA_CORE_BACKEND_H

#include <specula/specula.h>

#define SPCI_NO_CUBE UINT32_MAX
#define SPCI_MAX_BATCH 16

/// A set's cubes are in one back end. These say whether it has one.
bool spci_has_backend(const spc_set *set);
void spci_set_has_backend(spc_set *set, bool has);

// Pools. spc_get_pool gives the formats and sizes of a pool's parts, and its number of cubes.

uint32_t spci_pool_count(const spc_set *set);
bool spci_pool_is_baked(const spc_set *set, uint32_t pool);

/// Never 0, and changes whenever the pool's sizes or number of cubes do. That happens at once, in
/// the host's call, so the back end's images are out of date until it has rebuilt them.
uint32_t spci_pool_generation(const spc_set *set, uint32_t pool);

/// Whether two pools' parts have the same formats and sizes.
bool spci_same_parts(const spc_cube a[SPC_PART_COUNT], const spc_cube b[SPC_PART_COUNT]);

/// Holds every pool, present and future, to the cubes that one array can have on the device.
void spci_limit_cubes(spc_set *set, uint32_t max_cubes);

/// Which cube of the images last built must be resampled into `cube` of the new ones, or SPCI_NO_CUBE.
uint32_t spci_resample_source(const spc_set *set, uint32_t pool, uint32_t cube);

/// The pool's images now have its present sizes. Unless the resampled cubes were given their distance
/// and bounds too, their probes fall back to box or sphere projection until captured again.
void spci_pool_rebuilt(spc_set *set, uint32_t pool, bool kept_distance);

/// The back end's images are gone, so every probe must be captured or loaded again.
void spci_forget_cubes(spc_set *set);

// Capture

typedef struct spci_face_destination {
  uint32_t pool;
  uint32_t cube;   ///< a spare that no table shows
  uint32_t shown;  ///< the cube that it will replace, or SPCI_NO_CUBE
  float range;     ///< metres at distance code 65535
  float scale;     ///< radiance is stored divided by this
} spci_face_destination;

/// Finds where a face goes. SPC_ERROR_STALE if its capture is over or it has been ingested already.
spc_result spci_find_face_destination(const spc_set *set, const spc_face *face, spci_face_destination *destination,
                                      spc_error *error);
void spci_face_done(spc_set *set, const spc_face *face);

/// The same for a face that was traced in the light of all the bounces, so that its capture needs no more.
void spci_face_traced(spc_set *set, const spc_face *face);

/// Makes due the live probes whose faces were traced before `frame`, and with `drawn_too` those that the host drew.
void spci_light_changed(spc_set *set, uint64_t frame, bool drawn_too);

/// Update steps on cubes whose six faces are ingested. Step 0 makes the distance bounds, and step 1 + i is the
/// filter's step i. A pool has one batch in progress, whose steps come in order, but a batch may be
/// abandoned: the pool's next job then starts at step 0. A job of several cubes has all the steps.
typedef struct spci_job {
  uint32_t pool;
  uint32_t count;
  uint32_t cubes[SPCI_MAX_BATCH];
  uint32_t first_step;
  uint32_t step_count;
} spci_job;

/// False once the frame's budget is spent or nothing waits. Take a job, record it, mark it, repeat.
bool spci_next_job(const spc_set *set, spci_job *job);

/// After the last step, tables show the cubes.
void spci_job_done(spc_set *set, const spci_job *job);

// Loading and reading back

/// Checks that the load is current and that `baked` fits its pool, and copies `baked` to `checked`
/// at this library's size. The texels go to load->cube of load->pool.
spc_result spci_check_load(const spc_set *set, const spc_load *load, const spc_baked *baked, spc_baked *checked,
                           spc_error *error);

/// `has_distance` says that the cube now has both distance and bounds, copied or made.
void spci_load_done(spc_set *set, const spc_load *load, const spc_baked *checked, bool has_distance);

/// Finds the cube that a probe shows, and describes it in `baked`, at this library's size and with
/// null levels. A part that the cube lacks has no mips. SPC_ERROR_NOT_READY if it shows none.
spc_result spci_shown_cube(const spc_set *set, spc_probe_id id, uint32_t *pool, uint32_t *cube, spc_baked *baked,
                           spc_error *error);

#endif
