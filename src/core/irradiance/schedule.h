// Which samples of an irradiance volume are filled in a frame. A backend records what it plans.
//
// A sample's light is its direct light, which comes from the sky, emitters and surfaces under punctual lights, plus
// what bounces from other samples' surfaces along its kept hits. Direct light is found in a cycle of steps. Bounces
// are found in sweeps over all the samples, which trace no rays.
#ifndef SPECULA_CORE_IRRADIANCE_SCHEDULE_H
#define SPECULA_CORE_IRRADIANCE_SCHEDULE_H

#include "core/heap.h"
#include "core/irradiance/fill_layout.h"
#include "core/irradiance/irradiance.h"

typedef struct spci_block_state {
  bool has_planes, has_direct;
  bool needs_planes, needs_links;  ///< at the start of its next cycle
  uint32_t steps_done;             ///< of its cycle
  uint32_t frames_waited;
  float change;   ///< about the share of its light that has changed since its cycle began
  float urgency;  ///< how far its direct light moves towards each result of this cycle before the last
} spci_block_state;

/// Set the first three fields, and then call spci_create_schedule.
typedef struct spci_schedule {
  const spc_irradiance *volume;
  uint32_t steps;  ///< in a cycle
  uint32_t links;  ///< for each sample

  spci_block_state *blocks;
  spci_heap_item *ranks;
  fill_job *jobs;
  uint32_t sweep;         ///< the number of the one under way
  uint32_t sweep_block;   ///< where it has got to
  uint32_t forced_until;  ///< sweeps up to this one follow new direct light, so they run even if the last was idle
  uint32_t sweeps_left;
  bool has_changed;   ///< so a filled region that is added now is out of date
  bool light_jumped;  ///< a light or the sky has changed by much at once, since jobs were last planned
} spci_schedule;

bool spci_create_schedule(spci_schedule *schedule, const spc_allocator *allocator);
void spci_destroy_schedule(spci_schedule *schedule, const spc_allocator *allocator);

/// Starts the blocks of a region that has just been uploaded.
void spci_schedule_region(spci_schedule *schedule, const spci_region_slot *region);

/// Something that changes the light around it.
typedef struct spci_change {
  double centre[3];
  double radius;  ///< metres; its effect falls off with the square of the distance. Infinite for the sky
  float amount;   ///< from 0 to 1
  bool geometry;  ///< rays now land elsewhere
} spci_change;

void spci_note_change(spci_schedule *schedule, const spci_change *change);

/// Samples have come or gone, so kept hits must find theirs again.
void spci_note_new_index(spci_schedule *schedule);

/// Writes the frame's `jobs`, the nearest and most changed, and returns how many. They count as done, and take
/// from the set's budget. `step_rays` is what one step takes for one sample, shadow rays included.
uint32_t spci_plan_jobs(spci_schedule *schedule, spc_set *set, uint32_t step_rays);

/// A run of whole sweeps, or a part of one.
typedef struct spci_sweeps {
  uint32_t first_block, block_count;
  uint32_t first, count;  ///< their numbers; the count may be 0
  float fade;             ///< how far the light that shaders read then moves towards the result
} spci_sweeps;

/// Call it after spci_plan_jobs. They count as done.
spci_sweeps spci_plan_sweeps(spci_schedule *schedule, spc_set *set);

/// As spc_vk_irradiance_backlog.
float spci_backlog(const spci_schedule *schedule);

#endif
