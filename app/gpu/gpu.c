#include "gpu/gpu.h"

#include "gpu/instance.h"

bool gpu_ok(VkResult result, const char *doing, fault *why) {
  switch (result) {
    case VK_SUCCESS:
      return true;
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return fault_set(why, "no Vulkan device; install a GPU driver, or mesa-vulkan-drivers for lavapipe");
    case VK_ERROR_LAYER_NOT_PRESENT:
      return fault_set(why, "SPECULA_VALIDATE needs the validation layer; install vulkan-validationlayers");
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return fault_set(why, "out of memory while %s", doing);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return fault_set(why, "out of GPU memory while %s", doing);
    case VK_ERROR_DEVICE_LOST:
      return fault_set(why, "the GPU was lost while %s", doing);
    default:
      return fault_set(why, "Vulkan error %d while %s", result, doing);
  }
}

static VkPhysicalDeviceFeatures useful_features(VkPhysicalDevice device) {
  VkPhysicalDeviceFeatures has;
  vkGetPhysicalDeviceFeatures(device, &has);
  return (VkPhysicalDeviceFeatures){
      .imageCubeArray = VK_TRUE,
      .textureCompressionBC = has.textureCompressionBC,
      .shaderStorageImageExtendedFormats = has.shaderStorageImageExtendedFormats,
      .samplerAnisotropy = has.samplerAnisotropy,
      .independentBlend = has.independentBlend,
      .dualSrcBlend = has.dualSrcBlend,
      .depthClamp = has.depthClamp,
      .depthBiasClamp = has.depthBiasClamp,
      .sampleRateShading = has.sampleRateShading,
      .fullDrawIndexUint32 = has.fullDrawIndexUint32,
  };
}

static bool open_device(gpu *g, bool swapchain, fault *why) {
  g->features = useful_features(g->physical);
  const VkDeviceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &(VkPhysicalDeviceVulkan13Features){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                   .dynamicRendering = VK_TRUE,
                                                   .synchronization2 = VK_TRUE,
                                                   .maintenance4 = VK_TRUE},
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                      .queueFamilyIndex = g->queue_family,
                                                      .queueCount = 1,
                                                      .pQueuePriorities = &(float){1}},
      .enabledExtensionCount = swapchain,
      .ppEnabledExtensionNames = &(const char *){VK_KHR_SWAPCHAIN_EXTENSION_NAME},
      .pEnabledFeatures = &g->features,
  };
  if (!gpu_ok(vkCreateDevice(g->physical, &info, NULL, &g->device), "opening the device", why)) return false;
  vkGetDeviceQueue(g->device, g->queue_family, 0, &g->queue);
  vkGetPhysicalDeviceMemoryProperties(g->physical, &g->memory);
  return true;
}

static bool make_commands(gpu *g, fault *why) {
  const char *doing = "making a command buffer";
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = g->queue_family};
  if (!gpu_ok(vkCreateCommandPool(g->device, &pool, NULL, &g->command_pool), doing, why)) return false;
  const VkCommandBufferAllocateInfo buffer = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = g->command_pool, .commandBufferCount = 1};
  const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  return gpu_ok(vkAllocateCommandBuffers(g->device, &buffer, &g->commands), doing, why) &&
         gpu_ok(vkCreateFence(g->device, &fence, NULL, &g->fence), doing, why);
}

static bool make_descriptor_pool(gpu *g, fault *why) {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2048},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1024},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1024},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 512},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 128}};
  const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                           .maxSets = 512,
                                           .poolSizeCount = sizeof sizes / sizeof *sizes,
                                           .pPoolSizes = sizes};
  return gpu_ok(vkCreateDescriptorPool(g->device, &info, NULL, &g->descriptor_pool), "making descriptors", why);
}

static bool make_sampler(gpu *g, VkFilter filter, VkSampler *sampler, fault *why) {
  const VkSamplerCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = filter == VK_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      .maxLod = VK_LOD_CLAMP_NONE,
  };
  return gpu_ok(vkCreateSampler(g->device, &info, NULL, sampler), "making a sampler", why);
}

spc_vk_desc gpu_specula_desc(const gpu *g) {
  spc_vk_desc desc = spc_vk_default_desc();
  desc.get_instance_proc_addr = vkGetInstanceProcAddr;
  desc.instance = g->instance;
  desc.physical_device = g->physical;
  desc.device = g->device;
  desc.debug_names = g->messenger != VK_NULL_HANDLE;
  return desc;
}

static bool start_specula(gpu *g, fault *why) {
  const spc_vk_desc desc = gpu_specula_desc(g);
  spc_error error;
  return spc_vk_create(&desc, &g->specula, &error) == SPC_OK || fault_set(why, "%s", error.text);
}

bool gpu_open(gpu *g, const gpu_options *options, fault *why) {
  const gpu_options chosen = options ? *options : (gpu_options){0};
  *g = (gpu){0};
  const bool ok = gpu_open_instance(g, &chosen, why) && gpu_choose_device(g, chosen.device, why) &&
                  open_device(g, chosen.swapchain, why) && make_commands(g, why) && make_descriptor_pool(g, why) &&
                  make_sampler(g, VK_FILTER_LINEAR, &g->linear, why) &&
                  make_sampler(g, VK_FILTER_NEAREST, &g->nearest, why) && start_specula(g, why);
  if (!ok) gpu_close(g);
  return ok;
}

void gpu_close(gpu *g) {
  if (g->device) {
    vkDeviceWaitIdle(g->device);
    spc_vk_destroy(g->specula);
    vkDestroySampler(g->device, g->nearest, NULL);
    vkDestroySampler(g->device, g->linear, NULL);
    vkDestroyDescriptorPool(g->device, g->descriptor_pool, NULL);
    vkDestroyFence(g->device, g->fence, NULL);
    vkDestroyCommandPool(g->device, g->command_pool, NULL);
    vkDestroyDevice(g->device, NULL);
  }
  gpu_close_instance(g);
  *g = (gpu){0};
}

static void barrier_before(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
  const VkMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .dstAccessMask = access};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void gpu_barrier(VkCommandBuffer commands) {
  barrier_before(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

VkCommandBuffer gpu_begin(gpu *g) {
  // A failure here shows again in vkEndCommandBuffer.
  vkResetCommandBuffer(g->commands, 0);
  vkBeginCommandBuffer(g->commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                                                .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT});
  gpu_barrier(g->commands);
  return g->commands;
}

bool gpu_finish(gpu *g, fault *why) {
  const char *doing = "running commands";
  const VkSubmitInfo submit = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &g->commands};
  barrier_before(g->commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  return gpu_ok(vkEndCommandBuffer(g->commands), doing, why) &&
         gpu_ok(vkQueueSubmit(g->queue, 1, &submit, g->fence), doing, why) &&
         gpu_ok(vkWaitForFences(g->device, 1, &g->fence, VK_TRUE, UINT64_MAX), doing, why) &&
         gpu_ok(vkResetFences(g->device, 1, &g->fence), doing, why);
}
