#include "core/slot.h"

#include <string.h>

// Hysteresis that does not shrink near the eye: this many of a wanted probe's radii, up to max_margin metres, are taken
// from its rank. With less, head movements swap probes at a boundary; with more, a room is entered before its probe.
static const double margin_in_radii = 0.25;
static const double max_margin = 1;

// A record has one rotation for both its cubes, so they cross-fade only if theirs are within 5 degrees. This is the
// sine of half that angle. More would show the old cube visibly turned; less would make carried probes pop.
static const double max_fading_rotation = 0.044;

// Fade steps that should add up to 1 may fall short by this much through rounding, which must not cost a frame.
static const float fade_rounding = 1e-5F;

// A relit cube fades in this many times as fast as a drawn one, since the light that it was traced in has faded in
// already. Less makes reflections lag behind diffuse light; more shows each probe's turn as a step.
static const float relit_fade_speed = 2;

// Order in tables

static uint64_t order_key(int32_t priority, uint32_t probe) {
  return (uint64_t)((int64_t)INT32_MAX - priority) << 32 | probe;
}

static spci_order_entry *find_entry(spc_set *set, uint64_t key) {
  spci_order_entry *first = set->order;
  for (uint32_t count = set->slot_count; count > 0; count /= 2) {
    first += (count - count / 2) * (size_t)(first[count / 2].key < key);  // a product, not a branch to mispredict
  }
  return first;
}

static void enter_order(spc_set *set, spci_slot *slot) {
  const uint64_t key = order_key(spci_desc_of(set, slot)->priority, slot->probe);
  spci_order_entry *entry = find_entry(set, key);
  memmove(entry + 1, entry, (size_t)(set->order + set->slot_count++ - entry) * sizeof *entry);
  *entry = (spci_order_entry){key, slot};
}

static void leave_order(spc_set *set, const spci_slot *slot, int32_t priority) {
  spci_order_entry *entry = find_entry(set, order_key(priority, slot->probe));
  memmove(entry, entry + 1, (size_t)(set->order + --set->slot_count - entry) * sizeof *entry);
}

void spci_reorder_slot(spc_set *set, spci_slot *slot, int32_t old_priority) {
  leave_order(set, slot, old_priority);
  enter_order(set, slot);
}

// Neighbours

static void update_neighbour_node(spc_set *set, spci_slot *slot) {
  const spc_probe_desc *desc = spci_desc_of(set, slot);
  const bool traced = spci_has_cube(&slot->shown) && slot->shown.has_distance &&
                      desc->parallax == SPC_PARALLAX_DISTANCE && (slot->wanted || slot->fade > 0);
  const spci_vec capture = spci_add(slot->shape.centre, slot->shown.offset);
  if (slot->node == SPCI_NO_NODE) {
    if (traced) slot->node = spci_add_node(&set->neighbours, slot->probe, desc, &slot->shape, capture);
  } else if (traced) {
    spci_move_node(&set->neighbours, slot->node, desc, capture);
  } else {
    spci_remove_node(&set->neighbours, slot->node);
    slot->node = SPCI_NO_NODE;
  }
}

void spci_refresh_slot(spc_set *set, spci_slot *slot) {
  const spc_probe_desc *desc = spci_desc_of(set, slot);
  slot->shape = spci_rounded_box_of(desc);
  slot->margin = spci_min(margin_in_radii * (spci_bounding_radius(desc) + desc->blend_distance), max_margin);
  slot->fallback = desc->fallback;
  slot->continuous = slot->continuous && desc->update == SPC_UPDATE_ALWAYS;
  update_neighbour_node(set, slot);
}

// Cubes

static bool is_resident(const spci_slot *slot) { return spci_has_cube(&slot->shown) || spci_has_cube(&slot->pending); }

static void release_cube(spci_pool *pool, spci_cube *cube) {
  if (!spci_has_cube(cube)) return;
  pool->cube_states[cube->index] = (spci_cube_state){SPCI_NO_CUBE, false};
  pool->cubes_taken--;
  cube->index = SPCI_NO_CUBE;
}

static void unlist(spci_slot_list *list, const spci_slot *slot) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < list->count; i++) {
    if (list->slots[i] != slot) list->slots[kept++] = list->slots[i];
  }
  list->count = kept;
}

static void end_work(spc_set *set, spci_slot *slot) {
  unlist(slot->pool->desc.baked ? &set->loads : &set->captures, slot);
  slot->pending.index = SPCI_NO_CUBE;
  slot->faces_ingested = slot->faces_planned = slot->steps_done = 0;
}

void spci_end_cross_fade(spci_slot *slot) {
  release_cube(slot->pool, &slot->previous);
  slot->previous_share = 0;
}

static void restart_bounces(spci_slot *slot) {
  slot->restart = false;
  slot->bounce = 0;
  slot->first_capture = !spci_has_cube(&slot->shown);
}

void spci_make_due(spc_set *set, spci_slot *slot) {
  if (slot->pool->desc.baked) spci_cancel_cube(set, slot);  // The host may be fetching the old data.
  slot->restart = spci_has_cube(&slot->pending);
  if (slot->restart) return;
  if (!slot->due) slot->due_since = set->frame;
  slot->due = true;
  restart_bounces(slot);
}

void spci_cancel_cube(spc_set *set, spci_slot *slot) {
  if (!spci_has_cube(&slot->pending)) return;
  if (slot->pending.index != slot->shown.index) release_cube(slot->pool, &slot->pending);
  if (!spci_has_cube(&slot->shown)) slot->pool->resident--;
  end_work(set, slot);
  slot->due = true;
  if (slot->restart) restart_bounces(slot);
}

static bool has_faded_out(const spci_slot *slot) { return !slot->wanted && slot->fade == 0; }

// Successive cubes of a probe that updates always differ little, so its fade can end early.
static bool can_cut_fade(const spci_slot *slot) { return spci_has_cube(&slot->previous) && slot->continuous; }

// `at_most` is an upper bound on the slots that pass the test. It saves the search when there can be none.
static spci_slot *find_slot(spc_set *set, const spci_pool *pool, bool (*test)(const spci_slot *), uint32_t *at_most) {
  for (uint32_t i = 0; *at_most > 0 && i < set->slot_count; i++) {
    if (set->order[i].slot->pool == pool && test(set->order[i].slot)) return set->order[i].slot;
  }
  *at_most = 0;
  return NULL;
}

// A probe with no cube needs one of the pool's max_resident places, which a probe that has faded out gives up.
// Any probe needs a free cube, which cutting a cross-fade short may provide.
static bool make_room(spc_set *set, spci_pool *pool, bool needs_place) {
  if (needs_place && pool->resident == pool->max_resident) {
    spci_slot *faded = find_slot(set, pool, has_faded_out, &pool->faded);
    if (!faded) return false;
    spci_close_slot(set, faded);
  }
  if (pool->cubes_taken < pool->cubes) return true;
  spci_slot *fading = find_slot(set, pool, can_cut_fade, &pool->cuttable_fades);
  if (fading) spci_end_cross_fade(fading);
  return fading != NULL;
}

static uint32_t take_cube(spci_pool *pool) {
  uint32_t cube = 0;
  while (pool->cube_states[cube].taken) cube++;
  pool->cube_states[cube] = (spci_cube_state){SPCI_NO_CUBE, true};
  pool->cubes_taken++;
  return cube;
}

bool spci_begin_cube(spc_set *set, spci_slot *slot) {
  spci_pool *pool = slot->pool;
  const bool needs_place = !is_resident(slot);
  const bool in_place = !needs_place && pool->cubes == pool->max_resident;  // Only a baked pool can have no spare.
  if (spci_has_cube(&slot->previous) && !can_cut_fade(slot)) return false;
  if (!in_place && !make_room(set, pool, needs_place)) return false;
  const spc_probe_desc *desc = spci_desc_of(set, slot);
  slot->pending = (spci_cube){.index = in_place ? slot->shown.index : take_cube(pool),
                              .range = spci_capture_range(desc),
                              .scale = pool->desc.scale,
                              .has_distance = true,
                              .offset = spci_vec_of(desc->capture_offset),
                              .rotation = pool->desc.baked ? set->probes[slot->probe].rotation : SPCI_NO_ROTATION};
  slot->capture_mask = desc->capture_mask;
  slot->ticket = set->last_ticket = set->last_ticket % UINT32_MAX + 1;
  slot->due = false;
  pool->resident += needs_place;
  return true;
}

static void begin_cross_fade(spci_slot *slot, float fade) {
  spci_end_cross_fade(slot);
  if (slot->shown.index == slot->pending.index) return;
  slot->previous = slot->shown;
  slot->previous_share = 1 - fade;
  const spci_quat between = spci_compose(slot->shown.rotation, spci_inverse(slot->pending.rotation));
  if (fade >= 1 || spci_length(between.v) > max_fading_rotation) spci_end_cross_fade(slot);
}

void spci_show_cube(spc_set *set, spci_slot *slot, float fade) {
  if (spci_has_cube(&slot->shown)) {
    begin_cross_fade(slot, fade);
  } else {
    slot->fade = fade;
  }
  slot->shown = slot->pending;
  set->probes[slot->probe].requested = true;
  set->probes[slot->probe].rotation = slot->shown.rotation;
  slot->pool->cube_states[slot->shown.index].source = slot->shown.index;
  end_work(set, slot);
  update_neighbour_node(set, slot);
}

static void release_cubes(spc_set *set, spci_slot *slot) {
  spci_cancel_cube(set, slot);
  spci_end_cross_fade(slot);
  slot->pool->resident -= is_resident(slot);
  release_cube(slot->pool, &slot->shown);
  slot->fade = 0;
  slot->continuous = false;
  if (slot->node != SPCI_NO_NODE) update_neighbour_node(set, slot);
}

void spci_drop_cubes(spc_set *set, spci_slot *slot) {
  if (!slot->wanted) {
    spci_close_slot(set, slot);
    return;
  }
  release_cubes(set, slot);
  slot->wanted_since = set->frame;
  spci_make_due(set, slot);
}

// Opening and closing

static spci_slot *open_slot(spc_set *set, uint32_t probe) {
  spci_pool *pool = &set->pools[set->probes[probe].desc.pool];
  spci_slot *slot = set->probes[probe].slot = pool->free_slots;
  pool->free_slots = slot->next_free;
  *slot = (spci_slot){.probe = probe, .pool = pool, .node = SPCI_NO_NODE, .due = true, .first_capture = true};
  slot->shown.index = slot->previous.index = slot->pending.index = SPCI_NO_CUBE;
  enter_order(set, slot);
  return slot;
}

void spci_want(spc_set *set, uint32_t probe) {
  spci_slot *slot = set->probes[probe].slot ? set->probes[probe].slot : open_slot(set, probe);
  slot->wanted = true;
  slot->wanted_since = slot->due_since = set->frame;
  spci_refresh_slot(set, slot);
}

void spci_close_slot(spc_set *set, spci_slot *slot) {
  release_cubes(set, slot);
  leave_order(set, slot, spci_desc_of(set, slot)->priority);
  set->probes[slot->probe].slot = NULL;
  slot->next_free = slot->pool->free_slots;
  slot->pool->free_slots = slot;
}

void spci_stop_wanting(spc_set *set, spci_slot *slot) {
  slot->wanted = false;
  spci_cancel_cube(set, slot);
  if (!spci_has_cube(&slot->shown)) {
    spci_close_slot(set, slot);
  } else if (set->desc.fade_seconds == 0 || slot->fade == 0) {
    slot->fade = 0;
    update_neighbour_node(set, slot);
  }
}

// Fades

static float toward(float value, float goal, float step) {
  if (step > 0 && fabsf(goal - value) <= step + fade_rounding) return goal;
  return goal > value ? value + step : value - step;
}

static void advance_fade(spc_set *set, spci_slot *slot) {
  slot->fade = toward(slot->fade, slot->wanted ? 1 : 0, set->fade_step);
  if (spci_has_cube(&slot->previous)) {
    const float speed = slot->traced_since ? relit_fade_speed : 1;
    slot->previous_share = toward(slot->previous_share, 0, speed * set->fade_step);
    if (slot->previous_share == 0) spci_end_cross_fade(slot);
    slot->pool->cuttable_fades += can_cut_fade(slot);
  }
  if (!has_faded_out(slot)) return;
  slot->pool->faded++;
  if (slot->node != SPCI_NO_NODE) update_neighbour_node(set, slot);
}

void spci_advance_fades(spc_set *set) {
  for (uint32_t pool = 0; pool < set->pool_count; pool++) set->pools[pool].faded = set->pools[pool].cuttable_fades = 0;
  for (uint32_t i = 0; i < set->slot_count; i++) {
    if (spci_has_cube(&set->order[i].slot->shown)) advance_fade(set, set->order[i].slot);
  }
}
