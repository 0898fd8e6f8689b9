// GPU time and memory of live 128-pixel probes. The host's own drawing is outside every timed span.
#include <math.h>
#include <stdio.h>

#include "gpu/stopwatch.h"
#include "host/heap.h"
#include "host/host.h"

enum { FACE_SIZE = 128, PROBES = 64, SPARES = 2, REPEATS = 31, FRAMES_PER_SUBMIT = 16, MAX_FRAMES = 1024 };

static const host_solid solids[] = {{.extent = {20, 3, 20}, .emission = {0.5f, 0.25f, 0.125f}},
                                    {.centre = {0, 1, 2}, .radius = 0.4f, .emission = {90, 80, 60}},
                                    {.centre = {-2, -1, 1}, .extent = {0.3f, 2, 0.3f}, .emission = {0.1f, 0.2f, 0.1f}}};

typedef struct bench {
  gpu g;
  host h;
  spc_set *set;
  host_heap heap;
  spc_probe_id ids[PROBES];
  gpu_stopwatch watch;
  spc_error error;
  fault why;
} bench;

#define CALL(b, function, ...) host_ok(function(__VA_ARGS__, &(b)->error), &(b)->error, &(b)->why)

static bool make_set(bench *b, uint32_t probes) {
  spc_set_desc set = spc_default_set_desc();
  set.bounces = 1;
  set.fade_seconds = 0;
  spc_pool_desc pool = spc_default_pool_desc();
  pool.max_resident = probes;
  pool.spares = SPARES;
  bool ok = CALL(b, spc_create_set, &set, &b->set) && CALL(b, spc_add_pool, b->set, &pool, NULL);
  for (uint32_t i = 0; ok && i < probes; i++) {
    spc_probe_desc probe = spc_default_probe_desc();
    const uint32_t row = i / 8;
    probe.shape = SPC_SHAPE_SPHERE;
    probe.position[0] = 2.0 * (i % 8);
    probe.position[2] = -2.0 * row;
    probe.radius = 2;
    probe.range = 64;
    ok = CALL(b, spc_add_probe, b->set, &probe, &b->ids[i]);
  }
  return ok;
}

static bool open_host(bench *b, spc_vk *vk, uint32_t probes, uint32_t frames_in_flight) {
  b->h = (host){.g = &b->g,
                .vk = vk,
                .desc = spc_vk_default_probes_desc(),
                .scene = {.solids = solids, .count = 3},
                .style.lens = {.reversed = true, .infinite = true}};
  b->h.desc.frames_in_flight = frames_in_flight;
  return make_set(b, probes) && host_open(&b->h, &b->g, b->set, &b->why);
}

static void close_host(bench *b) {
  host_close(&b->h);
  spc_destroy_set(b->set);
  b->set = NULL;
}

static bool report_memory(bench *b) {
  spc_vk_desc desc = gpu_specula_desc(&b->g);
  b->heap.g = &b->g;
  desc.device_allocator = host_heap_allocator(&b->heap);
  spc_vk *vk = NULL;
  double mib[2] = {0};
  bool ok = CALL(b, spc_vk_create, &desc, &vk);
  for (uint32_t i = 0; ok && i < 2; i++) {
    ok = open_host(b, vk, PROBES / 2 * (i + 1), 2);
    mib[i] = (double)b->heap.bytes / (1 << 20);
    close_host(b);
  }
  spc_vk_destroy(vk);
  if (ok)
    printf("memory for one more probe   %8.3f MiB (target 1.6); %.1f MiB in all for %d probes and %d spares\n",
           2 * (mib[1] - mib[0]) / PROBES, mib[1], PROBES, SPARES);
  return ok;
}

/// The first probe's -Y face sees only the floor, 3 m down.
static bool check_floor(bench *b) {
  gpu_buffer memory = {0};
  spc_baked baked;
  bool ok = host_read_back(&b->h, b->ids[0], &memory, &baked, &b->why);
  for (uint32_t y = FACE_SIZE / 2; ok && y < FACE_SIZE; y++) {
    for (uint32_t x = 0; ok && x < FACE_SIZE; x++) {
      const size_t texel = (3 * FACE_SIZE + y) * FACE_SIZE + x;
      const double u = (2.0 * x + 1) / FACE_SIZE - 1, v = (2.0 * y + 1) / FACE_SIZE - 1;
      const double code = 3 * sqrt(1 + u * u + v * v) / baked.probe.range * 65535;
      const uint16_t *colour = (const uint16_t *)baked.parts[SPC_PART_RADIANCE].levels[0] + 4 * texel;
      const uint16_t distance = ((const uint16_t *)baked.parts[SPC_PART_DISTANCE].levels[0])[texel];
      if (fabs(distance - code) < 0.6 && colour[0] == 0x3800 && colour[2] == 0x3000) continue;
      ok = fault_set(&b->why, "floor texel (%u, %u) has distance %u for %.1f, and red %#x", x, y, distance, code,
                     colour[0]);
    }
  }
  gpu_destroy_buffer(&b->g, &memory);
  return ok;
}

/// One drawing stands for all six faces, so that the library's work is one unbroken span.
static bool time_one_update(bench *b, double laps[2]) {
  spc_face faces[6];
  spc_vk_capture capture;
  VkCommandBuffer commands = gpu_begin(&b->g);
  bool ok = CALL(b, spc_request_update, b->set, b->ids[0]) && host_begin(&b->h, commands, &b->why) &&
            spc_due_faces(b->set, faces, 6) == 6 && host_draw(&b->h, commands, faces + 4, &capture, &b->why);
  gpu_start_stopwatch(commands, &b->watch);
  for (const spc_face *face = faces; ok && face < faces + 6; face++) {
    capture.camera = host_aim(&b->h.style.lens, face->position, face->forward, face->up).matrices;
    ok = CALL(b, spc_vk_ingest, b->h.probes, commands, face, &capture);
  }
  gpu_lap(commands, &b->watch);
  ok = ok && CALL(b, spc_vk_update, b->h.probes, commands);
  gpu_lap(commands, &b->watch);
  return gpu_finish(&b->g, &b->why) && ok && gpu_read_laps(&b->g, &b->watch, laps, &b->why);
}

static bool report_update(bench *b, uint32_t target_size) {
  b->h.style.target_size[0] = b->h.style.target_size[1] = target_size;
  bool ok = CALL(b, spc_request_update, b->set, b->ids[0]) && host_settle(&b->h, &b->why) && check_floor(b);
  double whole[REPEATS], ingest[REPEATS], laps[2] = {0};
  for (int i = 0; ok && i < REPEATS; i++) {
    ok = time_one_update(b, laps);
    ingest[i] = laps[0];
    whole[i] = laps[0] + laps[1];
  }
  if (ok)
    printf("whole update, drawn at %-4u %8.1f us (target 150), of which six ingests %.1f\n", target_size,
           gpu_median(whole, REPEATS), gpu_median(ingest, REPEATS));
  return ok;
}

/// Two laps: the host's drawing, then the face's table, ingest, one step and the camera's culled table.
static bool record_frame(bench *b, VkCommandBuffer commands) {
  spc_face face;
  spc_vk_capture capture;
  spc_vk_view view;
  spc_view_desc desc = spc_default_view_desc();
  const host_camera camera = host_aim(&(host_lens){0}, desc.origin, (float[]){1, 0, -1}, (float[]){0, 1, 0});
  bool ok = host_begin(&b->h, commands, &b->why);
  const bool due = spc_due_faces(b->set, &face, 1);
  ok = ok && (!due || host_draw(&b->h, commands, &face, &capture, &b->why));
  gpu_lap(commands, &b->watch);
  desc.face = &face;
  ok = ok && (!due || (CALL(b, spc_vk_prepare_view, b->h.probes, commands, &desc, NULL, &view) &&
                       CALL(b, spc_vk_ingest, b->h.probes, commands, &face, &capture)));
  desc.face = NULL;
  ok = ok && CALL(b, spc_vk_update, b->h.probes, commands) &&
       CALL(b, spc_vk_prepare_view, b->h.probes, commands, &desc, &camera.matrices, &view);
  gpu_lap(commands, &b->watch);
  return ok;
}

static bool report_frames(bench *b) {
  bool ok = host_settle(&b->h, &b->why);
  for (int i = 0; ok && i < PROBES; i++) ok = CALL(b, spc_request_update, b->set, b->ids[i]);
  b->h.frame = spc_default_frame_desc();
  double frames[MAX_FRAMES], laps[2 * FRAMES_PER_SUBMIT];
  uint32_t count = 0;
  const uint32_t most = b->g.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 48 : MAX_FRAMES;
  while (ok && count < most && (!count || spc_stale_probes(b->set))) {
    VkCommandBuffer commands = gpu_begin(&b->g);
    gpu_start_stopwatch(commands, &b->watch);
    for (int i = 0; ok && i < FRAMES_PER_SUBMIT; i++) ok = record_frame(b, commands);
    ok = gpu_finish(&b->g, &b->why) && ok && gpu_read_laps(&b->g, &b->watch, laps, &b->why);
    for (size_t i = 0; ok && i < FRAMES_PER_SUBMIT; i++) frames[count++] = laps[2 * i + 1];
  }
  if (!ok) return false;
  const double median = gpu_median(frames, count);
  printf("worst frame, %d stale probes %7.1f us (target 60); 95th percentile %.1f, median %.1f, over %u frames\n",
         PROBES, frames[count - 1], frames[count * 95 / 100], median, count);
  return check_floor(b);
}

int main(void) {
  static bench b;
  bool ok = gpu_open(&b.g, NULL, &b.why);
  if (ok) {
    printf("Live %d-pixel probes on %s\n", FACE_SIZE, b.g.properties.deviceName);
    ok = gpu_create_stopwatch(&b.g, &b.watch, &b.why) && report_memory(&b) &&
         open_host(&b, NULL, PROBES, FRAMES_PER_SUBMIT) && report_update(&b, 2 * FACE_SIZE) &&
         report_update(&b, FACE_SIZE) && report_frames(&b);
    if (b.h.g) close_host(&b);
    gpu_destroy_stopwatch(&b.g, &b.watch);
  }
  if (!ok) fprintf(stderr, "update: %s\n", b.why.text);
  gpu_close(&b.g);
  return !ok;
}
