// Times the irradiance volume: laying it out, filling it and sampling it.
//
// With no arguments it takes a school of one classroom, and then of ten. `PROXY X,Y,Z X,Y,Z [COPIES]` takes a
// bake's proxy.spcp, an eye, a target, and how many copies stand in a row.
#include <specula/proxy_part.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "gpu/stopwatch.h"
#include "irradiance/boxes.h"
#include "picture.h"
#include "vulkan/irradiance/gpu_irradiance.h"

// On a GPU, a sample takes as many rays as in a bake by the command.
enum { BAKE_RAYS = 1024, GPU_FILLINGS = 5 };

static const spc_light SUN = {SPC_LIGHT_DIRECTIONAL, {10, 10, 10}, .direction = {0.85F, -0.52F, 0.2F}};
static const double PITCH = 20;  // metres between copies

typedef struct bench {
  gpu g;
  gpu_stopwatch watch;
  bool on_cpu;
  file_bytes part;
  double eye[3], target[3];
  volume_host r;
  double pass_microseconds[SPCI_FILL_PASSES + 1];  ///< the last is for all else
  uint32_t lap_passes[GPU_MAX_LAPS];
  uint32_t bound_pass;
} bench;

// To time each pass, the library's ways to bind and dispatch are replaced by these.
static bench *timed;

static VKAPI_ATTR void VKAPI_CALL note_bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  vkCmdBindPipeline(commands, point, pipeline);
  if (!timed) return;
  const spci_pipeline *passes = timed->r.vk_volume->filler.passes;
  for (timed->bound_pass = 0; timed->bound_pass < SPCI_FILL_PASSES && passes[timed->bound_pass].handle != pipeline;) {
    timed->bound_pass++;
  }
}

static VKAPI_ATTR void VKAPI_CALL lap_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  vkCmdDispatch(commands, x, y, z);
  if (!timed) return;
  timed->lap_passes[timed->watch.laps] = timed->bound_pass;
  gpu_lap(commands, &timed->watch);
}

static double cpu_milliseconds(void) { return 1000.0 * (double)clock() / CLOCKS_PER_SEC; }

// Adds the frame to the passes' times.
static bool time_frame(bench *b, fault *why) {
  VkCommandBuffer commands = gpu_begin(&b->g);
  gpu_start_stopwatch(commands, &b->watch);
  timed = b;
  const bool recorded = volume_host_record_frame(&b->r, commands, why);
  timed = NULL;
  b->lap_passes[b->watch.laps] = SPCI_FILL_PASSES;
  gpu_lap(commands, &b->watch);
  double laps[GPU_MAX_LAPS];
  if (!gpu_finish(&b->g, why) || !recorded || !gpu_read_laps(&b->g, &b->watch, laps, why)) return false;
  for (uint32_t i = 0; i < b->watch.laps; i++) b->pass_microseconds[b->lap_passes[i]] += laps[i];
  return true;
}

static void print_passes(bench *b, const char *what, uint32_t frames) {
  static const char *const names[] = {"planes", "links", "direct", "bounces", "filter", "the rest"};
  double total = 0;
  for (int i = 0; i <= SPCI_FILL_PASSES; i++) total += b->pass_microseconds[i];
  printf("  %s: %.3f ms (", what, total / 1000 / frames);
  for (int i = 0; i <= SPCI_FILL_PASSES; i++) {
    printf("%s %.3f%s", names[i], b->pass_microseconds[i] / 1000 / frames, i < SPCI_FILL_PASSES ? ", " : ")\n");
  }
  memset(b->pass_microseconds, 0, sizeof b->pass_microseconds);
}

// 8 by 10 m, with a band of windows and 20 desks.
static spc_result add_classroom(spc_proxy *proxy, pose where, spc_error *error) {
  solid boxes[64] = {{{-4, 3, -5}, {4, 3.2F, 5}, .albedo = 0.8F},     {{-4.2F, 0, -5}, {-4, 1, 5}, .albedo = 0.7F},
                     {{-4.2F, 2.6F, -5}, {-4, 3, 5}, .albedo = 0.7F}, {{4, 0, -5}, {4.2F, 3, 5}, .albedo = 0.7F},
                     {{-4, 0, -5.2F}, {4, 3, -5}, .albedo = 0.7F},    {{-4, 0, 5}, {4, 3, 5.2F}, .albedo = 0.7F},
                     {{-10, 0, -110}, {10, 0, 110}, .albedo = 0.4F}};
  uint32_t count = 7;
  for (int row = 0; row < 5; row++) {
    for (int column = 0; column < 4; column++) {
      const float x = -3 + 1.7F * (float)column, z = -3.5F + 1.6F * (float)row;
      boxes[count++] = (solid){{x, 0.7F, z}, {x + 0.9F, 0.75F, z + 0.6F}, .albedo = 0.5F};
      boxes[count++] = (solid){{x + 0.4F, 0, z + 0.25F}, {x + 0.5F, 0.7F, z + 0.35F}, .albedo = 0.2F};
    }
  }
  return boxes_add(proxy, boxes, count, where, NULL, error);
}

static bool build_scene(bench *b, uint32_t copies, fault *why) {
  spc_part_info info = {.size = sizeof info};
  spc_error error;
  if (b->part.data && !host_ok(spc_check_part(b->part.data, b->part.size, &info, &error), &error, why)) return false;
  spc_proxy_desc desc = spc_default_proxy_desc();
  desc.max_meshes = desc.max_instances = copies * (info.instance_count + info.mesh_count + 64);
  desc.mesh_bytes += copies * info.mesh_bytes;
  bool ok = volume_host_open(&b->r, &b->g, &desc, why);
  for (uint32_t i = 0; ok && i < copies; i++) {
    const pose where = {0, 1, {PITCH * i, 0, 0}};
    ok = host_ok(b->part.data
                     ? spc_add_part(b->r.proxy, b->part.data, b->part.size, where.position, &(spc_part_id){0}, &error)
                     : add_classroom(b->r.proxy, where, &error),
                 &error, why);
  }
  memcpy(b->r.frame.eyes[0], b->eye, sizeof b->eye);
  b->r.lighting.sky_colour[0] = b->r.lighting.sky_colour[1] = b->r.lighting.sky_colour[2] = 0.2F;
  b->r.filling.rays = b->on_cpu ? b->r.filling.rays : BAKE_RAYS;
  b->r.filling.bounce_rays = b->r.filling.rays / 4;
  b->r.layout.max_samples = b->on_cpu ? b->r.layout.max_samples : SPC_MAX_IRRADIANCE_SAMPLES;
  return ok;
}

// Fills the region from nothing. Only the last of several fillings is kept, since an idle GPU has a low clock.
static bool fill_warm(bench *b, spc_bytes region, fault *why) {
  spc_error error;
  bool ok = true;
  for (int i = 0; ok && i < (b->on_cpu ? 1 : GPU_FILLINGS); i++) {
    ok = host_ok(spc_remove_region(b->r.volume, b->r.region, &error), &error, why) &&
         host_ok(spc_add_region(b->r.volume, region.data, region.size, &b->r.region, &error), &error, why);
    memset(b->pass_microseconds, 0, sizeof b->pass_microseconds);
    do {
      ok = ok && time_frame(b, why);
    } while (ok && spc_vk_irradiance_backlog(b->r.vk_volume) > 0);
  }
  return ok;
}

static bool time_fill(bench *b, fault *why) {
  spc_allocation region = {0};
  spc_region_info info = {.size = sizeof info};
  spc_error error;
  const double start = cpu_milliseconds();
  bool ok = host_ok(spc_lay_out_region(&b->r.layout, &region, &error), &error, why);
  const double layout = cpu_milliseconds() - start;
  ok = ok && host_ok(spc_check_region(region.data, region.size, &info, &error), &error, why) &&
       volume_host_load(&b->r, (spc_bytes){region.data, region.size}, 1, why);
  if (!ok) {
    spc_free_allocation(&region);
    return false;
  }
  size_t file;
  const spc_vk_irradiance *volume = b->r.vk_volume;
  spc_vk_read_back_region(b->r.vk_volume, NULL, b->r.region, NULL, 0, 0, NULL, &file, NULL);
  printf("  %u samples in %u levels; laid out in %.0f ms of CPU\n", info.sample_count, info.level_count, layout);
  printf("  %.2f MiB as a file, %.2f MiB to sample, and %.1f MiB more to fill\n", (double)file / (1 << 20),
         (double)volume->buffer.size / (1 << 20),
         (double)(volume->filler.work.size + volume->filler.links.size) / (1 << 20));
  spc_set_lights(b->r.proxy, &SUN, 1, NULL);
  const spc_frame_desc usual = b->r.frame;
  b->r.frame.seconds = 1;
  b->r.frame.max_rays = UINT64_MAX;
  const double filling = cpu_milliseconds();
  ok = fill_warm(b, (spc_bytes){region.data, region.size}, why);
  spc_free_allocation(&region);
  b->r.frame = usual;
  print_passes(b, "filling", 1);
  if (b->on_cpu) printf("  filling: %.0f ms of CPU\n", cpu_milliseconds() - filling);
  return ok;
}

static bool time_sampling(bench *b, fault *why) {
  picture p;
  double copy, light;
  const uint32_t repeats = b->on_cpu ? 1 : 201, width = b->on_cpu ? 480 : 1920;
  const bool ok = picture_open(&p, &b->r, b->target, width, GPU_DEVICE, why) &&
                  picture_time(&p, PICTURE_LIGHT, repeats, &light, why) &&  // raises an idle GPU's clock
                  picture_time(&p, PICTURE_COPY, repeats, &copy, why) &&
                  picture_time(&p, PICTURE_LIGHT, repeats, &light, why);
  if (ok)
    printf("  sampling %ux%u: %.3f ms, of which %.3f is the pass without it\n", width, p.push.height, light / 1000,
           copy / 1000);
  picture_close(&p);
  return ok;
}

static bool run(bench *b, uint32_t copies, fault *why) {
  printf("%u %s\n", copies, copies == 1 ? "copy" : "copies");
  const bool ok = build_scene(b, copies, why) && time_fill(b, why) && time_sampling(b, why);
  volume_host_close(&b->r);
  return ok;
}

static bool read_point(char *text, double point[3]) {
  for (int k = 0; k < 3; k++) {
    point[k] = strtod(text + (k > 0), &text);
    if (*text != (k < 2 ? ',' : '\0')) return false;
  }
  return true;
}

int main(int argc, char **argv) {
  static bench b = {.eye = {-1.5, 1.2, 4.5}, .target = {-1.24, 0.9, 2.9}};
  setvbuf(stdout, NULL, _IOLBF, 0);
  fault why = {"usage: irradiance [PROXY EYE TARGET [COPIES]]"};
  bool ok = argc == 1 || (argc >= 4 && read_point(argv[2], b.eye) && read_point(argv[3], b.target) &&
                          file_map(argv[1], &b.part, &why));
  ok = ok && gpu_open(&b.g, NULL, &why) && gpu_create_stopwatch(&b.g, &b.watch, &why);
  if (ok) {
    printf("%s\n", b.g.properties.deviceName);
    b.on_cpu = b.g.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    b.g.specula->vkCmdBindPipeline = note_bind;
    b.g.specula->vkCmdDispatch = lap_dispatch;
    ok = run(&b, argc > 4 ? (uint32_t)strtoul(argv[4], NULL, 10) : 1, &why) && (argc > 1 || run(&b, 10, &why));
    gpu_destroy_stopwatch(&b.g, &b.watch);
  }
  gpu_close(&b.g);
  file_unmap(&b.part);
  if (!ok) fprintf(stderr, "%s\n", why.text);
  return !ok;
}
