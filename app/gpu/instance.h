// The Vulkan instance, and the choice among its devices.
#ifndef APP_GPU_INSTANCE_H
#define APP_GPU_INSTANCE_H

#include "gpu/gpu.h"

bool gpu_open_instance(gpu *g, const gpu_options *options, fault *why);
void gpu_close_instance(gpu *g);

/// Sets the physical device and the queue family.
bool gpu_choose_device(gpu *g, const char *wanted, fault *why);

#endif
