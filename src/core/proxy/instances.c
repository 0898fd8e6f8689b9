// Adding, moving, hiding and removing instances.
#include <math.h>

#include "core/descriptor.h"
#include "core/error.h"
#include "core/proxy/proxy.h"

// A transform is singular if its determinant is under this share of the product of its axes' lengths. Less would
// leave its inverse, which is worked out in single precision, with under three digits.
static const double MIN_VOLUME_SHARE = 1e-4;
static const float MIN_SCALE = 1e-9f, MAX_SCALE = 1e9f;
static const double MAX_POSITION = 1e15;  // metres

// A box grows by this share of its size and of its distance from the origin, which covers rounding.
static const float BOX_MARGIN = 1e-6f;

void spc_init_instance_desc(spc_instance_desc *desc, size_t size) {
  static const spc_instance_desc defaults = {
      .size = sizeof(spc_instance_desc), .layers = UINT32_MAX, .transform.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  spci_fill_desc(desc, size, &defaults);
}

static inline float dot(const float a[3], const float b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline void cross(const float a[3], const float b[3], float product[3]) {
  product[0] = a[1] * b[2] - a[2] * b[1];
  product[1] = a[2] * b[0] - a[0] * b[2];
  product[2] = a[0] * b[1] - a[1] * b[0];
}

// Hosts move thousands of instances in a frame, so a sound transform passes with one branch.
spc_result spci_check_transform(const spc_transform *transform, spc_error *error) {
  SPCI_REQUIRE(transform, "the transform is null");
  const float(*axes)[3] = transform->axes;
  const float x = dot(axes[0], axes[0]), y = dot(axes[1], axes[1]), z = dot(axes[2], axes[2]);
  const double reach = fabs(transform->position[0]) + fabs(transform->position[1]) + fabs(transform->position[2]);
  float across[3];
  cross(axes[1], axes[2], across);
  const double volume = dot(axes[0], across);
  const float least = MIN_SCALE * MIN_SCALE;
  const bool finite = (x + y + z <= 3 * MAX_SCALE * MAX_SCALE) & (reach <= 3 * MAX_POSITION);
  const bool invertible =
      (x >= least) & (y >= least) & (z >= least) & (volume * volume >= MIN_VOLUME_SHARE * MIN_VOLUME_SHARE * x * y * z);
  if (finite & invertible) return SPC_OK;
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
  SPCI_TRY(spci_check_transform(transform, error));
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

bool spci_place_instance(spc_proxy *proxy, uint32_t index) {
  spci_instance_slot *slot = &proxy->instances[index];
  const spci_mesh_slot *mesh = &proxy->meshes[slot->mesh];
  spci_instance_record *record = (spci_instance_record *)(proxy->bytes + proxy->instances_offset) + index;
  const float *x = slot->transform.axes[0], *y = slot->transform.axes[1], *z = slot->transform.axes[2];
  float position[3], rows[3][3];
  for (int k = 0; k < 3; k++) {
    position[k] = (float)(slot->transform.position[k] - proxy->origin[k]);
    const float middle = position[k] + x[k] * mesh->centre[0] + y[k] * mesh->centre[1] + z[k] * mesh->centre[2];
    const float reach = fabsf(x[k]) * mesh->half[0] + fabsf(y[k]) * mesh->half[1] + fabsf(z[k]) * mesh->half[2];
    const float half = reach + BOX_MARGIN * (reach + fabsf(middle) + fabsf(position[k]));
    slot->box.low[k] = middle - half;
    slot->box.high[k] = middle + half;
  }
  cross(y, z, rows[0]);
  cross(z, x, rows[1]);
  cross(x, y, rows[2]);
  const float inverse_volume = 1 / dot(x, rows[0]);
  for (int k = 0; k < 3; k++) {
    for (int j = 0; j < 3; j++) record->to_mesh[k][j] = rows[k][j] * inverse_volume;
    record->to_mesh[k][3] = -dot(record->to_mesh[k], position);
  }
  record->mesh = mesh->record;
  record->mesh.maps |= slot->dynamic ? SPC_INSTANCE_DYNAMIC : 0;
  record->mesh.maps |= mesh->header.flags & SPCI_MESH_SHADOWLESS ? SPC_INSTANCE_SHADOWLESS : 0;
  record->mesh.moving = slot->outdated = slot->dynamic && slot->moved;
  slot->moved = false;
  return slot->outdated;
}
