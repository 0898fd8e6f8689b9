#include "gpu/stopwatch.h"

#include <stdlib.h>

bool gpu_create_stopwatch(gpu *g, gpu_stopwatch *watch, fault *why) {
  const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = GPU_MAX_LAPS + 1};
  *watch = (gpu_stopwatch){0};
  return gpu_ok(vkCreateQueryPool(g->device, &info, NULL, &watch->pool), "making timestamps", why);
}

void gpu_destroy_stopwatch(gpu *g, gpu_stopwatch *watch) {
  if (watch->pool) vkDestroyQueryPool(g->device, watch->pool, NULL);
  *watch = (gpu_stopwatch){0};
}

void gpu_start_stopwatch(VkCommandBuffer commands, gpu_stopwatch *watch) {
  watch->laps = 0;
  vkCmdResetQueryPool(commands, watch->pool, 0, GPU_MAX_LAPS + 1);
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, watch->pool, 0);
}

void gpu_lap(VkCommandBuffer commands, gpu_stopwatch *watch) {
  if (watch->laps == GPU_MAX_LAPS) return;
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, watch->pool, ++watch->laps);
}

bool gpu_read_laps(gpu *g, const gpu_stopwatch *watch, double *microseconds, fault *why) {
  uint64_t ticks[GPU_MAX_LAPS + 1];
  const VkResult result = vkGetQueryPoolResults(g->device, watch->pool, 0, watch->laps + 1, sizeof ticks, ticks,
                                                sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  if (!gpu_ok(result, "reading timestamps", why)) return false;
  for (uint32_t i = 0; i < watch->laps; i++) {
    microseconds[i] = (double)(ticks[i + 1] - ticks[i]) * g->properties.limits.timestampPeriod / 1000;
  }
  return true;
}

static int ascending(const void *a, const void *b) {
  const double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

double gpu_median(double *microseconds, uint32_t count) {
  qsort(microseconds, count, sizeof *microseconds, ascending);
  return microseconds[count / 2];
}

bool gpu_time(gpu *g, void (*record)(VkCommandBuffer commands, void *user), void *user, uint32_t repeats,
              double *microseconds, fault *why) {
  gpu_stopwatch watch;
  if (!gpu_create_stopwatch(g, &watch, why)) return false;
  VkCommandBuffer commands = gpu_begin(g);
  gpu_start_stopwatch(commands, &watch);
  for (uint32_t i = 0; i < repeats; i++) {
    record(commands, user);
    gpu_barrier(commands);
    gpu_lap(commands, &watch);
  }
  double laps[GPU_MAX_LAPS] = {0};
  const bool ok = gpu_finish(g, why) && gpu_read_laps(g, &watch, laps, why);
  if (ok) *microseconds = gpu_median(laps, watch.laps);
  gpu_destroy_stopwatch(g, &watch);
  return ok;
}
