#include "profile.h"

#include <stdio.h>
#include <string.h>

#include "vulkan/irradiance/gpu_irradiance.h"

// A span's kind has a bit for each pass that it runs, and none for transfers.
enum { FACES = SPCI_FILL_PASSES, BOUNDS, FILTER, PASSES };

static struct {
  gpu_stopwatch *watch;
  const render_probes *probes;
  uint32_t kind, kinds[GPU_MAX_LAPS];
  double microseconds[1 << PASSES];
} profile;

static uint32_t pass_of(VkPipeline pipeline) {
  const spc_vk_irradiance *volume = profile.probes->volume;
  for (uint32_t i = 0; i < SPCI_FILL_PASSES; i++) {
    if (pipeline == volume->filler.passes[i].handle) return i;
  }
  for (uint32_t i = 0; i < SPCI_BOUNDS_PASSES; i++) {
    if (pipeline == profile.probes->vk->bounds[i].handle) return BOUNDS;
  }
  return pipeline == volume->relighter.pass.handle || pipeline == volume->relighter.copy_bounds.handle ? FACES : FILTER;
}

static VKAPI_ATTR void VKAPI_CALL note_bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  vkCmdBindPipeline(commands, point, pipeline);
  profile.kind |= 1U << pass_of(pipeline);
}

static VKAPI_ATTR void VKAPI_CALL lap_at_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                                                 VkPipelineStageFlags after, VkDependencyFlags flags,
                                                 uint32_t memory_count, const VkMemoryBarrier *memory,
                                                 uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                                                 uint32_t image_count, const VkImageMemoryBarrier *images) {
  vkCmdPipelineBarrier(commands, before, after, flags, memory_count, memory, buffer_count, buffers, image_count,
                       images);
  profile.kinds[profile.watch->laps] = profile.kind;
  profile.kind = 0;
  gpu_lap(commands, profile.watch);
}

void profile_start(gpu *g, gpu_stopwatch *watch, const render_probes *probes) {
  profile.watch = watch;
  profile.probes = probes;
  memset(profile.kinds, 0, sizeof profile.kinds);
  g->specula->vkCmdBindPipeline = note_bind;
  g->specula->vkCmdPipelineBarrier = lap_at_barrier;
}

void profile_stop(gpu *g) {
  g->specula->vkCmdBindPipeline = vkCmdBindPipeline;
  g->specula->vkCmdPipelineBarrier = vkCmdPipelineBarrier;
}

void profile_add(const double *microseconds, uint32_t laps) {
  for (uint32_t i = 0; i < laps; i++) profile.microseconds[profile.kinds[i]] += microseconds[i];
}

void profile_print(uint32_t frames) {
  static const char *const names[PASSES] = {
      [SPCI_FIT_PLANES] = "planes", [SPCI_TRACE_LINKS] = "links", [SPCI_GATHER_DIRECT] = "direct",
      [SPCI_BOUNCE] = "bounce",     [SPCI_PUBLISH] = "publish",   [FACES] = "faces",
      [BOUNDS] = "bounds",          [FILTER] = "filter"};
  printf("    between barriers, in us: transfers %.0f", profile.microseconds[0] / frames);
  for (uint32_t kind = 1; kind < 1 << PASSES; kind++) {
    if (profile.microseconds[kind] == 0) continue;
    for (uint32_t pass = 0; pass < PASSES; pass++) {
      if (kind >> pass & 1) printf("%s%s", kind % (1U << pass) ? "+" : ", ", names[pass]);
    }
    printf(" %.0f", profile.microseconds[kind] / frames);
  }
  printf("\n");
  memset(profile.microseconds, 0, sizeof profile.microseconds);
}
