// Scores the irradiance volume against paths traced through the proxy.
#include <math.h>
#include <string.h>

#include "render/renderer.h"
#include "render/trace_diffuse_layout.h"
#include "trace_diffuse.comp.h"

static const double LIFT = 2e-4;  // metres

// Points darker than this share of the mean count as if they had that much light, so that the black weighs nothing.
static const double DARK = 0.25;

static void write_points(const render_diffuse_point *points, uint32_t count, const double origin[3],
                         struct diffuse_record *records) {
  for (uint32_t i = 0; i < count; i++) {
    records[i] = (struct diffuse_record){0};
    for (int k = 0; k < 3; k++) records[i].position[k] = (float)(points[i].position[k] - origin[k]);
    memcpy(records[i].normal, points[i].normal, sizeof points[i].normal);
    memcpy(records[i].to_eye, points[i].to_eye, sizeof points[i].to_eye);
  }
}

static bool record(renderer *r, VkCommandBuffer commands, const render_probes *probes, const double eye[3],
                   const gpu_buffer *records, gpu_kernel *kernel, double origin[3], fault *why) {
  spc_frame_desc frame = spc_default_frame_desc();
  frame.max_faces = frame.max_update_steps = frame.max_loads = 0;
  frame.max_rays = 0;
  memcpy(frame.eyes[0], eye, sizeof frame.eyes[0]);
  if (!render_begin_frame(r, commands, probes, &frame, why)) return false;
  const spc_vk_proxy_view proxy = r->proxy;
  const spc_vk_lighting lighting = volume_lighting(r);
  struct diffuse_push push = {.sky[3] = lighting.sky ? lighting.sky_lod : -1,
                              .lift = (float)(LIFT * scene_metre(r->level)),
                              .layers = probes->reflected_layers};
  for (int k = 0; k < 3; k++) {
    push.sky[k] = lighting.sky_colour[k];
    push.to_volume[k] = (float)(proxy.origin[k] - r->volume.origin[k]);
    origin[k] = proxy.origin[k];
  }
  const gpu_binding bindings[] = {{.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = proxy.buffer},
                                  {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = r->volume.buffer},
                                  gpu_sampled(r->sky.sharp.view, r->g->linear),
                                  gpu_storage_buffer(records)};
  const gpu_kernel_desc desc = {trace_diffuse_comp_spv, sizeof trace_diffuse_comp_spv, bindings,
                                sizeof bindings / sizeof *bindings, .push_bytes = sizeof push};
  if (!gpu_create_kernel(r->g, &desc, kernel, why)) return false;
  gpu_dispatch(commands, kernel, NULL, &push, (uint32_t)(records->size / sizeof(struct diffuse_record)), 1, 1);
  return true;
}

static double mean_of(const float *values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return sum / count;
}

// The square of a point's error, as a share of the brighter of the two lights, so that one point on a window's sill
// cannot outweigh all the rest. Each factor comes from its own third of the paths, which takes out their noise.
static double squared_error(const struct diffuse_record *point, double least) {
  const double own = point->shown[0], coverage = point->shown[1];
  double thirds[3], sum = 0;
  for (size_t i = 0; i < 3; i++) thirds[i] = coverage * mean_of(point->traced + i * DIFFUSE_THIRD, DIFFUSE_THIRD);
  for (int i = 0; i < 3; i++) {
    const double level = fmax(fmax(own, thirds[i]), least);
    sum += (own - thirds[(i + 1) % 3]) * (own - thirds[(i + 2) % 3]) / (level * level);
  }
  return sum / 3;
}

static render_diffuse_score score_of(const struct diffuse_record *records, uint32_t count) {
  double shown = 0, traced = 0, squares = 0, covered = 0;
  for (uint32_t i = 0; i < count; i++) {
    shown += records[i].shown[0];
    covered += records[i].shown[1];
    traced += records[i].shown[1] * mean_of(records[i].traced, DIFFUSE_GROUP_SIZE);
  }
  const double least = DARK * fmax(shown, traced) / count;
  for (uint32_t i = 0; least > 0 && i < count; i++) squares += squared_error(&records[i], least);
  return (render_diffuse_score){
      .error = sqrt(fmax(squares, 0) / count), .bias = traced > 0 ? shown / traced - 1 : 0, .covered = covered / count};
}

bool render_score_diffuse(renderer *r, const render_probes *probes, const render_diffuse_point *points, uint32_t count,
                          render_diffuse_score *score, fault *why) {
  gpu_buffer records = {0};
  gpu_kernel kernel = {0};
  if (!gpu_create_buffer(r->g, count * sizeof(struct diffuse_record), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_HOST,
                         &records, why)) {
    return false;
  }
  double origin[3];
  const bool recorded = record(r, gpu_begin(r->g), probes, points->position, &records, &kernel, origin, why);
  if (recorded) write_points(points, count, origin, records.mapped);
  const bool ran = gpu_finish(r->g, recorded ? why : &(fault){0}) && recorded;
  if (ran) *score = score_of(records.mapped, count);
  gpu_destroy_kernel(r->g, &kernel);
  gpu_destroy_buffer(r->g, &records);
  return ran;
}
