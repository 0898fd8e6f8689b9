// A compute shader with its layout and descriptor sets.
#ifndef APP_GPU_KERNEL_H
#define APP_GPU_KERNEL_H

#include "gpu/resource.h"

enum { GPU_MAX_BINDINGS = 16, GPU_MAX_CONSTANTS = 16 };

/// What is bound at one binding. In a list, entry i is binding i.
typedef struct gpu_binding {
  VkDescriptorType type;
  VkDescriptorImageInfo image;
  VkDescriptorBufferInfo buffer;
} gpu_binding;

/// Images are in VK_IMAGE_LAYOUT_GENERAL.
gpu_binding gpu_sampled(VkImageView view, VkSampler sampler);
gpu_binding gpu_storage_image(VkImageView view);
gpu_binding gpu_storage_buffer(const gpu_buffer *buffer);
gpu_binding gpu_uniform_buffer(const gpu_buffer *buffer);

/// Looks only at the bindings' types. The caller destroys the layout.
bool gpu_create_set_layout(gpu *g, const gpu_binding *bindings, uint32_t count, VkShaderStageFlags stages,
                           VkDescriptorSetLayout *layout, fault *why);

/// Takes a set from the gpu's pool and writes it.
bool gpu_create_set(gpu *g, VkDescriptorSetLayout layout, const gpu_binding *bindings, uint32_t count,
                    VkDescriptorSet *set, fault *why);
void gpu_write_set(gpu *g, VkDescriptorSet set, const gpu_binding *bindings, uint32_t count);
void gpu_destroy_set(gpu *g, VkDescriptorSet set);

/// The caller destroys the module.
bool gpu_create_shader(gpu *g, const uint32_t *spirv, size_t bytes, VkShaderModule *module, fault *why);

/// Gives constant_id i the 32-bit value constants[i]. The result points into both arrays.
VkSpecializationInfo gpu_specialise(const uint32_t *constants, uint32_t count,
                                    VkSpecializationMapEntry entries[GPU_MAX_CONSTANTS]);

typedef struct gpu_kernel_desc {
  const uint32_t *spirv;
  size_t spirv_bytes;
  const gpu_binding *bindings;  ///< of set 0
  uint32_t binding_count;
  bool probes;  ///< set 1 is specula.glsl's ready-made bindings
  uint32_t push_bytes;
  const uint32_t *constants;
  uint32_t constant_count;
} gpu_kernel_desc;

typedef struct gpu_kernel {
  VkDescriptorSetLayout set_layout;
  VkDescriptorSet set;  ///< holds the description's bindings
  VkPipelineLayout layout;
  VkPipeline pipeline;
  uint32_t push_bytes;
} gpu_kernel;

bool gpu_create_kernel(gpu *g, const gpu_kernel_desc *desc, gpu_kernel *kernel, fault *why);

/// Accepts a zeroed kernel.
void gpu_destroy_kernel(gpu *g, gpu_kernel *kernel);

/// Records a dispatch of x, y, z workgroups, with no barrier. `probes` and `push` are null if unused.
void gpu_dispatch(VkCommandBuffer commands, const gpu_kernel *kernel, const spc_vk_view *probes, const void *push,
                  uint32_t x, uint32_t y, uint32_t z);

#endif
