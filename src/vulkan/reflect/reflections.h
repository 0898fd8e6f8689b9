// What spc_vk_reflections holds.
#ifndef SPECULA_VULKAN_REFLECT_REFLECTIONS_H
#define SPECULA_VULKAN_REFLECT_REFLECTIONS_H

#include <specula/reflect.h>

#include "vulkan/irradiance/gpu_irradiance.h"
#include "vulkan/proxy/gpu_proxy.h"
#include "vulkan/reflect/reflect_layout.h"

typedef enum spci_reflect_step {
  SPCI_REFLECT_GRID,
  SPCI_REFLECT_CELLS,
  SPCI_REFLECT_PIXELS,
  SPCI_REFLECT_SHARP,
  SPCI_REFLECT_GLOSSY,
  SPCI_REFLECT_ROUGH,  ///< only with a volume
  SPCI_REFLECT_GAPS,
  SPCI_REFLECT_FILTER,
  SPCI_REFLECT_SPREAD,
  SPCI_REFLECT_FINISH,
  SPCI_REFLECT_CONTACT,  ///< the first of those that only diffuse light needs
  SPCI_REFLECT_IRRADIANCE,
  SPCI_REFLECT_STEPS,
} spci_reflect_step;

typedef struct spci_screen_image {
  spci_image image;
  VkImageView view;
} spci_screen_image;

/// What a pass needs only while it runs. The views share it.
typedef struct spci_reflect_scratch {
  spci_retired retired;
  VkExtent2D size;
  uint32_t cell_capacity;
  uint64_t bytes;
  spci_screen_image sharp;
  spci_buffer cells, lists;
} spci_reflect_scratch;

/// One view's results.
typedef struct spci_reflect_target {
  spci_retired retired;
  VkExtent2D size;
  uint64_t bytes;
  spci_screen_image results[2];  ///< the second only with history
  spci_screen_image distances;   ///< one texel, unless they are asked for
  spci_screen_image irradiance;  ///< the same
  uint32_t latest;               ///< of the results
  VkRect2D area;                 ///< of the latest result; empty before the first
  float exposure;                ///< the same
} spci_reflect_target;

struct spc_vk_reflections {
  spc_vk_reflections_desc desc;
  const spc_vk *vk;
  spci_pipeline pipelines[SPCI_REFLECT_STEPS];
  spci_sets sets;
  spci_buffer view;  ///< a reflect_view
  spci_reflect_scratch *scratch;
  spci_reflect_target **targets;  ///< one for each view, or null before its first pass
  uint64_t frame;                 ///< of the last pass
  uint32_t passes;                ///< in that frame
};

// reflect_view.c

/// Checks a pass's description, and works out what its shaders need to know, but for its history.
spc_result spci_plan_reflection(const spc_vk_reflections *reflections, const spc_vk_reflect_desc *desc,
                                reflect_view *view, spc_error *error);

// reflect_images.c

/// Makes sure that the scratch and the view's target suit `view`. What they replace is destroyed when the frames in
/// flight have finished.
spc_result spci_fit_reflection_images(spc_vk_reflections *reflections, VkCommandBuffer commands, uint32_t view_index,
                                      const reflect_view *view, spc_error *error);
void spci_destroy_reflection_images(spc_vk_reflections *reflections);

#endif
