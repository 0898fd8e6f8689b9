// Turns the host's matrices into a map from a cube face to its target, and records ingest.comp.
#include <math.h>

#include "core/descriptor.h"
#include "core/vector.h"
#include "vulkan/device/camera.h"
#include "vulkan/probes/probes.h"

#include "ingest.comp.h"

/// As in ingest.comp.
typedef struct push_constants {
  float to_pixel_x[3];
  float gain;
  float to_pixel_y[3];
  float clear_depth;
  float to_w[3];
  float depth_bias;
  float inverse_depth[3];
  float inverse_depth_slope;
  int32_t first_pixel[2];
  int32_t last_pixel[2];
  float depth_sample[2];
  float clear_tolerance;
  uint32_t layer;
} push_constants;

/// The directions of rising u, of rising v and of the centre, as in cube.glsl.
static const int8_t face_axes[6][3][3] = {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
                                          {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                          {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
// How far past the viewport a face's corner may fall, as shares of its half width: for rounding, and at most for
// jitter.
static const double edge_rounding = 1e-4, max_jitter = 0.05;
// The least share of the viewport's area that a face may cover. Under it, the matrices are taken to be a mistake.
static const double min_face_area = 1e-4;

static const char *const face_names[6] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

void spc_vk_init_capture(spc_vk_capture *desc, size_t size) {
  static const spc_vk_capture defaults = {.size = sizeof(spc_vk_capture),
                                          .colour_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                          .depth_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                          .clear_depth = 1,
                                          .exposure = 1,
                                          .depth_sample = {0.5f, 0.5f}};
  spci_fill_desc(desc, size, &defaults);
}

spc_result spci_create_ingest(spc_vk_probes *probes, spc_error *error) {
  static const VkDescriptorType bindings[] = {SPCI_SAMPLED, SPCI_SAMPLED, SPCI_STORAGE_IMAGE, SPCI_STORAGE_IMAGE};
  const spci_pipeline_desc desc = {SPCI_PASS(ingest, bindings, push_constants)};
  SPCI_TRY(spci_create_pipeline(probes->vk, &desc, &probes->ingest, error));
  return spci_create_sets(probes->vk, &probes->ingest, probes->desc.frames_in_flight * probes->desc.max_faces,
                          &probes->ingest_sets, error);
}

static bool within(double value, double least, double most) { return value >= least && value <= most; }

static spc_result check_capture(const spc_vk_capture *capture, spc_error *error) {
  const VkViewport *view = &capture->viewport;
  const double most = 65536;
  SPCI_REQUIRE(capture->colour && capture->depth, "spc_vk_capture needs both a colour and a depth view");
  if (!within(view->width, 1, most) || !within(fabsf(view->height), 1, most) || !within(view->x, -most, most) ||
      !within(view->y, -most, most)) {
    return spci_fail(error, SPC_ERROR_ARGUMENT, "the viewport is %g by %g at (%g, %g); give the one that drew the face",
                     view->width, view->height, view->x, view->y);
  }
  if (!isfinite(view->maxDepth - view->minDepth) || view->minDepth == view->maxDepth) {
    return spci_fail(error, SPC_ERROR_ARGUMENT, "the viewport's depths run from %g to %g; most run from 0 to 1",
                     view->minDepth, view->maxDepth);
  }
  SPCI_REQUIRE(within(capture->exposure, 1e-20, 1e20), "exposure is %g; it must be a positive factor",
               capture->exposure);
  if (!within(capture->depth_sample[0], 0, 1) || !within(capture->depth_sample[1], 0, 1)) {
    return spci_fail(error, SPC_ERROR_ARGUMENT, "depth_sample is (%g, %g); each must be from 0 to 1",
                     capture->depth_sample[0], capture->depth_sample[1]);
  }
  return SPC_OK;
}

/// Makes a row take (u, v, 1) on the face in place of a world direction.
static void to_face_coordinates(double row[4], uint32_t face) {
  const double world[3] = {row[0], row[1], row[2]};
  for (int i = 0; i < 3; i++) {
    const int8_t *axis = face_axes[face][i];
    row[i] = world[0] * axis[0] + world[1] * axis[1] + world[2] * axis[2];
  }
}

static double at(const double row[4], double u, double v) { return row[0] * u + row[1] * v + row[2]; }

/// Half a pixel may be missing, as when the projection is jittered.
static bool is_on_screen(double clip, double w, float pixels) {
  return fabs(clip) <= w * (1 + edge_rounding + fmin(1 / fabsf(pixels), max_jitter));
}

static spc_result check_camera_covers_face(const spci_clip *clip, const VkViewport *viewport, uint32_t face,
                                           spc_error *error) {
  SPCI_REQUIRE(spci_is_perspective(clip), "the projection is not a column-major perspective about the eye");
  if (clip->w[2] <= 0) {
    return spci_fail(error, SPC_ERROR_ARGUMENT, "the camera does not look along %s, the face's forward",
                     face_names[face]);
  }
  const double *x = clip->x, *y = clip->y, *w = clip->w;
  const double area = spci_dot(spci_vec_of(x), spci_cross(spci_vec_of(y), spci_vec_of(w)));
  if (fabs(area) < min_face_area * w[2] * w[2] * w[2]) {
    return spci_fail(error, SPC_ERROR_ARGUMENT, "the camera shrinks face %s to nothing", face_names[face]);
  }
  for (int corner = 0; corner < 4; corner++) {
    const double u = corner & 1 ? 1 : -1, v = corner & 2 ? 1 : -1, depth = at(w, u, v);
    if (is_on_screen(at(x, u, v), depth, viewport->width) && is_on_screen(at(y, u, v), depth, viewport->height))
      continue;
    return spci_fail(error, SPC_ERROR_ARGUMENT,
                     "the camera misses a corner of face %s; it needs 90 degrees or more both ways about forward",
                     face_names[face]);
  }
  return SPC_OK;
}

static void plan_pixels(const spci_clip *clip, const VkViewport *view, push_constants *push) {
  for (int i = 0; i < 3; i++) {
    const double w = clip->w[i];
    push->to_pixel_x[i] = (float)((view->x * w + view->width * (clip->x[i] + w) / 2) / clip->w[2]);
    push->to_pixel_y[i] = (float)((view->y * w + view->height * (clip->y[i] + w) / 2) / clip->w[2]);
    push->to_w[i] = (float)(w / clip->w[2]);
  }
  const float low[2] = {view->x, fminf(view->y, view->y + view->height)}, size[2] = {view->width, fabsf(view->height)};
  for (int i = 0; i < 2; i++) {
    push->first_pixel[i] = (int32_t)fmaxf(ceilf(low[i] - 0.5f), 0);
    push->last_pixel[i] = (int32_t)fmaxf(ceilf(low[i] + size[i] - 0.5f) - 1, 0);
  }
}

/// Normalised depth z lies at t = b / (z w - clip z) along (u, v, 1), b being the constant of the z row.
/// Forward depth crowds so close to that of infinity that the difference would round away in floats,
/// so the shader first takes that depth, as `depth_bias`, from the stored one, which is exact.
static void plan_depth(const spci_clip *clip, const VkViewport *view, float range, push_constants *push) {
  const double span = (double)view->maxDepth - view->minDepth, unit = range / clip->z[3];
  push->depth_bias = (float)(view->minDepth + span * clip->z[2] / clip->w[2]);
  const double bias = (push->depth_bias - (double)view->minDepth) / span;
  for (int i = 0; i < 3; i++) push->inverse_depth[i] = (float)(unit * (bias * clip->w[i] - clip->z[i]));
  push->inverse_depth_slope = (float)(unit * clip->w[2] / span);
}

static spc_result plan(const spc_vk_capture *capture, uint32_t face, const spci_face_destination *target,
                       push_constants *push, spc_error *error) {
  spci_clip clip;
  SPCI_TRY(check_capture(capture, error));
  SPCI_TRY(spci_read_camera(&capture->camera, &clip, error));
  double *rows[] = {clip.x, clip.y, clip.z, clip.w};
  for (int i = 0; i < 4; i++) to_face_coordinates(rows[i], face);
  SPCI_TRY(check_camera_covers_face(&clip, &capture->viewport, face, error));
  const float clear = capture->clear_depth;
  *push = (push_constants){.gain = 1 / (capture->exposure * target->scale),
                           .clear_depth = clear,
                           // A 16-bit target rounds any other value.
                           .clear_tolerance = clear == 0 || clear == 1 ? 0 : 1.0f / 65535,
                           .depth_sample = {capture->depth_sample[0], capture->depth_sample[1]},
                           .layer = 6 * target->cube + face};
  plan_pixels(&clip, &capture->viewport, push);
  plan_depth(&clip, &capture->viewport, target->range, push);
  const float middle = (capture->viewport.minDepth + capture->viewport.maxDepth) / 2;
  if ((clear - middle) * push->inverse_depth_slope < 0) return SPC_OK;
  return spci_fail(error, SPC_ERROR_ARGUMENT, "clear_depth is %g, which is not this projection's far end; %s", clear,
                   push->inverse_depth_slope > 0 ? "reversed depth clears to 0" : "forward depth clears to 1");
}

static void record(spc_vk_probes *probes, VkCommandBuffer commands, const spci_pool_images *images,
                   const spc_vk_capture *capture, const push_constants *push) {
  const spc_vk *vk = probes->vk;
  const spci_descriptor descriptors[] = {{.image = {vk->nearest, capture->colour, capture->colour_layout}},
                                         {.image = {vk->nearest, capture->depth, capture->depth_layout}},
                                         spci_general_image(vk, images->parts[SPC_PART_RADIANCE].layers[0]),
                                         spci_general_image(vk, images->parts[SPC_PART_DISTANCE].layers[0])};
  const uint32_t slot = spci_ring_slot(probes, probes->desc.max_faces, probes->used.faces++);
  const uint32_t radiance = images->info.parts[SPC_PART_RADIANCE].face_size;
  const uint32_t distance = images->info.parts[SPC_PART_DISTANCE].face_size;
  const uint32_t groups = spci_groups(radiance > distance ? radiance : distance, 8);
  spci_barrier(vk, commands, SPCI_ALL_STAGES, SPCI_COMPUTE);
  spci_dispatch(vk, commands, &probes->ingest, spci_write_set(vk, &probes->ingest_sets, slot, descriptors), push,
                groups, groups, 2);
  spci_barrier(vk, commands, SPCI_COMPUTE, SPCI_ALL_STAGES);
}

spc_result spc_vk_ingest(spc_vk_probes *probes, VkCommandBuffer commands, const spc_face *face,
                         const spc_vk_capture *capture, spc_error *error) {
  SPCI_TRY(spci_begin_recording(probes, commands, error));
  spc_vk_capture ours = spc_vk_default_capture();
  SPCI_TRY(spci_read_desc(&ours, capture, "spc_vk_capture", error));
  spci_face_destination target;
  SPCI_TRY(spci_find_face_destination(probes->desc.set, face, &target, error));
  push_constants push;
  SPCI_TRY(plan(&ours, face->index, &target, &push, error));
  if (probes->used.faces == probes->desc.max_faces) {
    return spci_fail(error, SPC_ERROR_FULL, "this frame has its %u faces; raise spc_vk_probes_desc.max_faces",
                     probes->used.faces);
  }
  record(probes, commands, probes->pools[target.pool], &ours, &push);
  probes->pools[target.pool]->traced[target.cube] = (spci_traced_cube){0};
  spci_face_done(probes->desc.set, face);
  return SPC_OK;
}
