// GPU time, from timestamps.
#ifndef APP_GPU_STOPWATCH_H
#define APP_GPU_STOPWATCH_H

#include "gpu/gpu.h"

enum { GPU_MAX_LAPS = 1024 };

typedef struct gpu_stopwatch {
  VkQueryPool pool;
  uint32_t laps;
} gpu_stopwatch;

bool gpu_create_stopwatch(gpu *g, gpu_stopwatch *watch, fault *why);
void gpu_destroy_stopwatch(gpu *g, gpu_stopwatch *watch);

/// Forgets all laps and starts the first when earlier commands have finished. Outside a render pass.
void gpu_start_stopwatch(VkCommandBuffer commands, gpu_stopwatch *watch);

/// Ends a lap when earlier commands have finished, and starts the next.
void gpu_lap(VkCommandBuffer commands, gpu_stopwatch *watch);

/// After gpu_finish: writes each lap's microseconds.
bool gpu_read_laps(gpu *g, const gpu_stopwatch *watch, double *microseconds, fault *why);

/// Sorts the values and returns the middle one.
double gpu_median(double *microseconds, uint32_t count);

/// The median microseconds of `repeats` runs of what `record` records, a barrier after each.
bool gpu_time(gpu *g, void (*record)(VkCommandBuffer commands, void *user), void *user, uint32_t repeats,
              double *microseconds, fault *why);

#endif
