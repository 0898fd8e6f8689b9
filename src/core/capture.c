#include "core/capture.h"

#include <string.h>

#include "core/error.h"
#include "core/slot.h"

// Urgency is the frames waited times a weight. The weight is bounded, so the farthest probe always gets its turn.
// Larger weights refresh near and new probes sooner, and make the others wait longer by the same factor.
static const double near_weight = 7;     // added to 1 for a probe at the eye
static const double half_weight_at = 8;  // metres at which half of that is added
static const double no_cube_weight = 8;  // a further factor for a probe with nothing to show

// Planning

static double urgency(const spc_set *set, const spci_slot *slot) {
  const double weight = 1 + near_weight / (1 + slot->distance / half_weight_at);
  return (double)(set->frame - slot->due_since + 1) * weight * (spci_has_cube(&slot->shown) ? 1 : no_cube_weight);
}

static bool is_live(const spci_slot *slot) { return slot->wanted && !slot->pool->desc.baked; }
static bool has_all_bounces(const spc_set *set, const spci_slot *slot) { return slot->bounce == set->desc.bounces; }

bool spci_is_continuous(const spc_set *set, const spci_slot *slot) {
  return slot->continuous || (is_live(slot) && has_all_bounces(set, slot) && slot->fade == 1 &&
                              !spci_has_cube(&slot->previous) && spci_desc_of(set, slot)->update == SPC_UPDATE_ALWAYS);
}

// A probe that updates always repeats its last bounce, since each capture is lit by the one before.
static void repeat_if_continuous(const spc_set *set, spci_slot *slot) {
  if (!has_all_bounces(set, slot) || !spci_is_continuous(set, slot)) return;
  slot->continuous = slot->due = true;
  slot->due_since = set->frame;
  slot->bounce--;
}

// `since[b]` takes the earliest frame in which a probe became wanted that is in its first capture and has not yet
// finished bounce b - 1.
static void find_unfinished_bounces(spc_set *set, uint64_t since[SPCI_MAX_BOUNCES]) {
  const uint32_t bounces = set->desc.bounces;
  for (uint32_t bounce = 0; bounce < bounces; bounce++) since[bounce] = UINT64_MAX;
  for (uint32_t i = 0; i < set->slot_count; i++) {
    const spci_slot *slot = set->order[i].slot;
    if (!slot->first_capture || !is_live(slot)) continue;
    for (uint32_t bounce = slot->bounce + 1; bounce < bounces; bounce++) {
      if (slot->wanted_since < since[bounce]) since[bounce] = slot->wanted_since;
    }
  }
}

// Fills the heap with the captures that may begin. A new probe starts bounce b only when the other new probes have
// finished bounce b - 1, whose light it needs. It does not wait for probes that became wanted after its own last
// bounce, or a moving eye would starve it.
static void rank_due_captures(spc_set *set) {
  uint64_t unfinished_since[SPCI_MAX_BOUNCES] = {0};
  find_unfinished_bounces(set, unfinished_since);
  set->heap.count = 0;
  for (uint32_t i = 0; i < set->slot_count; i++) {
    spci_slot *slot = set->order[i].slot;
    if (!is_live(slot)) continue;
    repeat_if_continuous(set, slot);
    if (!slot->due || (slot->first_capture && unfinished_since[slot->bounce] <= slot->due_since)) continue;
    if (spci_waits_for_place(slot)) continue;
    spci_heap_append(&set->heap, urgency(set, slot), slot->probe);
  }
}

// Returns the budget that is left.
static uint32_t plan_faces(spci_slot *slot, uint32_t budget) {
  slot->faces_planned = 0;
  for (uint32_t face = 0; face < 6 && budget > 0; face++) {
    if (slot->faces_ingested & 1U << face) continue;
    slot->faces_planned |= 1U << face;
    budget--;
  }
  return budget;
}

void spci_plan_captures(spc_set *set, uint32_t max_faces) {
  uint32_t budget = max_faces;
  for (uint32_t i = 0; i < set->captures.count; i++) budget = plan_faces(set->captures.slots[i], budget);
  rank_due_captures(set);
  if (budget > 0) spci_heap_order(&set->heap);
  while (budget > 0 && set->heap.count > 0) {
    spci_slot *slot = set->probes[spci_heap_pop(&set->heap)].slot;
    if (!spci_begin_cube(set, slot)) continue;
    set->captures.slots[set->captures.count++] = slot;
    budget = plan_faces(slot, budget);
  }
}

// Faces

static spc_face describe_face(const spc_set *set, const spci_slot *slot, uint32_t index) {
  static const float forwards[6][3] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  static const float ups[6][3] = {{0, 1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {0, 1, 0}, {0, 1, 0}};
  spc_face face = {.probe = spci_id_of(set, slot),
                   .user = spci_desc_of(set, slot)->user,
                   .range = slot->pending.range,
                   .index = index,
                   .face_size = slot->pool->desc.face_size,
                   .bounce = slot->bounce,
                   .capture_mask = slot->capture_mask,
                   .ticket = slot->ticket};
  spci_store(face.position, spci_add(slot->shape.centre, slot->pending.offset));
  memcpy(face.forward, forwards[index], sizeof face.forward);
  memcpy(face.up, ups[index], sizeof face.up);
  return face;
}

uint32_t spc_due_faces(const spc_set *set, spc_face *faces, uint32_t capacity) {
  uint32_t count = 0;
  for (uint32_t i = 0; set && faces && i < set->captures.count; i++) {
    const spci_slot *slot = set->captures.slots[i];
    for (uint32_t face = 0; face < 6 && count < capacity; face++) {
      if (slot->faces_planned & ~slot->faces_ingested & 1U << face) faces[count++] = describe_face(set, slot, face);
    }
  }
  return count;
}

spc_result spci_check_face(const spc_set *set, const spc_face *face, spc_error *error) {
  SPCI_REQUIRE(face, "face is null");
  SPCI_REQUIRE(face->index < 6, "face.index is %u; pass a face from spc_due_faces", face->index);
  SPCI_TRY(spci_check_id(set, face->probe, error));
  const spci_slot *found = set->probes[face->probe.index].slot;
  if (found && is_live(found) && spci_has_cube(&found->pending) && found->ticket == face->ticket) return SPC_OK;
  return spci_fail(error, SPC_ERROR_STALE, "face %u of probe %u belongs to a capture that is over", face->index,
                   face->probe.index);
}

static uint32_t pool_index(const spc_set *set, const spci_slot *slot) { return (uint32_t)(slot->pool - set->pools); }

spc_result spci_find_face_destination(const spc_set *set, const spc_face *face, spci_face_destination *destination,
                                      spc_error *error) {
  SPCI_TRY(spci_check_face(set, face, error));
  const spci_slot *slot = set->probes[face->probe.index].slot;
  if (slot->faces_ingested & 1U << face->index) {
    return spci_fail(error, SPC_ERROR_STALE, "face %u of probe %u is in already", face->index, face->probe.index);
  }
  *destination = (spci_face_destination){pool_index(set, slot), slot->pending.index, slot->shown.index,
                                         slot->pending.range, slot->pending.scale};
  return SPC_OK;
}

void spci_face_done(spc_set *set, const spc_face *face) {
  spci_slot *slot = set->probes[face->probe.index].slot;
  slot->faces_ingested |= 1U << face->index;
  slot->traced_since = 0;
}

void spci_face_traced(spc_set *set, const spc_face *face) {
  spci_slot *slot = set->probes[face->probe.index].slot;
  if (!slot->faces_ingested) slot->traced_since = set->frame;
  slot->faces_ingested |= 1U << face->index;
  slot->bounce = set->desc.bounces - 1;
}

void spci_light_changed(spc_set *set, uint64_t frame, bool drawn_too) {
  for (uint32_t i = 0; i < set->slot_count; i++) {
    spci_slot *slot = set->order[i].slot;
    const bool has_light = spci_has_cube(&slot->pending) ? slot->faces_ingested : spci_has_cube(&slot->shown);
    if (slot->pool->desc.baked || !has_light) continue;
    if (slot->traced_since ? slot->traced_since < frame : drawn_too) spci_make_due(set, slot);
  }
}

// Update steps

// The capture whose steps have begun, or else the oldest that has all its faces.
static const spci_slot *next_to_finish(const spc_set *set) {
  const spci_slot *oldest = NULL;
  for (uint32_t i = 0; i < set->captures.count; i++) {
    const spci_slot *slot = set->captures.slots[i];
    if (slot->steps_done > 0) return slot;
    if (!oldest && slot->faces_ingested == SPCI_ALL_FACES) oldest = slot;
  }
  return oldest;
}

// Cubes share a batch only if it ends in this frame, so a smaller budget later is never exceeded.
bool spci_next_job(const spc_set *set, spci_job *job) {
  const spci_slot *first = next_to_finish(set);
  if (!first || set->update_steps_left == 0) return false;
  const uint32_t steps = SPC_UPDATE_STEPS - first->steps_done;
  *job = (spci_job){.pool = pool_index(set, first),
                    .count = 1,
                    .cubes = {first->pending.index},
                    .first_step = first->steps_done,
                    .step_count = steps < set->update_steps_left ? steps : set->update_steps_left};
  for (uint32_t i = 0; first->steps_done == 0 && i < set->captures.count; i++) {
    const spci_slot *slot = set->captures.slots[i];
    if (job->count == SPCI_MAX_BATCH || job->count + 1 > set->update_steps_left / SPC_UPDATE_STEPS) break;
    if (slot == first || slot->pool != first->pool || slot->faces_ingested != SPCI_ALL_FACES) continue;
    job->cubes[job->count++] = slot->pending.index;
  }
  return true;
}

static void finish_bounce(spc_set *set, spci_slot *slot) {
  spci_show_cube(set, slot, set->fade_step);
  slot->bounce++;
  slot->due = !has_all_bounces(set, slot);
  slot->due_since = set->frame;
  slot->first_capture = slot->first_capture && slot->due;
  if (slot->restart) spci_make_due(set, slot);
}

static spci_slot *capture_of(const spc_set *set, uint32_t pool, uint32_t cube) {
  spci_slot *const *slot = set->captures.slots;
  while (pool_index(set, *slot) != pool || (*slot)->pending.index != cube) slot++;
  return *slot;
}

void spci_job_done(spc_set *set, const spci_job *job) {
  set->update_steps_left -= job->count * job->step_count;
  for (uint32_t i = 0; i < job->count; i++) {
    spci_slot *slot = capture_of(set, job->pool, job->cubes[i]);
    slot->steps_done += job->step_count;
    if (slot->steps_done == SPC_UPDATE_STEPS) finish_bounce(set, slot);
  }
}
