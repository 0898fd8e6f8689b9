// What spc_vk_irradiance holds.
#ifndef SPECULA_VULKAN_IRRADIANCE_GPU_IRRADIANCE_H
#define SPECULA_VULKAN_IRRADIANCE_GPU_IRRADIANCE_H

#include <specula/vulkan_irradiance.h>

#include "core/irradiance/changes.h"
#include "vulkan/proxy/gpu_proxy.h"
#include "vulkan/relight/relight.h"

#define SPCI_LINK_BYTES 8
#define SPCI_VOLUME_USAGE \
  (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)

typedef enum spci_fill_pass {
  SPCI_FIT_PLANES,
  SPCI_TRACE_LINKS,
  SPCI_GATHER_DIRECT,
  SPCI_BOUNCE,
  SPCI_PUBLISH,
  SPCI_FILL_PASSES,
} spci_fill_pass;

/// What only a volume with a proxy has.
typedef struct spci_filler {
  spci_schedule schedule;
  spci_snapshot seen;
  spci_buffer work, links;
  uint32_t emitter_count;
  uint64_t light_frame;  ///< the first of the set's frames whose traced faces see the volume's present light
  bool changed;          ///< the lighting or the proxy has, since the host's own captures were last made due
  spci_pipeline passes[SPCI_FILL_PASSES];
  spci_sets sets;  ///< one for each frame in flight
  VkImageView no_sky;
} spci_filler;

struct spc_vk_irradiance {
  spc_vk_irradiance_desc desc;
  const spc_vk *vk;
  spci_buffer buffer;
  uint64_t frame;            ///< of the last update; 0 before the first
  uint64_t region_revision;  ///< that the buffer's index is of
  double origin[3];
  spci_filler filler;
  spci_relighter relighter;
};

static inline spc_set *spci_set_of(const spc_vk_irradiance *volume) { return volume->desc.probes->desc.set; }

// fill.c

spc_result spci_create_filler(spc_vk_irradiance *volume, spc_error *error);
void spci_destroy_filler(spc_vk_irradiance *volume);

/// The host's sky cube, or a placeholder if it has none.
spci_descriptor spci_sky_descriptor(const spc_vk_irradiance *volume, const spc_vk_lighting *lighting);

/// Records the transfers that bring working memory into line with the regions, whose needs_upload it reads.
void spci_prepare_work(spc_vk_irradiance *volume, VkCommandBuffer commands);

/// Records the frame's filling and its traced faces, with barriers before and after.
void spci_record_fill(spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_vk_lighting *lighting);

#endif
