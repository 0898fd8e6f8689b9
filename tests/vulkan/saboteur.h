// A device and a heap that fail when told to.
#ifndef TESTS_VULKAN_SABOTEUR_H
#define TESTS_VULKAN_SABOTEUR_H

#include "gpu/gpu.h"

typedef struct saboteur {
  uint32_t calls;      ///< that could have failed
  uint32_t fail_at;    ///< the call to fail, from 1
  bool lost;           ///< from that call on, Vulkan says that the device is lost
  bool empty_shaders;  ///< pipelines do nothing, and are quick to make
  const char *hidden;  ///< a function that cannot be found
  VkFormat unsupported;
  spc_result expected;  ///< for the failure that it last made
  int64_t live;         ///< blocks of the library's and of the driver's
} saboteur;

extern saboteur sabotage;

spc_vk_desc sabotaged_desc(const gpu *g);

#endif
