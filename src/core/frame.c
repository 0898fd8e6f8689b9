// The scheduler's entry point, spc_begin_frame, and whether probes are ready. docs/scheduling.md describes a frame.
#include "core/capture.h"
#include "core/descriptor.h"
#include "core/error.h"
#include "core/load.h"
#include "core/probe_desc.h"
#include "core/residency.h"
#include "core/slot.h"

void spc_init_frame_desc(spc_frame_desc *desc, size_t size) {
  static const spc_frame_desc defaults = {.size = sizeof defaults,
                                          .seconds = 1.0F / 60,
                                          .eye_count = 1,
                                          .max_faces = 1,
                                          .max_update_steps = 1,
                                          .max_loads = 4,
                                          .max_rays = 200000};
  spci_fill_desc(desc, size, &defaults);
}

static spc_result check_frame(const spc_frame_desc *frame, spc_error *error) {
  SPCI_REQUIRE(frame->seconds >= 0, "seconds is %g; it must not be negative", frame->seconds);
  SPCI_REQUIRE(frame->eye_count >= 1 && frame->eye_count <= SPC_MAX_EYES, "eye_count is %u; it must be from 1 to %d",
               frame->eye_count, SPC_MAX_EYES);
  for (uint32_t i = 0; i < frame->eye_count; i++) {
    char name[] = "eyes[0]";
    name[5] = (char)('0' + i);
    SPCI_TRY(spci_check_point(name, frame->eyes[i], error));
  }
  return SPC_OK;
}

spc_result spc_begin_frame(spc_set *set, const spc_frame_desc *frame, spc_error *error) {
  SPCI_REQUIRE(set, "set is null");
  spc_frame_desc ours = spc_default_frame_desc();
  SPCI_TRY(spci_read_desc(&ours, frame, "spc_frame_desc", error));
  SPCI_TRY(check_frame(&ours, error));
  set->frame++;
  set->update_steps_left = ours.max_update_steps;
  set->rays_left = ours.max_rays;
  set->fade_step = ours.seconds >= set->desc.fade_seconds ? 1 : ours.seconds / set->desc.fade_seconds;

  spci_move_eyes(set, &ours);
  for (uint32_t pool = 0; pool < set->pool_count; pool++) spci_choose_wanted(set, &set->pools[pool]);
  spci_advance_fades(set);
  spci_plan_captures(set, ours.max_faces);
  spci_plan_loads(set, (uint64_t)ours.max_loads + ours.look_ahead);
  spci_reconnect_moved_nodes(&set->neighbours);
  spci_refill_neighbours(&set->neighbours);
  return SPC_OK;
}

static bool is_ready(const spc_set *set, const spci_slot *slot) {
  if (!slot || !slot->wanted || slot->fade < 1) return false;
  return (!slot->due && !spci_has_cube(&slot->pending) && !spci_has_cube(&slot->previous)) ||
         spci_is_continuous(set, slot);
}

bool spc_probe_ready(const spc_set *set, spc_probe_id id) {
  return spci_check_id(set, id, NULL) == SPC_OK && is_ready(set, set->probes[id.index].slot);
}

uint32_t spc_stale_probes(const spc_set *set) {
  uint32_t stale = 0;
  for (uint32_t i = 0; set && i < set->slot_count; i++) {
    stale += set->order[i].slot->wanted && !is_ready(set, set->order[i].slot);
  }
  return stale;
}
