// Keeps the GPU's copy of a proxy up to date. Changes are copied by commands, in order with the passes that read
// them, so there is one copy however many frames are in flight.
#include "vulkan/proxy/gpu_proxy.h"

#include <math.h>
#include <string.h>

#include "core/descriptor.h"

enum { MAX_DEFORMATIONS = 4096 };

// A span of the table between these sizes goes through mapped memory, which the CPU writes and the GPU reads faster
// than a command buffer. A frame has room for the larger size in all.
enum { MIN_STAGED_BYTES = 4096, MAX_STAGED_BYTES = 1 << 20 };

void spc_vk_init_proxy_desc(spc_vk_proxy_desc *desc, size_t size) {
  static const spc_vk_proxy_desc defaults = {.size = sizeof(spc_vk_proxy_desc), .max_deformations = 16};
  spci_fill_desc(desc, size, &defaults);
}

static spc_result check_desc(const spc_vk_proxy_desc *desc, spc_error *error) {
  SPCI_REQUIRE(desc->probes && desc->proxy, "spc_vk_proxy_desc needs its probes and its proxy");
  SPCI_REQUIRE(!desc->proxy->has_backend, "the proxy already has an spc_vk_proxy");
  SPCI_REQUIRE(desc->max_deformations <= MAX_DEFORMATIONS, "max_deformations is %u; the most is %d",
               desc->max_deformations, MAX_DEFORMATIONS);
  const uint32_t most = desc->probes->vk->properties.limits.maxStorageBufferRange;
  if (spci_proxy_size(desc->proxy) > most) {
    return spci_fail(error, SPC_ERROR_UNSUPPORTED, "the proxy takes %u MiB, but this device's buffers hold %u",
                     (uint32_t)(spci_proxy_size(desc->proxy) >> 20) + 1, most >> 20);
  }
  return SPC_OK;
}

static spc_result create_objects(spc_vk_proxy *proxy, spc_error *error) {
  SPCI_TRY(spci_create_buffer(proxy->vk, spci_proxy_size(proxy->desc.proxy),
                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, SPCI_ON_DEVICE,
                              "proxy", &proxy->buffer, error));
  const uint64_t table = proxy->desc.proxy->meshes_offset;
  proxy->staging_stride = table < MAX_STAGED_BYTES ? table : MAX_STAGED_BYTES;
  SPCI_TRY(spci_create_buffer(proxy->vk, proxy->staging_stride * proxy->desc.probes->desc.frames_in_flight,
                              VK_BUFFER_USAGE_TRANSFER_SRC_BIT, SPCI_ON_HOST, "staging for the proxy", &proxy->staging,
                              error));
  return proxy->desc.max_deformations ? spci_create_refit(proxy, error) : SPC_OK;
}

// An earlier backend may have taken the changes, so a new one starts from everything.
static void mark_all_changed(spc_proxy *proxy) {
  for (uint32_t i = proxy->first_mesh; i != SPCI_NO_SLOT; i = proxy->meshes[i].next) {
    spci_mesh_slot *mesh = &proxy->meshes[i];
    spci_mesh_header stored;
    memcpy(&stored, spci_mesh_bytes(proxy, mesh), sizeof stored);
    spci_set_mesh_bounds(proxy, mesh, &stored.bounds);
    mesh->needs_upload = true;
  }
  proxy->changed.membership = proxy->changed.lights = true;
}

spc_result spc_vk_create_proxy(const spc_vk_proxy_desc *desc, spc_vk_proxy **proxy, spc_error *error) {
  SPCI_REQUIRE(proxy, "there is nowhere to put the spc_vk_proxy");
  spc_vk_proxy_desc ours = spc_vk_default_proxy_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_vk_proxy_desc", error));
  SPCI_TRY(check_desc(&ours, error));
  spc_vk_proxy *made = spci_vk_allocate(ours.probes->vk, sizeof *made);
  if (!made) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for an spc_vk_proxy");
  made->desc = ours;
  made->vk = ours.probes->vk;
  const spc_result result = create_objects(made, error);
  if (result != SPC_OK) {
    spc_vk_destroy_proxy(made);
    return result;
  }
  ours.proxy->has_backend = true;
  mark_all_changed(ours.proxy);
  *proxy = made;
  return SPC_OK;
}

void spc_vk_destroy_proxy(spc_vk_proxy *proxy) {
  if (!proxy) return;
  proxy->desc.proxy->has_backend = false;
  spci_destroy_sets(proxy->vk, &proxy->refit_sets);
  spci_destroy_pipeline(proxy->vk, &proxy->refit);
  spci_destroy_buffer(proxy->vk, &proxy->staging);
  spci_destroy_buffer(proxy->vk, &proxy->buffer);
  spci_vk_release(proxy->vk, proxy);
}

static void upload(const spc_vk_proxy *proxy, VkCommandBuffer commands, spci_span span) {
  spci_update_buffer(proxy->vk, commands, proxy->buffer.handle, span.offset, proxy->desc.proxy->bytes + span.offset,
                     span.size);
}

static void upload_table(spc_vk_proxy *proxy, VkCommandBuffer commands, const spci_span *spans, uint32_t count) {
  if (proxy->staged_frame != proxy->desc.probes->frame) proxy->staged = 0;
  proxy->staged_frame = proxy->desc.probes->frame;
  VkBufferCopy copies[SPCI_TABLE_SPANS];
  uint32_t copy_count = 0;
  spci_barrier(proxy->vk, commands, SPCI_ALL_STAGES, SPCI_TRANSFER);
  for (const spci_span *span = spans; span < spans + count; span++) {
    if (span->size < MIN_STAGED_BYTES || span->size > proxy->staging_stride - proxy->staged) {
      upload(proxy, commands, *span);
      continue;
    }
    const VkDeviceSize at = spci_ring_slot(proxy->desc.probes, 1, 0) * proxy->staging_stride + proxy->staged;
    memcpy((char *)proxy->staging.memory.mapped + at, proxy->desc.proxy->bytes + span->offset, span->size);
    copies[copy_count++] = (VkBufferCopy){at, span->offset, span->size};
    proxy->staged += span->size;
  }
  if (copy_count) proxy->vk->vkCmdCopyBuffer(commands, proxy->staging.handle, proxy->buffer.handle, copy_count, copies);
  spci_barrier(proxy->vk, commands, SPCI_TRANSFER, SPCI_ALL_STAGES);
}

void spci_upload_meshes(spc_vk_proxy *proxy, VkCommandBuffer commands) {
  spc_proxy *source = proxy->desc.proxy;
  bool any = false;
  for (uint32_t i = source->first_mesh; source->changed.meshes && i != SPCI_NO_SLOT; i = source->meshes[i].next) {
    spci_mesh_slot *mesh = &source->meshes[i];
    if (!mesh->needs_upload) continue;
    if (!any) spci_barrier(proxy->vk, commands, SPCI_ALL_STAGES, SPCI_TRANSFER);
    upload(proxy, commands, (spci_span){source->meshes_offset + mesh->offset, spci_find_sections(&mesh->header).end});
    mesh->needs_upload = false;
    any = true;
  }
  if (any) spci_barrier(proxy->vk, commands, SPCI_TRANSFER, SPCI_ALL_STAGES);
}

spc_result spc_vk_update_proxy(spc_vk_proxy *proxy, VkCommandBuffer commands, const double eye[3],
                               spc_vk_proxy_view *view, spc_error *error) {
  SPCI_REQUIRE(proxy, "the spc_vk_proxy is null");
  SPCI_REQUIRE(eye && isfinite(eye[0] + eye[1] + eye[2]), "the eye is null or not finite");
  SPCI_TRY(spci_begin_recording(proxy->desc.probes, commands, error));
  spci_upload_meshes(proxy, commands);
  spci_span spans[SPCI_TABLE_SPANS];
  const uint32_t count = spci_write_proxy_table(proxy->desc.proxy, eye, spans);
  if (count) upload_table(proxy, commands, spans, count);
  proxy->updated = true;
  proxy->static_revision = proxy->desc.proxy->revisions.static_instances;
  proxy->awaits_update = false;
  if (view) {
    *view = (spc_vk_proxy_view){.buffer = spci_whole_buffer(&proxy->buffer).buffer};
    memcpy(view->origin, proxy->desc.proxy->origin, sizeof view->origin);
  }
  return SPC_OK;
}

spc_result spci_check_traceable(const spc_vk_proxy *proxy, spc_error *error) {
  if (proxy->updated && !proxy->awaits_update) return SPC_OK;
  return spci_fail(error, SPC_ERROR_NOT_READY, "call spc_vk_update_proxy before a pass that traces the proxy");
}
