// Adding, moving, hiding and removing instances.
#include <math.h>

#include "core/descriptor.h"
#include "core/error.h"
#include "core/proxy/lanes.h"
#include "core/proxy/proxy.h"

// A transform is singular if its determinant is under this share of the product of its axes' lengths. Less would
// leave its inverse, which is worked out in single precision, with under three digits.
static const double MIN_VOLUME_SHARE = 1e-4;
static const float MIN_SCALE = 1e-9f, MAX_SCALE = 1e9f;
static const double MAX_POSITION = 1e15;  // metres

void spc_init_instance_desc(spc_instance_desc *desc, size_t size) {
  static const spc_instance_desc defaults = {
      .size = sizeof(spc_instance_desc), .layers = UINT32_MAX, .transform.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  spci_fill_desc(desc, size, &defaults);
}

// Hosts move thousands of instances in a frame, so a sound transform passes with no call.
static inline bool is_sound(const spc_transform *transform, bool *finite) {
  const spci_lanes a = spci_lanes_load3(transform->axes[0]), b = spci_lanes_load3(transform->axes[1]),
                   c = spci_lanes_load3(transform->axes[2]);
  const float x = spci_lanes_dot(a, a), y = spci_lanes_dot(b, b), z = spci_lanes_dot(c, c);
  const double reach = fabs(transform->position[0]) + fabs(transform->position[1]) + fabs(transform->position[2]);
  const double volume = spci_lanes_dot(a, spci_lanes_cross(b, c));
  const float least = MIN_SCALE * MIN_SCALE;
  *finite = x + y + z <= 3 * MAX_SCALE * MAX_SCALE && reach <= 3 * MAX_POSITION;
  return *finite && x >= least && y >= least && z >= least &&
         volume * volume >= MIN_VOLUME_SHARE * MIN_VOLUME_SHARE * x * y * z;
}

spc_result spci_check_transform(const spc_transform *transform, spc_error *error) {
  SPCI_REQUIRE(transform, "the transform is null");
  bool finite;
  if (is_sound(transform, &finite)) return SPC_OK;
  SPCI_REQUIRE(finite, "the instance's transform is not finite, scales by over %g or is over %g m out",
               (double)MAX_SCALE, MAX_POSITION);
  return spci_fail(error, SPC_ERROR_ARGUMENT,
                   "the instance's transform is singular; to make an instance vanish, hide it");
}

static spc_result find_instance(spc_proxy *proxy, spc_instance_id id, spci_instance_slot **slot, spc_error *error) {
  if (!proxy) {
    spci_fail(error, SPC_ERROR_ARGUMENT, "the spc_proxy is null");
    return SPC_ERROR_ARGUMENT;
  }
  if (id.index >= proxy->instance_slots || id.generation % 2 == 0 ||
      proxy->instances[id.index].generation != id.generation) {
    spci_fail(error, SPC_ERROR_STALE, "instance %u of generation %u is not in the proxy", id.index, id.generation);
    return SPC_ERROR_STALE;
  }
  *slot = &proxy->instances[id.index];
  return SPC_OK;
}

static void note_change(spc_proxy *proxy, const spci_instance_slot *slot) {
  proxy->changed.transforms = true;
  proxy->revisions.dynamic_instances += slot->dynamic;
  proxy->revisions.static_instances += !slot->dynamic;
}

spc_result spc_add_instance(spc_proxy *proxy, const spc_instance_desc *desc, spc_instance_id *id, spc_error *error) {
  SPCI_REQUIRE(proxy && id, "spc_add_instance needs a proxy and somewhere to put the id");
  spc_instance_desc ours = spc_default_instance_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_instance_desc", error));
  spci_mesh_slot *mesh = NULL;
  SPCI_TRY(spci_find_mesh(proxy, ours.mesh, &mesh, error));
  SPCI_TRY(spci_check_transform(&ours.transform, error));
  const bool reuse = proxy->unused_instance != SPCI_NO_SLOT;
  if (!reuse && proxy->instance_slots == proxy->desc.max_instances) {
    return spci_fail(error, SPC_ERROR_FULL, "the proxy has its %u instances; raise spc_proxy_desc.max_instances",
                     proxy->desc.max_instances);
  }
  const uint32_t index = reuse ? proxy->unused_instance : proxy->instance_slots++;
  spci_instance_slot *slot = &proxy->instances[index];
  if (reuse) proxy->unused_instance = slot->next;
  *slot = (spci_instance_slot){.generation = slot->generation + 1,
                               .mesh = ours.mesh.index,
                               .layers = ours.layers,
                               .dynamic = ours.dynamic,
                               .hidden = ours.hidden,
                               .outdated = true,
                               .transform = ours.transform};
  mesh->instance_count++;
  proxy->changed.membership = true;
  note_change(proxy, slot);
  *id = (spc_instance_id){index, slot->generation};
  return SPC_OK;
}

static bool same_transform(const spc_transform *a, const spc_transform *b) {
  for (int k = 0; k < 3; k++) {
    if (a->position[k] != b->position[k]) return false;
  }
  for (int k = 0; k < 9; k++) {
    if (a->axes[k / 3][k % 3] != b->axes[k / 3][k % 3]) return false;
  }
  return true;
}

spc_result spc_move_instance(spc_proxy *proxy, spc_instance_id id, const spc_transform *transform, spc_error *error) {
  spci_instance_slot *slot = NULL;
  SPCI_TRY(find_instance(proxy, id, &slot, error));
  if (!transform || !is_sound(transform, &(bool){0})) return spci_check_transform(transform, error);
  if (same_transform(&slot->transform, transform)) return SPC_OK;
  slot->transform = *transform;
  slot->moved = true;
  note_change(proxy, slot);
  return SPC_OK;
}

spc_result spc_hide_instance(spc_proxy *proxy, spc_instance_id id, bool hidden, spc_error *error) {
  spci_instance_slot *slot = NULL;
  SPCI_TRY(find_instance(proxy, id, &slot, error));
  if (slot->hidden == hidden) return SPC_OK;
  slot->hidden = hidden;
  proxy->changed.membership = true;
  note_change(proxy, slot);
  return SPC_OK;
}

spc_result spc_remove_instance(spc_proxy *proxy, spc_instance_id id, spc_error *error) {
  spci_instance_slot *slot = NULL;
  SPCI_TRY(find_instance(proxy, id, &slot, error));
  note_change(proxy, slot);
  proxy->changed.membership = true;
  proxy->meshes[slot->mesh].instance_count--;
  *slot = (spci_instance_slot){.generation = slot->generation + 1, .next = proxy->unused_instance};
  proxy->unused_instance = id.index;
  return SPC_OK;
}
