// Buffers and images, each in its own memory. A failed creation leaves a zeroed object, and every
// destroy function accepts one.
#ifndef APP_GPU_RESOURCE_H
#define APP_GPU_RESOURCE_H

#include "gpu/gpu.h"

typedef enum gpu_place {
  GPU_DEVICE,  ///< fast for shaders; not mapped
  GPU_HOST,    ///< mapped and coherent, for uploads and read-backs
} gpu_place;

typedef struct gpu_buffer {
  VkBuffer buffer;
  VkDeviceMemory memory;
  VkDeviceSize size;
  void *mapped;
} gpu_buffer;

/// Every buffer also has both transfer usages.
bool gpu_create_buffer(gpu *g, VkDeviceSize size, VkBufferUsageFlags usage, gpu_place place, gpu_buffer *buffer,
                       fault *why);

/// Makes a device buffer that holds `data`. Uses gpu_begin and gpu_finish.
bool gpu_upload_buffer(gpu *g, const void *data, VkDeviceSize size, VkBufferUsageFlags usage, gpu_buffer *buffer,
                       fault *why);

void gpu_destroy_buffer(gpu *g, gpu_buffer *buffer);

/// Records a write of `data`, which is copied into the command buffer. `offset` and `bytes` are multiples of 4.
void gpu_update_buffer(VkCommandBuffer commands, const gpu_buffer *to, VkDeviceSize offset, const void *data,
                       size_t bytes);

/// Counts left at 0 mean 1.
typedef struct gpu_image_desc {
  VkFormat format;
  uint32_t width, height;
  uint32_t mips;
  uint32_t layers;          ///< six for each cube
  VkImageViewType type;     ///< of its view; 0 means 2D
  VkImageUsageFlags usage;  ///< single-sampled images also get both transfer usages
  VkSampleCountFlagBits samples;
} gpu_image_desc;

typedef struct gpu_image {
  VkImage image;
  VkDeviceMemory memory;
  VkImageView view;  ///< of all mips and layers
  gpu_image_desc desc;
} gpu_image;

bool gpu_create_image(gpu *g, const gpu_image_desc *desc, gpu_image *image, fault *why);
void gpu_destroy_image(gpu *g, gpu_image *image);

/// A view of some mips and layers, which the caller destroys.
bool gpu_create_view(gpu *g, const gpu_image *image, VkImageViewType type, uint32_t mip, uint32_t mips, uint32_t layer,
                     uint32_t layers, VkImageView *view, fault *why);

/// Changes the whole image's layout, after all earlier commands and before all later ones.
void gpu_transition(VkCommandBuffer commands, const gpu_image *image, VkImageLayout from, VkImageLayout to);

/// Record a copy of one mip, all layers, tightly packed. The image is in VK_IMAGE_LAYOUT_GENERAL.
void gpu_copy_to_image(VkCommandBuffer commands, const gpu_buffer *from, VkDeviceSize offset, const gpu_image *to,
                       uint32_t mip);
void gpu_copy_from_image(VkCommandBuffer commands, const gpu_image *from, uint32_t mip, const gpu_buffer *to,
                         VkDeviceSize offset);

/// The same copies from and to host memory, with gpu_begin and gpu_finish.
bool gpu_write_image(gpu *g, const gpu_image *image, uint32_t mip, const void *texels, size_t bytes, fault *why);
bool gpu_read_image(gpu *g, const gpu_image *image, uint32_t mip, void *texels, size_t bytes, fault *why);

#endif
