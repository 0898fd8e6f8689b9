// The meshes in a proxy. They are listed by address, and a new one takes the first gap that it fits.
#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "core/proxy/proxy.h"

spc_result spci_find_mesh(const spc_proxy *proxy, spc_mesh_id id, spci_mesh_slot **mesh, spc_error *error) {
  if (!proxy) {
    spci_fail(error, SPC_ERROR_ARGUMENT, "the spc_proxy is null");
    return SPC_ERROR_ARGUMENT;
  }
  if (id.index >= proxy->desc.max_meshes || id.generation % 2 == 0 ||
      proxy->meshes[id.index].generation != id.generation) {
    spci_fail(error, SPC_ERROR_STALE, "mesh %u of generation %u is not in the proxy", id.index, id.generation);
    return SPC_ERROR_STALE;
  }
  *mesh = &proxy->meshes[id.index];
  return SPC_OK;
}

// Finds where `size` bytes fit. Returns the link that should name the new mesh, or null.
static uint32_t *find_gap(spc_proxy *proxy, uint64_t size, uint64_t *offset) {
  uint32_t *link = proxy->packed;
  for (*offset = proxy->packed_bytes; *link != SPCI_NO_SLOT; link = &proxy->meshes[*link].next) {
    const spci_mesh_slot *mesh = &proxy->meshes[*link];
    if (mesh->offset - *offset >= size) return link;
    *offset = mesh->offset + spci_find_sections(&mesh->header).end;
    if (mesh->offset != proxy->packed_bytes) continue;
    proxy->packed = &proxy->meshes[*link].next;
    proxy->packed_bytes = *offset;
  }
  return proxy->desc.mesh_bytes - *offset >= size ? link : NULL;
}

static void describe_mesh(const spc_proxy *proxy, spci_mesh_slot *mesh) {
  const spci_box *bounds = &mesh->header.bounds;
  const spci_grid grid = spci_grid_over(bounds);
  const uint64_t start = proxy->meshes_offset + mesh->offset;
  const spci_mesh_sections at = spci_find_sections(&mesh->header);
  mesh->record = (spci_mesh_record){.nodes = (uint32_t)((start + at.nodes) / SPCI_VECTOR_BYTES),
                                    .triangles = (uint32_t)((start + at.triangles) / SPCI_VECTOR_BYTES),
                                    .maps = (uint32_t)((start + at.maps) / sizeof(uint32_t)),
                                    .error = mesh->header.error,
                                    .emission_scale = mesh->header.emission_scale};
  for (int k = 0; k < 3; k++) {
    mesh->centre[k] = (bounds->low[k] + bounds->high[k]) / 2;
    mesh->half[k] = (bounds->high[k] - bounds->low[k]) / 2;
    mesh->record.grid_origin[k] = grid.origin[k];
    mesh->record.grid_step[k] = grid.step[k];
  }
}

spc_result spci_add_checked_mesh(spc_proxy *proxy, const void *data, size_t size, spc_mesh_id *id, spc_error *error) {
  const uint32_t index = proxy->unused_mesh;
  if (index == SPCI_NO_SLOT) {
    return spci_fail(error, SPC_ERROR_FULL, "the proxy has its %u meshes; raise spc_proxy_desc.max_meshes",
                     proxy->desc.max_meshes);
  }
  uint64_t offset;
  uint32_t *link = find_gap(proxy, size, &offset);
  if (!link) {
    return spci_fail(error, SPC_ERROR_FULL,
                     "the proxy has no room for a mesh of %" PRIu64 " bytes; raise spc_proxy_desc.mesh_bytes",
                     (uint64_t)size);
  }
  spci_mesh_slot *mesh = &proxy->meshes[index];
  proxy->unused_mesh = mesh->next;
  *mesh = (spci_mesh_slot){.generation = mesh->generation + 1, .next = *link, .needs_upload = true, .offset = offset};
  *link = index;
  memcpy(proxy->bytes + proxy->meshes_offset + offset, data, size);
  memcpy(&mesh->header, data, sizeof mesh->header);
  describe_mesh(proxy, mesh);
  proxy->changed.meshes = true;
  *id = (spc_mesh_id){index, mesh->generation};
  return SPC_OK;
}

spc_result spc_add_mesh(spc_proxy *proxy, const void *data, size_t size, spc_mesh_id *id, spc_error *error) {
  SPCI_REQUIRE(proxy && id, "spc_add_mesh needs a proxy and somewhere to put the id");
  SPCI_TRY(spc_check_mesh(data, size, NULL, error));
  return spci_add_checked_mesh(proxy, data, size, id, error);
}

void spci_unlink_mesh(spc_proxy *proxy, uint32_t *link) {
  const uint32_t index = *link;
  spci_mesh_slot *mesh = &proxy->meshes[index];
  if (mesh->offset < proxy->packed_bytes) {
    proxy->packed = link;
    proxy->packed_bytes = mesh->offset;
  }
  *link = mesh->next;
  *mesh = (spci_mesh_slot){.generation = mesh->generation + 1, .next = proxy->unused_mesh};
  proxy->unused_mesh = index;
}

spc_result spc_remove_mesh(spc_proxy *proxy, spc_mesh_id id, spc_error *error) {
  spci_mesh_slot *mesh = NULL;
  SPCI_TRY(spci_find_mesh(proxy, id, &mesh, error));
  SPCI_REQUIRE(!mesh->instance_count, "the mesh still has %u instances; remove them first", mesh->instance_count);
  uint32_t *link = &proxy->first_mesh;
  while (*link != id.index) link = &proxy->meshes[*link].next;
  spci_unlink_mesh(proxy, link);
  return SPC_OK;
}

void spci_set_mesh_bounds(spc_proxy *proxy, spci_mesh_slot *mesh, const spci_box *bounds) {
  mesh->header.bounds = *bounds;
  mesh->pose++;
  describe_mesh(proxy, mesh);
  mesh->bounds_changed = proxy->changed.meshes = proxy->changed.transforms = true;
  proxy->revisions.dynamic_instances++;
  proxy->revisions.static_instances += mesh->static_count > 0;
}
