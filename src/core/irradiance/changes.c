// The amounts only rank the work and choose how soon it shows. Any change, however slight, is followed in full.
#include "core/irradiance/changes.h"

#include <string.h>

#include "core/memory.h"
#include "core/set.h"
#include "core/vector.h"

// A light has changed wholly once it has turned this many radians or moved this many cells of level 0, and an instance
// once a part of it has moved one such cell.
static const double WHOLE_TURN = 1, WHOLE_MOVE = 8;

// Cells of level 0 within which a lamp is taken to give all the light. At 32 times that it is taken to give none.
static const double LAMP_RADIUS = 32;

static const float NEW_SKY_CUBE = 0.05f;  // a day cycle draws its cube again in every frame
static const double NEW_POSE = 0.02;      // of its radius: what a deformed mesh is taken to have moved
static const float SLIGHTEST = 1e-4f;

// Changed instances that are ranked together. With fewer, a door waits longer behind a crowd; more cost the CPU more.
enum { CANDIDATES = 128 };

bool spci_create_snapshot(spci_snapshot *seen, const spc_allocator *allocator) {
  seen->lights = spci_allocate(allocator, (seen->proxy->desc.max_lights + 1) * sizeof *seen->lights);
  seen->instances = spci_allocate(allocator, (seen->proxy->desc.max_instances + 1) * sizeof *seen->instances);
  return seen->lights && seen->instances;
}

void spci_destroy_snapshot(spci_snapshot *seen, const spc_allocator *allocator) {
  spci_release(allocator, seen->lights);
  spci_release(allocator, seen->instances);
}

static spci_vec vec_of_floats(const float v[3]) { return (spci_vec){v[0], v[1], v[2]}; }

static double relative_difference(spci_vec a, spci_vec b) {
  const double apart = spci_length(spci_sub(a, b));
  return apart > 0 ? apart / spci_max(spci_length(a), spci_length(b)) : 0;
}

static float amount_of(double difference) { return (float)spci_min(spci_max(difference, SLIGHTEST), 1); }

static double light_difference(const spc_light *a, const spc_light *b, double cell) {
  if (a->type != b->type) return 1;
  double sum = relative_difference(vec_of_floats(a->colour), vec_of_floats(b->colour));
  if (a->type != SPC_LIGHT_POINT) {
    sum += relative_difference(vec_of_floats(a->direction), vec_of_floats(b->direction)) / WHOLE_TURN;
  }
  if (a->type != SPC_LIGHT_DIRECTIONAL) {
    sum += spci_length(spci_sub(spci_vec_of(a->position), spci_vec_of(b->position))) / (WHOLE_MOVE * cell);
    sum += relative_difference((spci_vec){a->range, a->radius, 0}, (spci_vec){b->range, b->radius, 0});
  }
  if (a->type == SPC_LIGHT_SPOT) sum += fabsf(a->inner_angle - b->inner_angle) + fabsf(a->outer_angle - b->outer_angle);
  return sum;
}

// A lamp's light bounces on beyond its range, so that sets no limit.
static void note_light(spci_schedule *schedule, const spc_light *light, float amount) {
  const double reach =
      spci_max(LAMP_RADIUS * schedule->volume->lattice.spacing, isfinite(light->range) ? light->range : 0);
  spci_change change = {.radius = light->type == SPC_LIGHT_DIRECTIONAL ? INFINITY : reach, .amount = amount};
  memcpy(change.centre, light->position, sizeof change.centre);
  spci_note_change(schedule, &change);
}

static void note_lights(const spci_snapshot *seen, spci_schedule *schedule) {
  const spc_proxy *proxy = seen->proxy;
  for (uint32_t i = 0; i < proxy->light_count || i < seen->light_count; i++) {
    const bool was = i < seen->light_count, is = i < proxy->light_count;
    const double difference =
        was && is ? light_difference(&seen->lights[i], &proxy->lights[i], schedule->volume->lattice.spacing) : 1;
    if (difference == 0) continue;
    const float amount = amount_of(difference) / (float)(was + is);
    if (was) note_light(schedule, &seen->lights[i], amount);
    if (is) note_light(schedule, &proxy->lights[i], amount);
  }
}

static spci_seen_instance look_at(const spc_proxy *proxy, uint32_t index, bool static_only) {
  const spci_instance_slot *slot = &proxy->instances[index];
  if (!spci_is_visible(slot) || (static_only && slot->dynamic)) return (spci_seen_instance){0};
  spci_seen_instance now = {slot->generation, proxy->meshes[slot->mesh].pose, slot->transform, {0}, 0, 0};
  const spci_box box = spci_instance_box(proxy, index);
  const spci_vec low = vec_of_floats(box.low), high = vec_of_floats(box.high);
  spci_store(now.centre, spci_add(spci_vec_of(proxy->origin), spci_times(spci_add(low, high), 0.5)));
  now.radius = spci_length(spci_sub(high, low)) / 2;
  return now;
}

// About how many metres any part of it has moved.
static double movement(const spci_seen_instance *a, const spci_seen_instance *b) {
  if (a->generation != b->generation) return INFINITY;
  double moved = spci_length(spci_sub(spci_vec_of(a->transform.position), spci_vec_of(b->transform.position)));
  for (int k = 0; k < 3; k++) {
    moved += b->radius * relative_difference(vec_of_floats(a->transform.axes[k]), vec_of_floats(b->transform.axes[k]));
  }
  return moved + (a->pose != b->pose ? NEW_POSE * b->radius : 0);
}

static void note_instance(spci_schedule *schedule, const spci_seen_instance *instance, float amount) {
  if (!instance->generation) return;
  spci_change change = {.radius = instance->radius, .amount = amount, .geometry = true};
  memcpy(change.centre, instance->centre, sizeof change.centre);
  spci_note_change(schedule, &change);
}

// About how much of the nearest eye's view its change concerns. It grows with the wait, so that none starves.
static double importance(const spci_seen_instance *before, const spci_seen_instance *now, float amount,
                         const spc_set *set) {
  const spci_seen_instance *there = now->generation ? now : before;
  double distance = INFINITY;
  for (uint32_t i = 0; i < set->eye_count; i++) {
    distance = spci_min(distance, spci_length(spci_sub(set->eyes[i], spci_vec_of(there->centre))));
  }
  const double size = distance > there->radius ? there->radius / distance : 1;
  return amount * size * size * (1 + before->times_passed_over);
}

// Goes on round the instances until it has found CANDIDATES that have changed.
static uint32_t find_changed(spci_snapshot *seen, const spc_set *set, double cell, spci_heap_item *found) {
  uint32_t count = 0;
  for (; seen->instances_left && count < CANDIDATES; seen->instances_left--) {
    if (++seen->next_instance >= seen->proxy->instance_slots) seen->next_instance = 0;
    spci_seen_instance *before = &seen->instances[seen->next_instance];
    const spci_seen_instance now = look_at(seen->proxy, seen->next_instance, seen->static_only);
    const double moved = movement(before, &now);
    if (moved == 0) continue;
    found[count++] = (spci_heap_item){-importance(before, &now, amount_of(moved / cell), set), seen->next_instance};
    before->times_passed_over++;
  }
  return count;
}

static bool note_instances(spci_snapshot *seen, const spci_surroundings *around, spci_schedule *schedule) {
  const double cell = schedule->volume->lattice.spacing;
  uint64_t left = around->max_instances;
  while (seen->instances_left && left) {
    spci_heap_item found[CANDIDATES];
    uint32_t count = find_changed(seen, around->set, cell, found);
    if (count > left) {
      spci_select(found, count, (uint32_t)left - 1);
      count = (uint32_t)left;
      seen->instances_left = seen->proxy->instance_slots;
    }
    for (uint32_t i = 0; i < count; i++) {
      spci_seen_instance *before = &seen->instances[found[i].probe];
      const spci_seen_instance now = look_at(seen->proxy, found[i].probe, seen->static_only);
      const float amount = amount_of(movement(before, &now) / cell) / 2;
      note_instance(schedule, before, amount);
      note_instance(schedule, &now, amount);
      *before = now;
    }
    left -= count;
  }
  return left < around->max_instances;
}

bool spci_note_changes(spci_snapshot *seen, const spci_surroundings *now, spci_schedule *schedule) {
  const spc_proxy *proxy = seen->proxy;
  for (uint32_t i = 0; !seen->taken && i < proxy->instance_slots; i++) seen->instances[i] = look_at(proxy, i, true);
  const uint64_t instances = proxy->revisions.static_instances + proxy->revisions.dynamic_instances;
  if (instances != seen->instance_revision || now->static_only != seen->static_only) {
    seen->instances_left = proxy->instance_slots;
  }
  seen->instance_revision = instances;
  seen->static_only = now->static_only;
  const bool moved = note_instances(seen, now, schedule);

  const bool new_lights = proxy->revisions.lights != seen->light_revision;
  if (new_lights && seen->taken) note_lights(seen, schedule);
  if (new_lights) memcpy(seen->lights, proxy->lights, proxy->light_count * sizeof *seen->lights);
  seen->light_count = proxy->light_count;
  seen->light_revision = proxy->revisions.lights;

  const double sky = relative_difference(vec_of_floats(seen->sky), vec_of_floats(now->sky)) +
                     (now->sky_revision != seen->sky_revision ? NEW_SKY_CUBE : 0);
  if (sky > 0 && seen->taken) spci_note_change(schedule, &(spci_change){.radius = INFINITY, .amount = amount_of(sky)});
  memcpy(seen->sky, now->sky, sizeof seen->sky);
  seen->sky_revision = now->sky_revision;

  const bool changed = moved || (seen->taken && (new_lights || sky > 0));
  seen->taken = true;
  return changed;
}
