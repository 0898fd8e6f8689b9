// specula devices
#include <stdio.h>

#include "cli/verbs.h"
#include "gpu/gpu.h"

static const char *kind_name(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return "discrete GPU";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return "integrated GPU";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
      return "virtual GPU";
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return "CPU";
    default:
      return "other";
  }
}

static void print_device(uint32_t number, const gpu_listing *device) {
  const VkPhysicalDeviceProperties *properties = &device->properties;
  printf("%u  %s: %s, Vulkan %u.%u", number, properties->deviceName, kind_name(properties->deviceType),
         VK_API_VERSION_MAJOR(properties->apiVersion), VK_API_VERSION_MINOR(properties->apiVersion));
  if (device->lacks) printf(", unusable: lacks %s", device->lacks);
  puts(device->best ? ", the default" : "");
}

bool verb_devices(cli_call *call, fault *why) {
  gpu_listing devices[GPU_MAX_DEVICES];
  uint32_t count;
  if (!options_parse(call, (option_group[]){{0}}, why) || !gpu_list(devices, &count, why)) return false;
  for (uint32_t i = 0; i < count; i++) print_device(i, &devices[i]);
  return true;
}
