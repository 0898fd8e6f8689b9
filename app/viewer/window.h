// A GLFW window and its swapchain. One frame at a time: acquire, record a copy, wait for the GPU, present.
#ifndef APP_VIEWER_WINDOW_H
#define APP_VIEWER_WINDOW_H

#include "gpu/resource.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

enum { WINDOW_MAX_IMAGES = 16 };

typedef struct window {
  gpu *device;
  GLFWwindow *handle;
  VkSurfaceKHR surface;
  VkSwapchainKHR swapchain;
  VkFence acquired;
  VkImage images[WINDOW_MAX_IMAGES];
  uint32_t current;
  VkExtent2D extent;  ///< in pixels
  bool outdated;
} window;

/// Call window_close afterwards, even on failure.
bool window_open(gpu *device, uint32_t width, uint32_t height, window *w, fault *why);
void window_close(window *w);

/// Follows the window's size. `ready` is false if there is nothing to draw into just now.
bool window_acquire(window *w, bool *ready, fault *why);

/// `shown` holds sRGB-encoded values in a UNORM format, in VK_IMAGE_LAYOUT_GENERAL.
void window_copy(const window *w, VkCommandBuffer commands, const gpu_image *shown);

bool window_present(window *w, fault *why);

#endif
