// What a frame costs to keep the proxy up to date, with 1,000 moving instances and ten skinned meshes of 5,000
// triangles. Beside it is the plain way: adding every instance again, and building each skinned mesh again on the CPU.
#include <specula/vulkan_proxy.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "crowd.h"
#include "gpu/stopwatch.h"
#include "host/host.h"

enum { FRAMES = 300 };
static const double FRAME_SECONDS = 1.0 / 60;
static const crowd_layout HALL = {.width = 40, .scale = 1};

typedef struct bench {
  gpu g;
  spc_set *set;
  host h;
  spc_proxy *proxy;
  spc_vk_proxy *on_gpu;
  gpu_stopwatch watch;
  crowd crowd;
} bench;

static void require(bool ok, const fault *why) {
  if (ok) return;
  fprintf(stderr, "%s\n", why->text);
  exit(1);
}

static void require_ok(spc_result result, const spc_error *error) {
  fault why;
  if (result != SPC_OK) require(host_ok(result, error, &why), &why);
}

static double thread_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void open_bench(bench *b) {
  fault why;
  spc_error error;
  const spc_set_desc set = spc_default_set_desc();
  spc_proxy_desc proxy = spc_default_proxy_desc();
  proxy.mesh_bytes = CROWD_MESH_BYTES;
  require(gpu_open(&b->g, NULL, &why), &why);
  require_ok(spc_create_set(&set, &b->set, &error), &error);
  require_ok(spc_create_proxy(&proxy, &b->proxy, &error), &error);
  require(host_open(&b->h, &b->g, b->set, &why) && gpu_create_stopwatch(&b->g, &b->watch, &why) &&
              crowd_open(&b->crowd, &b->g, b->proxy, &HALL, &why),
          &why);
  spc_vk_proxy_desc on_gpu = spc_vk_default_proxy_desc();
  on_gpu.probes = b->h.probes;
  on_gpu.proxy = b->proxy;
  require_ok(spc_vk_create_proxy(&on_gpu, &b->on_gpu, &error), &error);
}

static void close_bench(bench *b) {
  spc_vk_destroy_proxy(b->on_gpu);
  spc_destroy_proxy(b->proxy);
  crowd_close(&b->crowd, &b->g);
  gpu_destroy_stopwatch(&b->g, &b->watch);
  host_close(&b->h);
  spc_destroy_set(b->set);
  gpu_close(&b->g);
}

static void add_again(bench *b) {
  spc_error error;
  for (int i = 0; i < CROWD_MOVING; i++) {
    require_ok(spc_remove_instance(b->proxy, b->crowd.ids[i], &error), &error);
    require_ok(spc_add_instance(b->proxy, &b->crowd.instances[i], &b->crowd.ids[i], &error), &error);
  }
}

enum { CPU_MOVE, CPU_DEFORM, CPU_UPDATE, CPU_ALL, GPU_DEFORM, GPU_UPDATE, GPU_ALL, MEASURES };

static void run_frame(bench *b, int frame, bool adds_again, double times[MEASURES][FRAMES]) {
  fault why;
  spc_error error;
  VkCommandBuffer commands = gpu_begin(&b->g);
  require(host_begin(&b->h, commands, &why), &why);
  crowd_animate(&b->crowd, commands, frame * FRAME_SECONDS);
  gpu_start_stopwatch(commands, &b->watch);
  const double start = thread_microseconds();
  if (adds_again) {
    add_again(b);
  } else {
    require_ok(crowd_move(&b->crowd, b->proxy, &error), &error);
  }
  const double moved = thread_microseconds();
  require_ok(spc_vk_deform_meshes(b->on_gpu, commands, b->crowd.poses, CROWD_SKINNED, &error), &error);
  const double deformed = thread_microseconds();
  gpu_lap(commands, &b->watch);
  const double lapped = thread_microseconds();
  require_ok(spc_vk_update_proxy(b->on_gpu, commands, (double[]){0, 2, 0}, NULL, &error), &error);
  const double updated = thread_microseconds();
  gpu_lap(commands, &b->watch);
  double laps[2];
  require(gpu_finish(&b->g, &why) && gpu_read_laps(&b->g, &b->watch, laps, &why), &why);
  const double row[MEASURES] = {moved - start, deformed - moved, updated - lapped, deformed - start + updated - lapped,
                                laps[0],       laps[1],          laps[0] + laps[1]};
  for (int i = 0; i < MEASURES; i++) times[i][frame] = row[i];
}

static void measure(bench *b, bool adds_again) {
  static double times[MEASURES][FRAMES];
  double ms[MEASURES];
  for (int frame = 0; frame < FRAMES; frame++) run_frame(b, frame, adds_again, times);
  for (int i = 0; i < MEASURES; i++) ms[i] = gpu_median(times[i], FRAMES) / 1000;
  printf("%s\n", adds_again ? "Removing and adding every instance" : "Moving every instance");
  printf("  CPU %.3f ms: instances %.3f, deforming %.3f, updating %.3f; one frame in twenty takes %.3f\n", ms[CPU_ALL],
         ms[CPU_MOVE], ms[CPU_DEFORM], ms[CPU_UPDATE], times[CPU_ALL][FRAMES - FRAMES / 20] / 1000);
  printf("  GPU %.3f ms: deforming %.3f, updating %.3f\n", ms[GPU_ALL], ms[GPU_DEFORM], ms[GPU_UPDATE]);
}

int main(void) {
  static bench b;
  open_bench(&b);
  printf("%d instances and %d skinned meshes of %d triangles on %s; medians of %d frames\n", CROWD_MOVING,
         CROWD_SKINNED, CROWD_TRIANGLES, b.g.properties.deviceName, FRAMES);
  measure(&b, false);
  measure(&b, true);
  const double start = thread_microseconds();
  for (int i = 0; i < CROWD_SKINNED; i++) {
    spc_allocation bytes;
    spc_error error;
    require_ok(crowd_build_mesh(&b.crowd, false, &bytes, &error), &error);
    spc_free_allocation(&bytes);
  }
  printf("Building the skinned meshes again\n  CPU %.3f ms\n", (thread_microseconds() - start) / 1000);
  close_bench(&b);
  return 0;
}
