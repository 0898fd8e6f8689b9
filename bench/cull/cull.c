// GPU time of the cluster cull on the default grid, checked against brute force.
#include <stdio.h>

#include "gpu/stopwatch.h"
#include "host/clusters.h"

enum { REPEATS = 32, ROUNDS = 4, PROBES_PER_POOL = 256 };

typedef struct job {
  host h;
  host_camera camera;
  spc_vk_view view;
  spc_result result;
  spc_error error;
} job;

static void record_cull(VkCommandBuffer commands, void *user) {
  job *j = user;
  const spc_view_desc desc = spc_default_view_desc();
  if (j->result == SPC_OK)
    j->result = spc_vk_prepare_view(j->h.probes, commands, &desc, &j->camera.matrices, &j->view, &j->error);
}

static bool fill(job *j, gpu *g, spc_set *set, uint32_t probes, double spread, fault *why) {
  for (uint32_t pool = 0; pool < probes / PROBES_PER_POOL; pool++) {
    if (!host_add_black_pool(set, PROBES_PER_POOL, why)) return false;
    if (!host_scatter_probes(set, pool, PROBES_PER_POOL, (double[3]){0}, spread, 1, why)) return false;
  }
  j->h.desc.max_views = j->h.desc.max_culled_views = REPEATS;
  return host_open(&j->h, g, set, why) && host_settle(&j->h, why);
}

static bool measure(gpu *g, uint32_t probes, double spread, fault *why) {
  const host_lens lens = {.tangents = {1, 0.5625}, .reversed = true, .infinite = true};
  job j = {.h = {.g = g, .desc = spc_vk_default_probes_desc(), .fetch = host_fetch_black},
           .camera = host_aim(&lens, (double[]){0, 0, spread}, (float[]){0, 0, -1}, (float[]){0, 1, 0})};
  const spc_set_desc desc = spc_default_set_desc();
  spc_set *set = NULL;
  double microseconds = 0;
  host_tally tally = {0};
  bool ok = host_ok(spc_create_set(&desc, &set, &j.error), &j.error, why) && fill(&j, g, set, probes, spread, why);
  // The early rounds warm a GPU up.
  const bool slow = g->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  for (int round = 0; ok && round < (slow ? 1 : ROUNDS); round++) {
    ok = host_frame(&j.h, why) && gpu_time(g, record_cull, &j, slow ? 5 : REPEATS, &microseconds, why) &&
         host_ok(j.result, &j.error, why);
  }
  ok = ok && host_tally_clusters(g, &j.view, 20000, &tally, why);
  if (ok) {
    printf("%4u probes in a %3.0f m cube: %7.1f us; a point has %.1f listed, %.1f that reach it; %u missed\n", probes,
           2 * spread, microseconds, (double)tally.listed / tally.points, (double)tally.reaching / tally.points,
           tally.missed);
  }
  host_close(&j.h);
  spc_destroy_set(set);
  return ok && ((tally.points && !tally.missed) || fault_set(why, "the clusters are wrong"));
}

int main(void) {
  gpu g;
  fault why;
  bool ok = gpu_open(&g, NULL, &why);
  if (ok) printf("Cluster cull, 32x18x24, on %s (target: 20 us for 256 probes)\n", g.properties.deviceName);
  ok = ok && measure(&g, 256, 40, &why) && measure(&g, 256, 10, &why) && measure(&g, 1024, 60, &why);
  if (!ok) fprintf(stderr, "cull: %s\n", why.text);
  gpu_close(&g);
  return !ok;
}
