// Creating and destroying a proxy.
#include "core/proxy/proxy.h"

#include "core/descriptor.h"
#include "core/error.h"
#include "core/memory.h"

static const uint64_t MAX_MESH_BYTES = (uint64_t)1 << 31;

void spc_init_proxy_desc(spc_proxy_desc *desc, size_t size) {
  static const spc_proxy_desc defaults = {.size = sizeof(spc_proxy_desc),
                                          .max_meshes = 256,
                                          .max_instances = 1024,
                                          .max_lights = 32,
                                          .mesh_bytes = 4 << 20};
  spci_fill_desc(desc, size, &defaults);
}

static spc_result check_desc(const spc_proxy_desc *desc, spc_error *error) {
  SPCI_TRY(spci_check_allocator(&desc->allocator, error));
  SPCI_REQUIRE(desc->max_meshes >= 1 && desc->max_meshes <= SPC_MAX_INSTANCES, "max_meshes is %u; it is from 1 to %d",
               desc->max_meshes, SPC_MAX_INSTANCES);
  SPCI_REQUIRE(desc->max_instances >= 1 && desc->max_instances <= SPC_MAX_INSTANCES,
               "max_instances is %u; it is from 1 to %d", desc->max_instances, SPC_MAX_INSTANCES);
  SPCI_REQUIRE(desc->max_lights <= SPC_MAX_LIGHTS, "max_lights is %u; the most is %d", desc->max_lights,
               SPC_MAX_LIGHTS);
  SPCI_REQUIRE(desc->mesh_bytes <= MAX_MESH_BYTES, "mesh_bytes is over 2 GiB");
  return SPC_OK;
}

static uint64_t aligned(uint64_t bytes) {
  return (bytes + SPCI_MESH_ALIGNMENT - 1) / SPCI_MESH_ALIGNMENT * SPCI_MESH_ALIGNMENT;
}

static bool allocate_arrays(spc_proxy *proxy) {
  spc_proxy_desc *desc = &proxy->desc;
  const size_t instances = desc->max_instances;
  desc->mesh_bytes = aligned(desc->mesh_bytes);
  proxy->instances_offset = (size_t)SPC_PROXY_ROOT * SPCI_VECTOR_BYTES + instances * sizeof(spci_instance_node);
  proxy->lights_offset = proxy->instances_offset + instances * sizeof(spci_instance_record);
  proxy->meshes_offset = aligned(proxy->lights_offset + desc->max_lights * sizeof(spci_light_record));
  proxy->bytes = spci_allocate(&desc->allocator, (size_t)spci_proxy_size(proxy));
  proxy->meshes = spci_allocate(&desc->allocator, desc->max_meshes * sizeof *proxy->meshes);
  proxy->instances = spci_allocate(&desc->allocator, instances * sizeof *proxy->instances);
  proxy->lights = spci_allocate(&desc->allocator, ((size_t)desc->max_lights + 1) * sizeof *proxy->lights);
  proxy->keys = spci_allocate(&desc->allocator, 2 * instances * sizeof *proxy->keys);
  proxy->boxes = spci_allocate(&desc->allocator, 2 * instances * sizeof *proxy->boxes);
  return proxy->bytes && proxy->meshes && proxy->instances && proxy->lights && proxy->keys && proxy->boxes;
}

spc_result spc_create_proxy(const spc_proxy_desc *desc, spc_proxy **proxy, spc_error *error) {
  SPCI_REQUIRE(proxy, "there is nowhere to put the spc_proxy");
  spc_proxy_desc ours = spc_default_proxy_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_proxy_desc", error));
  SPCI_TRY(check_desc(&ours, error));
  spc_proxy *made = spci_allocate(&ours.allocator, sizeof *made);
  if (made) made->desc = ours;
  if (!made || !allocate_arrays(made)) {
    spc_destroy_proxy(made);
    return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for a proxy");
  }
  for (uint32_t i = 0; i < ours.max_meshes; i++) made->meshes[i].next = i + 1 < ours.max_meshes ? i + 1 : SPCI_NO_SLOT;
  made->first_mesh = made->unused_instance = SPCI_NO_SLOT;
  made->packed = &made->first_mesh;
  made->changed.membership = true;
  *proxy = made;
  return SPC_OK;
}

void spc_destroy_proxy(spc_proxy *proxy) {
  if (!proxy) return;
  const spc_allocator *allocator = &proxy->desc.allocator;
  spci_release(allocator, proxy->bytes);
  spci_release(allocator, proxy->meshes);
  spci_release(allocator, proxy->instances);
  spci_release(allocator, proxy->lights);
  spci_release(allocator, proxy->keys);
  spci_release(allocator, proxy->boxes);
  spci_release(allocator, proxy);
}
