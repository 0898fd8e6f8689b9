// Relighting probes: their due faces are traced through the proxy, and are then filtered and faded as any capture is.
#ifndef SPECULA_VULKAN_RELIGHT_RELIGHT_H
#define SPECULA_VULKAN_RELIGHT_RELIGHT_H

#include <specula/vulkan_irradiance.h>

#include "core/irradiance/face_budget.h"
#include "vulkan/device/device.h"

typedef struct spci_relighter {
  spci_pipeline pass, copy_bounds;
  spci_sets sets;  ///< for each pool, in each frame in flight
  spci_face_budget budget;
} spci_relighter;

spc_result spci_create_relighter(spc_vk_irradiance *volume, spc_error *error);
void spci_destroy_relighter(spc_vk_irradiance *volume);

/// Takes the due faces' share from the set's budget and returns it, for the caller to give back once the volume has
/// had its turn. If it is 0, no face is traced in this frame.
uint64_t spci_take_relight_rays(spc_vk_irradiance *volume);

/// Records as many due faces as the set's budget allows, and at least one, with no barrier before or after.
void spci_record_relight(const spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_vk_lighting *lighting);

#endif
