// No probe comes nearer by more than the eyes travel. So each probe that is not wanted remembers how
// far it was, and is measured again only once the eyes could have brought it within the farthest
// wanted probe. A frame then costs one comparison a probe, whatever the number of eyes, and the
// choice is still exact: after a teleport every probe is measured in that same frame.
#include "core/residency.h"

#include "core/slot.h"

static const double incumbent_share = 0.85;  // of its distance that a wanted probe competes with
static const double centre_share = 1e-3;     // of the distance to its centre, to order shapes that hold the eye
static const double fallback_lead = 1e18;    // beyond any distance
static const double max_travel = 1e9;        // past this, sums with it would lose micrometres

// Probes often lie in rows. Visiting them in a scattered order finds near ones early, and those
// spare the rest a place in the heap.
enum { RUN = 32, STRIDE = 7919 };

bool spci_is_candidate(const spc_set *set, uint32_t probe) {
  const spci_probe *candidate = &set->probes[probe];
  const spc_probe_desc *desc = &candidate->desc;
  if (!candidate->exists || !desc->enabled) return false;
  return desc->update != SPC_UPDATE_ON_REQUEST || candidate->requested || set->pools[desc->pool].desc.baked;
}

void spci_reconsider(spc_set *set, uint32_t probe) {
  const spc_probe_desc *desc = &set->probes[probe].desc;
  const spci_slot *slot = set->probes[probe].slot;
  for (uint32_t pool = 0; pool < set->pool_count; pool++) set->pools[pool].horizons[probe] = INFINITY;
  if (spci_is_candidate(set, probe) && !(slot && slot->wanted)) set->pools[desc->pool].horizons[probe] = -INFINITY;
  set->spheres[probe] =
      (spci_sphere){spci_vec_of(desc->position), desc->fallback ? INFINITY : spci_bounding_radius(desc)};
}

static double nearest_eye(const spc_set *set, spci_vec point) {
  double least = INFINITY;
  for (uint32_t i = 0; i < set->eye_count; i++) {
    const spci_vec between = spci_sub(set->eyes[i], point);
    least = spci_min(least, spci_dot(between, between));
  }
  return sqrt(least);
}

static void restart_travel(spc_set *set) {
  set->travel = 0;
  for (spci_pool *pool = set->pools; pool < set->pools + set->pool_count; pool++) {
    for (uint32_t probe = 0; probe < set->probe_count; probe++) {
      if (pool->horizons[probe] < INFINITY) pool->horizons[probe] = -INFINITY;
    }
  }
}

void spci_move_eyes(spc_set *set, const spc_frame_desc *frame) {
  double farthest = 0;
  for (uint32_t i = 0; i < frame->eye_count; i++) {
    farthest = spci_max(farthest, nearest_eye(set, spci_vec_of(frame->eyes[i])));
  }
  set->travel += (1 + centre_share) * farthest;
  if (set->travel > max_travel) restart_travel(set);
  set->eye_count = frame->eye_count;
  for (uint32_t i = 0; i < frame->eye_count; i++) set->eyes[i] = spci_vec_of(frame->eyes[i]);
}

static double eye_distance(const spc_set *set, const spci_volume *volume) {
  const double to_centre = nearest_eye(set, volume->centre);
  // An eye beyond this is farther from all of the shape than the nearest eye is from its centre.
  const double reach = to_centre + volume->extent.x + volume->extent.y + volume->extent.z + volume->radius;
  double least = to_centre;
  for (uint32_t i = 0; i < set->eye_count; i++) {
    const spci_vec between = spci_sub(set->eyes[i], volume->centre);
    if (spci_dot(between, between) < reach * reach) least = spci_min(least, spci_volume_distance(volume, set->eyes[i]));
  }
  return least + centre_share * to_centre;
}

static double incumbent_key(const spci_slot *slot) {
  return incumbent_share * slot->distance - slot->margin - (slot->fallback ? fallback_lead : 0);
}

static void rank_incumbents(spc_set *set, const spci_pool *pool) {
  set->heap.count = 0;
  for (uint32_t i = 0; i < set->slot_count; i++) {
    spci_slot *slot = set->order[i].slot;
    if (slot->pool != pool || !slot->wanted) continue;
    slot->distance = eye_distance(set, &slot->volume);
    spci_heap_append(&set->heap, incumbent_key(slot), slot->probe);
  }
  spci_heap_order(&set->heap);
}

// The key that a challenger must be under.
static double bar(const spc_set *set, const spci_pool *pool) {
  return set->heap.count < pool->max_resident ? INFINITY : set->heap.items[0].key;
}

static void displace_farthest(spc_set *set, spci_pool *pool, spci_ranked challenger) {
  const uint32_t loser = set->heap.items[0].probe;
  spci_heap_replace_top(&set->heap, challenger);
  if (pool->horizons[loser] < INFINITY) return;  // It was only a challenger itself.
  spci_slot *slot = set->probes[loser].slot;
  pool->horizons[loser] = slot->fallback ? -INFINITY : set->travel + slot->distance;
  spci_unwant(set, slot);
}

static void challenge(spc_set *set, spci_pool *pool, uint32_t probe) {
  const spci_sphere *sphere = &set->spheres[probe];
  const double at_least = nearest_eye(set, sphere->centre) - sphere->radius;
  pool->horizons[probe] = set->travel + at_least;
  if (at_least >= bar(set, pool)) return;

  const spc_probe_desc *desc = &set->probes[probe].desc;
  const spci_volume volume = spci_volume_of(desc);
  const double distance = eye_distance(set, &volume);
  const double key = desc->fallback ? distance - fallback_lead : distance;
  if (!desc->fallback) pool->horizons[probe] = set->travel + distance;
  if (set->heap.count < pool->max_resident) {
    spci_heap_append(&set->heap, key, probe);
    if (set->heap.count == pool->max_resident) spci_heap_order(&set->heap);
  } else if (key < bar(set, pool)) {
    displace_farthest(set, pool, (spci_ranked){key, probe});
  }
}

static void challenge_run(spc_set *set, spci_pool *pool, uint32_t first) {
  const uint32_t end = first + RUN < set->probe_count ? first + RUN : set->probe_count;
  double limit = set->travel + bar(set, pool);
  for (uint32_t probe = first; probe < end; probe++) {
    if (pool->horizons[probe] >= limit) continue;
    challenge(set, pool, probe);
    limit = set->travel + bar(set, pool);
  }
}

static void admit_winners(spc_set *set, spci_pool *pool) {
  for (uint32_t i = 0; i < set->heap.count; i++) {
    const uint32_t probe = set->heap.items[i].probe;
    if (pool->horizons[probe] == INFINITY) continue;
    pool->horizons[probe] = INFINITY;
    spci_want(set, probe);
    spci_slot *slot = set->probes[probe].slot;
    slot->distance = eye_distance(set, &slot->volume);
  }
}

void spci_choose_wanted(spc_set *set, spci_pool *pool) {
  rank_incumbents(set, pool);
  const uint32_t runs = (set->probe_count + RUN - 1) / RUN;
  const uint32_t stride = runs % STRIDE ? STRIDE : 1;  // A prime visits every run, unless it divides their number.
  for (uint32_t i = 0; i < runs; i++) challenge_run(set, pool, i * stride % runs * RUN);
  admit_winners(set, pool);
}

static spci_slot *least_needed(const spc_set *set, const spci_pool *pool, uint32_t *count) {
  spci_slot *least = NULL;
  *count = 0;
  for (uint32_t i = 0; i < set->slot_count; i++) {
    spci_slot *slot = set->order[i].slot;
    if (slot->pool != pool) continue;
    ++*count;
    if (!least || (least->wanted && (!slot->wanted || incumbent_key(slot) > incumbent_key(least)))) least = slot;
  }
  return least;
}

void spci_shed_slots(spc_set *set, spci_pool *pool) {
  for (;;) {
    uint32_t count;
    spci_slot *slot = least_needed(set, pool, &count);
    if (!slot || count <= pool->max_resident) return;
    const uint32_t probe = slot->probe;
    spci_close_slot(set, slot);
    spci_reconsider(set, probe);
  }
}
