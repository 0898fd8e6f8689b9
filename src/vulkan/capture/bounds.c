// Records bounds.comp: one dispatch for each mip, finest first, and one more to soften mip 0.
#include <string.h>

#include "vulkan/probes/probes.h"

#include "bounds.comp.h"

enum { FIRST_MIP, LATER_MIP, SOFTEN };

typedef struct push_constants {
  uint32_t level;
  uint32_t size;
  float soft_level;
  uint32_t cubes[SPCI_MAX_BATCH];
} push_constants;

spc_result spci_create_bounds(spc_vk_probes *probes, spc_error *error) {
  static const VkDescriptorType bindings[] = SPCI_BOUNDS_BINDINGS;
  for (uint32_t pass = 0; pass < SPCI_BOUNDS_PASSES; pass++) {
    const spci_pipeline_desc desc = {SPCI_PASS(bounds, bindings, push_constants), .constants = &pass,
                                     .constant_count = 1};
    SPCI_TRY(spci_create_pipeline(probes->vk, &desc, &probes->bounds[pass], error));
  }
  return SPC_OK;
}

spc_result spci_bind_bounds(const spc_vk_probes *probes, spci_pool_images *images, spc_error *error) {
  const spc_vk *vk = probes->vk;
  const spci_cube_array *bounds = &images->parts[SPC_PART_BOUNDS];
  const uint32_t mips = images->info.parts[SPC_PART_BOUNDS].mips;
  SPCI_TRY(spci_create_sets(vk, &probes->bounds[FIRST_MIP], mips, &images->bounds_sets, error));
  for (uint32_t mip = 0; mip < mips; mip++) {
    const spci_descriptor descriptors[] = {spci_general_image(vk, images->parts[SPC_PART_DISTANCE].cubes),
                                           spci_general_image(vk, bounds->cubes),
                                           spci_general_image(vk, bounds->layers[mip])};
    spci_write_set(vk, &images->bounds_sets, mip, descriptors);
  }
  return SPC_OK;
}

void spci_record_bounds(const spc_vk_probes *probes, VkCommandBuffer commands, const spci_pool_images *images,
                        const uint32_t *cubes, uint32_t count) {
  const spc_cube *shape = &images->info.parts[SPC_PART_BOUNDS];
  push_constants push = {.soft_level = (float)shape->mips - 4};  // 16 texels across
  memcpy(push.cubes, cubes, count * sizeof *cubes);
  for (uint32_t i = 0; i <= shape->mips; i++) {
    const uint32_t pass = i == 0 ? FIRST_MIP : i < shape->mips ? LATER_MIP : SOFTEN;
    if (pass == SOFTEN && push.soft_level == 0) break;
    push.level = i % shape->mips;
    push.size = shape->face_size >> push.level;
    const uint32_t groups = spci_groups(push.size, 8);
    spci_barrier(probes->vk, commands, i ? SPCI_COMPUTE : SPCI_ALL_STAGES, SPCI_COMPUTE);
    spci_dispatch(probes->vk, commands, &probes->bounds[pass], images->bounds_sets.handles[push.level], &push, groups,
                  groups, 6 * count);
  }
  spci_barrier(probes->vk, commands, SPCI_COMPUTE, SPCI_ALL_STAGES);
}
