#include "gpu/resource.h"

#include <string.h>
#include "gpu/capabilities.h"

static uint32_t find_memory(const gpu *g, uint32_t allowed, VkMemoryPropertyFlags flags) {
  for (uint32_t i = 0; i < g->memory.memoryTypeCount; i++) {
    if ((allowed >> i & 1) && (g->memory.memoryTypes[i].propertyFlags & flags) == flags) return i;
  }
  return UINT32_MAX;
}

static bool allocate(gpu *g, const VkMemoryRequirements *requirements, gpu_place place, VkDeviceMemory *memory,
                     fault *why) {
  const VkMemoryPropertyFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags required = place == GPU_HOST ? host : 0;
  const VkMemoryPropertyFlags preferred =
      place == GPU_HOST ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  uint32_t type = find_memory(g, requirements->memoryTypeBits, required | preferred);
  if (type == UINT32_MAX) type = find_memory(g, requirements->memoryTypeBits, required);
  const VkMemoryAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = requirements->size, .memoryTypeIndex = type};
  return gpu_ok(vkAllocateMemory(g->device, &info, NULL, memory), "allocating memory", why);
}

static bool back_buffer(gpu *g, gpu_buffer *buffer, gpu_place place, fault *why) {
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(g->device, buffer->buffer, &requirements);
  return allocate(g, &requirements, place, &buffer->memory, why) &&
         gpu_ok(vkBindBufferMemory(g->device, buffer->buffer, buffer->memory, 0), "binding a buffer", why) &&
         (place != GPU_HOST ||
          gpu_ok(vkMapMemory(g->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped), "mapping memory", why));
}

bool gpu_create_buffer(gpu *g, VkDeviceSize size, VkBufferUsageFlags usage, gpu_place place, gpu_buffer *buffer,
                       fault *why) {
  *buffer = (gpu_buffer){.size = size ? size : 4};  // Vulkan has no empty buffers
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = buffer->size,
      .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  const bool ok = gpu_ok(vkCreateBuffer(g->device, &info, NULL, &buffer->buffer), "making a buffer", why) &&
                  back_buffer(g, buffer, place, why);
  if (!ok) gpu_destroy_buffer(g, buffer);
  return ok;
}

static bool stage(gpu *g, const void *data, size_t size, gpu_buffer *staging, fault *why) {
  if (!gpu_create_buffer(g, size, 0, GPU_HOST, staging, why)) return false;
  if (size) memcpy(staging->mapped, data, size);
  return true;
}

bool gpu_upload_buffer(gpu *g, const void *data, VkDeviceSize size, VkBufferUsageFlags usage, gpu_buffer *buffer,
                       fault *why) {
  gpu_buffer staging = {0};
  bool ok = gpu_create_buffer(g, size, usage, GPU_DEVICE, buffer, why) && stage(g, data, size, &staging, why);
  if (ok) {
    vkCmdCopyBuffer(gpu_begin(g), staging.buffer, buffer->buffer, 1, &(VkBufferCopy){.size = buffer->size});
    ok = gpu_finish(g, why);
  }
  gpu_destroy_buffer(g, &staging);
  if (!ok) gpu_destroy_buffer(g, buffer);
  return ok;
}

void gpu_destroy_buffer(gpu *g, gpu_buffer *buffer) {
  if (buffer->buffer) vkDestroyBuffer(g->device, buffer->buffer, NULL);
  if (buffer->memory) vkFreeMemory(g->device, buffer->memory, NULL);
  *buffer = (gpu_buffer){0};
}

void gpu_update_buffer(VkCommandBuffer commands, const gpu_buffer *to, VkDeviceSize offset, const void *data,
                       size_t bytes) {
  const size_t most = 65536;  // vkCmdUpdateBuffer's limit
  for (size_t done = 0; done < bytes; done += most) {
    vkCmdUpdateBuffer(commands, to->buffer, offset + done, bytes - done < most ? bytes - done : most,
                      (const char *)data + done);
  }
}

static VkImageAspectFlags aspect_of(const gpu_image *image) {
  const bool depth = image->desc.format == VK_FORMAT_D32_SFLOAT || image->desc.format == VK_FORMAT_D16_UNORM;
  return depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static uint32_t at_least_one(uint32_t count) { return count ? count : 1; }

static gpu_image_desc with_defaults(gpu_image_desc desc) {
  desc.mips = at_least_one(desc.mips);
  desc.layers = at_least_one(desc.layers);
  desc.samples = at_least_one(desc.samples);
  if (desc.type == VK_IMAGE_VIEW_TYPE_1D) desc.type = VK_IMAGE_VIEW_TYPE_2D;
  if (desc.samples == VK_SAMPLE_COUNT_1_BIT) {
    desc.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  }
  return desc;
}

static bool back_image(gpu *g, gpu_image *image, fault *why) {
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(g->device, image->image, &requirements);
  return allocate(g, &requirements, GPU_DEVICE, &image->memory, why) &&
         gpu_ok(vkBindImageMemory(g->device, image->image, image->memory, 0), "binding an image", why);
}

bool gpu_create_image(gpu *g, const gpu_image_desc *desc, gpu_image *image, fault *why) {
  const gpu_image_desc d = with_defaults(*desc);
  const bool cube = d.type == VK_IMAGE_VIEW_TYPE_CUBE || d.type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  const VkPhysicalDeviceLimits *limits = &g->properties.limits;
  const uint32_t limit = cube ? limits->maxImageDimensionCube : limits->maxImageDimension2D;
  *image = (gpu_image){0};
  if (d.width > limit || d.height > limit) {
    return fault_set(why, "an image of %ux%u is past this GPU's limit of %u a side", d.width, d.height, limit);
  }
  if (!gpu_require_usage(g, d.format, d.usage, why)) return false;
  image->desc = d;
  const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = d.format,
                                  .extent = {d.width, d.height, 1},
                                  .mipLevels = d.mips,
                                  .arrayLayers = d.layers,
                                  .samples = d.samples,
                                  .usage = d.usage};
  const bool ok = gpu_ok(vkCreateImage(g->device, &info, NULL, &image->image), "making an image", why) &&
                  back_image(g, image, why) &&
                  gpu_create_view(g, image, d.type, 0, d.mips, 0, d.layers, &image->view, why);
  if (!ok) gpu_destroy_image(g, image);
  return ok;
}

void gpu_destroy_image(gpu *g, gpu_image *image) {
  if (image->view) vkDestroyImageView(g->device, image->view, NULL);
  if (image->image) vkDestroyImage(g->device, image->image, NULL);
  if (image->memory) vkFreeMemory(g->device, image->memory, NULL);
  *image = (gpu_image){0};
}

bool gpu_create_view(gpu *g, const gpu_image *image, VkImageViewType type, uint32_t mip, uint32_t mips, uint32_t layer,
                     uint32_t layers, VkImageView *view, fault *why) {
  const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = image->image,
                                      .viewType = type,
                                      .format = image->desc.format,
                                      .subresourceRange = {aspect_of(image), mip, mips, layer, layers}};
  return gpu_ok(vkCreateImageView(g->device, &info, NULL, view), "making an image view", why);
}

void gpu_transition(VkCommandBuffer commands, const gpu_image *image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image->image,
      .subresourceRange = {aspect_of(image), 0, image->desc.mips, 0, image->desc.layers},
  };
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0,
                       NULL, 1, &barrier);
}

static VkBufferImageCopy whole_mip(const gpu_image *image, uint32_t mip, VkDeviceSize offset) {
  return (VkBufferImageCopy){
      .bufferOffset = offset,
      .imageSubresource = {aspect_of(image), mip, 0, image->desc.layers},
      .imageExtent = {at_least_one(image->desc.width >> mip), at_least_one(image->desc.height >> mip), 1}};
}

void gpu_copy_to_image(VkCommandBuffer commands, const gpu_buffer *from, VkDeviceSize offset, const gpu_image *to,
                       uint32_t mip) {
  const VkBufferImageCopy region = whole_mip(to, mip, offset);
  vkCmdCopyBufferToImage(commands, from->buffer, to->image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

void gpu_copy_from_image(VkCommandBuffer commands, const gpu_image *from, uint32_t mip, const gpu_buffer *to,
                         VkDeviceSize offset) {
  const VkBufferImageCopy region = whole_mip(from, mip, offset);
  vkCmdCopyImageToBuffer(commands, from->image, VK_IMAGE_LAYOUT_GENERAL, to->buffer, 1, &region);
}

bool gpu_write_image(gpu *g, const gpu_image *image, uint32_t mip, const void *texels, size_t bytes, fault *why) {
  gpu_buffer staging;
  if (!stage(g, texels, bytes, &staging, why)) return false;
  gpu_copy_to_image(gpu_begin(g), &staging, 0, image, mip);
  const bool ok = gpu_finish(g, why);
  gpu_destroy_buffer(g, &staging);
  return ok;
}

bool gpu_read_image(gpu *g, const gpu_image *image, uint32_t mip, void *texels, size_t bytes, fault *why) {
  gpu_buffer staging;
  if (!gpu_create_buffer(g, bytes, 0, GPU_HOST, &staging, why)) return false;
  gpu_copy_from_image(gpu_begin(g), image, mip, &staging, 0);
  const bool ok = gpu_finish(g, why);
  if (ok) memcpy(texels, staging.mapped, bytes);
  gpu_destroy_buffer(g, &staging);
  return ok;
}
