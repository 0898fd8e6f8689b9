// What spc_vk_proxy holds.
#ifndef SPECULA_VULKAN_PROXY_GPU_PROXY_H
#define SPECULA_VULKAN_PROXY_GPU_PROXY_H

#include <specula/vulkan_proxy.h>

#include "core/proxy/proxy.h"
#include "vulkan/probes/probes.h"

struct spc_vk_proxy {
  spc_vk_proxy_desc desc;
  const spc_vk *vk;
  spci_buffer buffer;
  bool updated;              ///< the buffer has a table, whose origin is desc.proxy->origin
  bool awaits_update;        ///< a mesh was deformed since, so its boxes and its instances' records disagree
  uint64_t static_revision;  ///< of the static instances that the buffer has
  spci_buffer staging;       ///< a region for each frame in flight
  VkDeviceSize staging_stride;
  uint64_t staged_frame;
  VkDeviceSize staged;  ///< bytes in that frame
  spci_pipeline refit;
  spci_sets refit_sets;
  uint64_t frame;         ///< of the last deformation
  uint32_t deformations;  ///< in that frame
};

/// If not, pipelines leave out the code of lights and shadow rays, which is a quarter of what they compile.
static inline bool spci_can_hold_lights(const spc_vk_proxy *proxy) { return proxy->desc.proxy->desc.max_lights > 0; }

/// Refuses a proxy that a pass cannot trace now.
spc_result spci_check_traceable(const spc_vk_proxy *proxy, spc_error *error);

/// Records the upload of the meshes that the GPU lacks, with barriers before and after.
void spci_upload_meshes(spc_vk_proxy *proxy, VkCommandBuffer commands);

// refit.c

spc_result spci_create_refit(spc_vk_proxy *proxy, spc_error *error);

#endif
