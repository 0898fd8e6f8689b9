// A pool's cube arrays.
#include <stdio.h>

#include "core/format.h"
#include "vulkan/probes/probes.h"

static const char *const part_names[SPC_PART_COUNT] = {"radiance cubes", "irradiance cubes", "distance cubes",
                                                       "bounds cubes"};

static void destroy_pool_images(const spc_vk *vk, void *object) {
  spci_pool_images *images = object;
  spc_vk_destroy_filter(images->filter);
  spci_vk_release(vk, images->traced);
  spci_destroy_sets(vk, &images->bounds_sets);
  spci_destroy_sets(vk, &images->resample_sets);
  spci_destroy_buffer(vk, &images->staging);
  for (spci_cube_array *array = images->parts; array < images->parts + SPC_PART_COUNT; array++) {
    for (uint32_t mip = 0; mip < SPC_MAX_MIPS; mip++) spci_destroy_view(vk, array->layers[mip]);
    spci_destroy_view(vk, array->cubes);
    spci_destroy_image(vk, &array->image);
  }
  spci_vk_release(vk, images);
}

static spc_result create_part(const spc_vk *vk, spci_pool_images *images, spc_part part, bool written,
                              spc_error *error) {
  const spc_cube *shape = &images->info.parts[part];
  const VkFormat format = (VkFormat)shape->format;
  const VkFormatFeatureFlags features =
      VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT | (written ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : 0);
  char use[64];
  snprintf(use, sizeof use, "%s %s cubes", written ? "write and filter" : "filter", spci_format_name(shape->format));
  SPCI_TRY(spci_require_format(vk, format, features, use, error));
  VkImageUsageFlags usage =
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (written) usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  spci_cube_array *array = &images->parts[part];
  const spci_image_desc desc = {format, shape->face_size, shape->mips, 6 * images->info.cubes, usage, part_names[part],
                                0};
  SPCI_TRY(spci_create_image(vk, &desc, &array->image, error));
  VkImage image = array->image.handle;
  for (uint32_t mip = 0; written && mip < shape->mips; mip++) {
    SPCI_TRY(spci_create_view(vk, image, format, VK_IMAGE_VIEW_TYPE_2D_ARRAY, mip, 1, &array->layers[mip], error));
  }
  return spci_create_view(vk, image, format, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, 0, shape->mips, &array->cubes, error);
}

static spc_result create_staging(const spc_vk_probes *probes, spci_pool_images *images, spc_error *error) {
  images->max_loads = probes->desc.max_loads < images->info.cubes ? probes->desc.max_loads : images->info.cubes;
  const VkDeviceSize region = spci_align(images->info.bytes_per_probe, 16) * images->max_loads;
  return spci_create_buffer(probes->vk, region * probes->desc.frames_in_flight, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                            SPCI_ON_HOST, "staging for loads", &images->staging, error);
}

static spc_result create_filter(const spc_vk_probes *probes, spci_pool_images *images, spc_error *error) {
  spc_vk_filter_desc desc = spc_vk_default_filter_desc();
  desc.radiance = images->parts[SPC_PART_RADIANCE].image.handle;
  desc.irradiance = images->parts[SPC_PART_IRRADIANCE].image.handle;
  desc.face_size = images->info.parts[SPC_PART_RADIANCE].face_size;
  desc.mips = images->info.parts[SPC_PART_RADIANCE].mips;
  desc.cubes = images->info.cubes;
  // Scratch memory is kept only for as many cubes as one frame can capture.
  const uint32_t captures = probes->desc.max_faces < 6 ? 1 : probes->desc.max_faces / 6;
  const uint32_t most = desc.cubes < SPCI_MAX_BATCH ? desc.cubes : SPCI_MAX_BATCH;
  desc.max_batch = images->max_batch = captures < most ? captures : most;
  return spc_vk_create_filter(probes->vk, &desc, &images->filter, error);
}

static spc_result create_objects(const spc_vk_probes *probes, uint32_t pool, spci_pool_images *images,
                                 spc_error *error) {
  const bool baked = spci_pool_is_baked(probes->desc.set, pool);
  SPCI_TRY(spc_get_pool(probes->desc.set, pool, &images->info, error));
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
    SPCI_TRY(create_part(probes->vk, images, part, !baked || part == SPC_PART_BOUNDS, error));
  }
  SPCI_TRY(spci_bind_bounds(probes, images, error));
  if (baked) return create_staging(probes, images, error);
  if (probes->pools[pool]) SPCI_TRY(spci_bind_resample(probes, probes->pools[pool], images, error));
  images->traced = spci_vk_allocate(probes->vk, images->info.cubes * sizeof *images->traced);
  if (!images->traced) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for pool %u", pool);
  return create_filter(probes, images, error);
}

spc_result spci_create_pool_images(const spc_vk_probes *probes, uint32_t pool, spci_pool_images **images,
                                   spc_error *error) {
  spci_pool_images *made = *images = spci_vk_allocate(probes->vk, sizeof *made);
  if (!made) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for pool %u", pool);
  made->retired.destroy = destroy_pool_images;
  made->info.size = sizeof made->info;
  const spc_result result = create_objects(probes, pool, made, error);
  if (result != SPC_OK) destroy_pool_images(probes->vk, made);
  return result;
}

bool spci_pool_images_fit(const spc_set *set, uint32_t pool, const spci_pool_images *images) {
  spc_pool_info info = {.size = sizeof info};
  if (spc_get_pool(set, pool, &info, NULL) != SPC_OK || info.cubes != images->info.cubes) return false;
  if (spci_pool_is_baked(set, pool) != !images->filter || !spci_same_parts(info.parts, images->info.parts))
    return false;
  for (uint32_t cube = 0; cube < info.cubes; cube++) {
    const uint32_t source = spci_resample_source(set, pool, cube);
    if (source != SPCI_NO_CUBE && source != cube) return false;
  }
  return true;
}

void spci_init_pool_layouts(const spc_vk *vk, VkCommandBuffer commands, spci_pool_images *images) {
  for (spc_part part = 0; part < SPC_PART_COUNT; part++)
    spci_init_image_layout(vk, commands, images->parts[part].image.handle);
  images->layouts_ready = true;
}
