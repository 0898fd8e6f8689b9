// Writes the table that leads a shader to the proxy's instances and lights.
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/proxy/lanes.h"
#include "core/proxy/proxy.h"

// Metres that the eye may be from the table's origin, along any axis, before the origin moves to it. Within that, a
// float places a point to 4 micrometres. Moving the origin rewrites every instance.
static const double ORIGIN_REACH = 64;

// A box grows by this share of its size and of its distance from the origin, which covers rounding.
static const float BOX_MARGIN = 1e-6f;

static bool follow_eye(spc_proxy *proxy, const double eye[3]) {
  bool far = false;
  for (int k = 0; k < 3; k++) far |= fabs(eye[k] - proxy->origin[k]) > ORIGIN_REACH;
  if (far) memcpy(proxy->origin, eye, sizeof proxy->origin);
  return far;
}

static void fit_box(const spci_mesh_slot *mesh, const spci_lanes axes[3], spci_lanes position, spci_padded_box *box) {
  const spci_lanes middle = spci_lanes_add(position, spci_lanes_combine(axes[0], axes[1], axes[2], mesh->centre));
  const spci_lanes reach =
      spci_lanes_combine(spci_lanes_abs(axes[0]), spci_lanes_abs(axes[1]), spci_lanes_abs(axes[2]), mesh->half);
  const spci_lanes size = spci_lanes_add(reach, spci_lanes_add(spci_lanes_abs(middle), spci_lanes_abs(position)));
  const spci_lanes half = spci_lanes_add(reach, spci_lanes_times(size, BOX_MARGIN));
  spci_lanes_store(box->low, spci_lanes_sub(middle, half));
  spci_lanes_store(box->high, spci_lanes_add(middle, half));
}

static inline void store_row(spci_lanes row, spci_lanes position, float to[4]) {
  spci_lanes_store(to, row);
  to[3] = -spci_lanes_dot(row, position);
}

static void invert(const spci_lanes axes[3], spci_lanes position, float rows[3][4]) {
  const spci_lanes x = spci_lanes_cross(axes[1], axes[2]), y = spci_lanes_cross(axes[2], axes[0]),
                   z = spci_lanes_cross(axes[0], axes[1]);
  const float inverse_volume = 1 / spci_lanes_dot(axes[0], x);
  store_row(spci_lanes_times(x, inverse_volume), position, rows[0]);
  store_row(spci_lanes_times(y, inverse_volume), position, rows[1]);
  store_row(spci_lanes_times(z, inverse_volume), position, rows[2]);
}

// Returns whether its record marks it as moving.
static bool place_instance(spc_proxy *proxy, uint32_t index) {
  spci_instance_slot *slot = &proxy->instances[index];
  const spci_mesh_slot *mesh = &proxy->meshes[slot->mesh];
  spci_instance_record *record = (spci_instance_record *)(proxy->bytes + proxy->instances_offset) + index;
  const spc_transform *to_world = &slot->transform;
  const double *at = to_world->position, *origin = proxy->origin;
  const spci_lanes axes[3] = {spci_lanes_load3(to_world->axes[0]), spci_lanes_load3(to_world->axes[1]),
                              spci_lanes_load3(to_world->axes[2])};
  const spci_lanes position =
      spci_lanes_of((float)(at[0] - origin[0]), (float)(at[1] - origin[1]), (float)(at[2] - origin[2]), 0);
  fit_box(mesh, axes, position, &proxy->boxes[index]);
  invert(axes, position, record->to_mesh);
  record->mesh = mesh->record;
  record->mesh.maps |= slot->dynamic ? SPC_INSTANCE_DYNAMIC : 0;
  record->mesh.maps |= mesh->header.flags & SPCI_MESH_SHADOWLESS ? SPC_INSTANCE_SHADOWLESS : 0;
  record->mesh.moving = slot->outdated = slot->dynamic && slot->moved;
  slot->moved = false;
  return slot->outdated;
}

// Places the visible instances that are out of date, and returns the span of their records.
static spci_span place_instances(spc_proxy *proxy, bool all, uint32_t *visible) {
  uint32_t first = 0, end = 0;
  *visible = 0;
  proxy->has_moving = false;
  for (uint32_t i = 0; i < proxy->instance_slots; i++) {
    spci_instance_slot *slot = &proxy->instances[i];
    slot->moved |= proxy->changed.meshes && proxy->meshes[slot->mesh].bounds_changed;
    slot->outdated |= all || slot->moved;
    if (!spci_is_visible(slot)) continue;
    ++*visible;
    if (!slot->outdated) continue;
    proxy->has_moving |= place_instance(proxy, i);
    first = end ? first : i;
    end = i + 1;
  }
  return (spci_span){proxy->instances_offset + first * sizeof(spci_instance_record),
                     (end - first) * sizeof(spci_instance_record)};
}

uint32_t spci_write_proxy_table(spc_proxy *proxy, const double eye[3], spci_span spans[SPCI_TABLE_SPANS]) {
  const bool origin_moved = follow_eye(proxy, eye);
  const bool instances = origin_moved || proxy->changed.membership || proxy->changed.transforms || proxy->has_moving;
  const bool lights = origin_moved || proxy->changed.lights;
  uint32_t *header = (uint32_t *)proxy->bytes;
  uint32_t count = 0;
  if (instances) {
    spans[count++] = place_instances(proxy, origin_moved, &header[0]);
    spci_update_instance_tree(proxy, proxy->changed.membership);
  }
  if (lights) {
    spci_write_lights(proxy);
    spans[count++] = (spci_span){proxy->lights_offset, proxy->light_count * sizeof(spci_light_record)};
  }
  header[1] = proxy->light_count;
  header[2] = (uint32_t)(proxy->instances_offset / SPCI_VECTOR_BYTES);
  header[3] = (uint32_t)(proxy->lights_offset / SPCI_VECTOR_BYTES);
  const size_t nodes = instances ? proxy->node_count * sizeof(spci_instance_node) : 0;
  if (count) spans[count++] = (spci_span){0, (size_t)SPC_PROXY_ROOT * SPCI_VECTOR_BYTES + nodes};
  for (uint32_t i = proxy->first_mesh; proxy->changed.meshes && i != SPCI_NO_SLOT; i = proxy->meshes[i].next) {
    proxy->meshes[i].bounds_changed = false;
  }
  memset(&proxy->changed, 0, sizeof proxy->changed);
  return count;
}

spc_result spc_get_proxy_bytes(spc_proxy *proxy, const double origin[3], spc_bytes *bytes, spc_error *error) {
  SPCI_REQUIRE(proxy && bytes, "spc_get_proxy_bytes needs a proxy and somewhere to put its bytes");
  SPCI_REQUIRE(origin && isfinite(origin[0] + origin[1] + origin[2]), "the origin is null or not finite");
  SPCI_REQUIRE(!proxy->has_backend, "the proxy has an spc_vk_proxy, which keeps its bytes");
  memcpy(proxy->origin, origin, sizeof proxy->origin);
  for (uint32_t i = 0; i < proxy->instance_slots; i++) proxy->instances[i].outdated = true;
  proxy->changed.membership = proxy->changed.lights = true;
  spci_span spans[SPCI_TABLE_SPANS];
  spci_write_proxy_table(proxy, origin, spans);
  *bytes = (spc_bytes){proxy->bytes, (size_t)spci_proxy_size(proxy)};
  return SPC_OK;
}
