#include "image/prefilter.h"

#include <specula/compress.h>
#include <string.h>

// Leaves the image in VK_IMAGE_LAYOUT_GENERAL.
static bool create_cube_image(gpu *device, spc_format format, uint32_t size, uint32_t mips, VkImageUsageFlags usage,
                              gpu_image *image, fault *why) {
  gpu_image_desc desc = {.format = (VkFormat)format,
                         .width = size,
                         .height = size,
                         .mips = mips,
                         .layers = 6,
                         .type = VK_IMAGE_VIEW_TYPE_CUBE,
                         .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT};
  if (!gpu_create_image(device, &desc, image, why)) return false;
  gpu_transition(gpu_begin(device), image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  return gpu_finish(device, why);
}

static bool upload(gpu *device, const spc_cube *cube, const gpu_image *image, fault *why) {
  for (uint32_t level = 0; level < cube->mips; level++) {
    size_t bytes = spc_level_bytes(cube->format, cube->face_size, level);
    if (!gpu_write_image(device, image, level, cube->levels[level], bytes, why)) return false;
  }
  return true;
}

static bool download(gpu *device, const gpu_image *image, float scale, stored_cube *stored, fault *why) {
  uint32_t size = image->desc.width;
  bool ok = stored_cube_create(SPC_FORMAT_RGBA16F, size, image->desc.mips, stored, why);
  stored->scale = scale;
  for (uint32_t level = 0; ok && level < stored->cube.mips; level++) {
    size_t bytes = spc_level_bytes(SPC_FORMAT_RGBA16F, size, level);
    ok = gpu_read_image(device, image, level, stored_cube_level(stored, level), bytes, why);
  }
  if (!ok) stored_cube_free(stored);
  return ok;
}

// Filtering

static bool upload_sharp(gpu *device, const float_cube *cube, filtered_cube *filtered, fault *why) {
  stored_cube sharp;
  bool ok = cube_encode(cube, SPC_FORMAT_RGBA16F, &sharp, why) && upload(device, &sharp.cube, &filtered->radiance, why);
  filtered->scale = sharp.scale;
  stored_cube_free(&sharp);
  return ok;
}

static bool run_filter(gpu *device, const filtered_cube *filtered, fault *why) {
  spc_vk_filter_desc desc = spc_vk_default_filter_desc();
  desc.radiance = filtered->radiance.image;
  desc.irradiance = filtered->irradiance.image;
  desc.face_size = filtered->face_size;
  desc.mips = filtered->mips;
  spc_vk_filter *filter = NULL;
  spc_error error;
  if (!library_ok(spc_vk_create_filter(device->specula, &desc, &filter, &error), &error, why)) return false;
  spc_result result = spc_vk_filter_cubes(filter, gpu_begin(device), (uint32_t[]){0}, 1, 0, SPC_FILTER_STEPS, &error);
  bool ok = gpu_finish(device, why) && library_ok(result, &error, why);
  spc_vk_destroy_filter(filter);
  return ok;
}

bool prefilter_cube(gpu *device, const float_cube *cube, uint32_t mips, filtered_cube *filtered, fault *why) {
  *filtered = (filtered_cube){.face_size = cube->size, .mips = mips ? mips : spc_default_mips(cube->size)};
  const spc_format format = SPC_FORMAT_RGBA16F;
  const VkImageUsageFlags usage = VK_IMAGE_USAGE_STORAGE_BIT;
  size_t bytes;
  bool ok = stored_cube_measure(format, cube->size, filtered->mips, &bytes, why) &&
            create_cube_image(device, format, cube->size, filtered->mips, usage, &filtered->radiance, why) &&
            create_cube_image(device, format, SPC_IRRADIANCE_SIZE, 1, usage, &filtered->irradiance, why) &&
            upload_sharp(device, cube, filtered, why) && run_filter(device, filtered, why);
  if (!ok) filtered_cube_free(device, filtered);
  return ok;
}

void filtered_cube_free(gpu *device, filtered_cube *filtered) {
  gpu_destroy_image(device, &filtered->radiance);
  gpu_destroy_image(device, &filtered->irradiance);
  *filtered = (filtered_cube){0};
}

bool filtered_cube_read(gpu *device, const filtered_cube *filtered, stored_cube *radiance, stored_cube *irradiance,
                        fault *why) {
  *irradiance = (stored_cube){0};
  if (!download(device, &filtered->radiance, filtered->scale, radiance, why)) return false;
  if (download(device, &filtered->irradiance, filtered->scale, irradiance, why)) return true;
  stored_cube_free(radiance);
  return false;
}

// BC6H

static bool run_encoder(gpu *device, const gpu_image *source, const gpu_buffer *blocks, fault *why) {
  spc_vk_encoder_desc desc = spc_vk_default_encoder_desc();
  desc.source = source->image;
  desc.face_size = source->desc.width;
  desc.mips = source->desc.mips;
  desc.blocks = blocks->buffer;
  desc.bytes = blocks->size;
  spc_vk_encoder *encoder = NULL;
  spc_error error;
  if (!library_ok(spc_vk_create_encoder(device->specula, &desc, &encoder, &error), &error, why)) return false;
  spc_result result = spc_vk_encode_cube(encoder, gpu_begin(device), 0, 0, &error);
  bool ok = gpu_finish(device, why) && library_ok(result, &error, why);
  spc_vk_destroy_encoder(encoder);
  return ok;
}

static bool compress_halves(gpu *device, const stored_cube *halves, stored_cube *stored, fault *why) {
  const spc_cube *cube = &halves->cube;
  gpu_image source = {0};
  gpu_buffer blocks = {0};
  bool ok = stored_cube_create(SPC_FORMAT_BC6H, cube->face_size, cube->mips, stored, why) &&
            create_cube_image(device, cube->format, cube->face_size, cube->mips, 0, &source, why) &&
            upload(device, cube, &source, why) &&
            gpu_create_buffer(device, stored->bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_HOST, &blocks, why) &&
            run_encoder(device, &source, &blocks, why);
  stored->scale = halves->scale;
  if (ok) memcpy(stored->memory, blocks.mapped, stored->bytes);
  if (!ok) stored_cube_free(stored);
  gpu_destroy_buffer(device, &blocks);
  gpu_destroy_image(device, &source);
  return ok;
}

// A blit reads through the device's own decoder.
static bool blit_levels(gpu *device, const gpu_image *from, const gpu_image *to, fault *why) {
  VkCommandBuffer commands = gpu_begin(device);
  for (uint32_t level = 0; level < from->desc.mips; level++) {
    int32_t size = (int32_t)(from->desc.width >> level);
    VkImageSubresourceLayers faces = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 6};
    VkImageBlit whole = {faces, {{0, 0, 0}, {size, size, 1}}, faces, {{0, 0, 0}, {size, size, 1}}};
    vkCmdBlitImage(commands, from->image, VK_IMAGE_LAYOUT_GENERAL, to->image, VK_IMAGE_LAYOUT_GENERAL, 1, &whole,
                   VK_FILTER_NEAREST);
  }
  return gpu_finish(device, why);
}

static bool expand_blocks(gpu *device, const spc_cube *cube, float scale, stored_cube *halves, fault *why) {
  if (!device->features.textureCompressionBC) {
    return fault_set(why, "%s cannot read BC6H; choose another with --device", device->properties.deviceName);
  }
  gpu_image blocks = {0}, plain = {0};
  bool ok = create_cube_image(device, SPC_FORMAT_BC6H, cube->face_size, cube->mips, 0, &blocks, why) &&
            create_cube_image(device, SPC_FORMAT_RGBA16F, cube->face_size, cube->mips, 0, &plain, why) &&
            upload(device, cube, &blocks, why) && blit_levels(device, &blocks, &plain, why) &&
            download(device, &plain, scale, halves, why);
  gpu_destroy_image(device, &blocks);
  gpu_destroy_image(device, &plain);
  return ok;
}

bool cube_transcode(gpu *device, const spc_cube *cube, float scale, spc_format format, stored_cube *stored,
                    fault *why) {
  bool expand = cube->format == SPC_FORMAT_BC6H, compress = format == SPC_FORMAT_BC6H;
  if (expand == compress) return cube_convert(cube, scale, format, stored, why);
  *stored = (stored_cube){0};
  stored_cube halves = {0};
  bool ok = expand ? expand_blocks(device, cube, scale, &halves, why) &&
                         cube_convert(&halves.cube, scale, format, stored, why)
                   : cube_convert(cube, scale, SPC_FORMAT_RGBA16F, &halves, why) &&
                         compress_halves(device, &halves, stored, why);
  stored_cube_free(&halves);
  return ok;
}

bool stored_cube_transcode(gpu *device, stored_cube *stored, spc_format format, fault *why) {
  if (stored->cube.format == format) return true;
  stored_cube converted;
  if (!cube_transcode(device, &stored->cube, stored->scale, format, &converted, why)) return false;
  stored_cube_free(stored);
  *stored = converted;
  return true;
}
