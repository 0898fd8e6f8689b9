// Turns the host's camera, viewport and encodings into what the reflection pass's shaders read.
#include <math.h>
#include <string.h>

#include "core/descriptor.h"
#include "core/vector.h"
#include "vulkan/device/camera.h"
#include "vulkan/reflect/reflections.h"

enum { MAX_RAYS_IN_A_CELL = 4 };

// A depth this near the clear depth is sky. It is under one step of a 24-bit depth buffer, times the clear depth.
static const float CLEAR_TOLERANCE = 3e-8f;

static const float HALF_MAX = 65504;

// A volume_roughness that no surface comes near.
static const float NEVER_FROM_VOLUME = 1e3f;

void spc_vk_init_reflect_desc(spc_vk_reflect_desc *desc, size_t size) {
  static const spc_vk_reflect_desc defaults = {.size = sizeof(spc_vk_reflect_desc),
                                               .depth_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                               .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                               .clear_depth = 1,
                                               .roughness_channel = 3,
                                               .max_roughness = 1,
                                               .exposure = 1,
                                               .sharp_rays = 1 << 20,
                                               .layers = UINT32_MAX,
                                               .motion_scale = {1, 1},
                                               .sky_luminance = 1,
                                               .volume_roughness = 0.8f};
  spci_fill_desc(desc, size, &defaults);
}

static spc_result check_desc(const spc_vk_reflections *reflections, const spc_vk_reflect_desc *desc, spc_error *error) {
  const spc_vk_reflections_desc *made = &reflections->desc;
  SPCI_REQUIRE(desc->view_index < made->max_views, "view_index is %u, but max_views is %u", desc->view_index,
               made->max_views);
  SPCI_REQUIRE(desc->view && desc->view->set, "the pass needs a view from spc_vk_prepare_view");
  SPCI_REQUIRE(desc->depth && desc->normals, "the pass needs images of depth and of normals");
  SPCI_REQUIRE((uint32_t)desc->normal_encoding <= SPC_NORMAL_OCTAHEDRAL_UNORM &&
                   (uint32_t)desc->roughness_encoding <= SPC_ROUGHNESS_SMOOTHNESS && desc->roughness_channel < 4,
               "the encoding of the normals or of the roughness, or its channel, is unknown");
  SPCI_REQUIRE(desc->exposure > 0 && isfinite(desc->exposure), "the exposure must be positive and finite");
  SPCI_REQUIRE(desc->sky_luminance >= 0, "sky_luminance is negative or not a number");
  SPCI_REQUIRE(desc->volume_roughness > 0, "volume_roughness must be positive");
  SPCI_REQUIRE(isfinite(desc->clear_depth + desc->max_roughness + desc->motion_scale[0] + desc->motion_scale[1]),
               "clear_depth, max_roughness or motion_scale is not finite");
  SPCI_REQUIRE(isfinite(desc->camera.eye[0] + desc->camera.eye[1] + desc->camera.eye[2]), "the eye is not finite");
  SPCI_REQUIRE(!desc->hits || made->host_hits, "a pass with hits needs spc_vk_reflections_desc.host_hits");
  SPCI_REQUIRE(!desc->motion || made->history, "a pass with motion needs spc_vk_reflections_desc.history");
  return SPC_OK;
}

// The pixels whose centres lie in the viewport, whose height may be negative.
static spc_result find_pixels(const spc_vk *vk, const VkViewport *viewport, reflect_view *view, spc_error *error) {
  const double start[2] = {viewport->x, fminf(viewport->y, viewport->y + viewport->height)};
  const double size[2] = {viewport->width, fabsf(viewport->height)};
  const double most = fmin(SPC_MAX_REFLECTION_SIZE, vk->properties.limits.maxImageDimension2D);
  uint32_t first[2], count[2];
  for (int k = 0; k < 2; k++) {
    const double low = fmax(ceil(start[k] - 0.5), 0), high = ceil(start[k] + size[k] - 0.5);
    SPCI_REQUIRE(high > low && high <= most, "the viewport has no pixels, or goes past pixel %.0f", most);
    first[k] = (uint32_t)low;
    count[k] = (uint32_t)(high - low);
  }
  view->left = first[0];
  view->top = first[1];
  view->width = count[0];
  view->height = count[1];
  return SPC_OK;
}

static void share_out_rays(uint32_t rays, reflect_view *view) {
  uint64_t cells = 0;
  for (view->spacing = 1;; view->spacing++) {
    view->cells_x = spci_groups(view->width, view->spacing);
    view->cells_y = spci_groups(view->height, view->spacing);
    cells = (uint64_t)view->cells_x * view->cells_y;
    if (cells <= rays) break;
  }
  view->inverse_spacing = 1 / (float)view->spacing;
  for (view->rays = 1; view->rays < MAX_RAYS_IN_A_CELL && 2 * cells * view->rays <= rays;) view->rays *= 2;
}

// Gauss-Jordan elimination of the left half, which leaves its inverse in the right. False if it is singular.
static bool invert(double rows[4][8]) {
  for (int column = 0; column < 4; column++) {
    int pivot = column;
    for (int row = column; row < 4; row++) pivot = fabs(rows[row][column]) > fabs(rows[pivot][column]) ? row : pivot;
    const double divisor = rows[pivot][column];
    if (!(fabs(divisor) > 0)) return false;
    for (int k = 0; k < 8; k++) {
      const double scaled = rows[pivot][k] / divisor;
      rows[pivot][k] = rows[column][k];
      rows[column][k] = scaled;
    }
    for (int row = 0; row < 4; row++) {
      const double factor = row == column ? 0 : rows[row][column];
      for (int k = 0; k < 8; k++) rows[row][k] -= factor * rows[column][k];
    }
  }
  return true;
}

static spc_result find_unprojection(const spc_vk_reflect_desc *desc, reflect_view *view, spc_error *error) {
  spci_clip clip;
  SPCI_TRY(spci_read_camera(&desc->camera, &clip, error));
  const VkViewport *port = &desc->viewport;
  double rows[4][8] = {{0}};
  for (int k = 0; k < 4; k++) {
    rows[0][k] = port->width / 2.0 * (clip.x[k] + clip.w[k]) + ((double)port->x - view->left - 0.5) * clip.w[k];
    rows[1][k] = port->height / 2.0 * (clip.y[k] + clip.w[k]) + ((double)port->y - view->top - 0.5) * clip.w[k];
    rows[2][k] = ((double)port->maxDepth - port->minDepth) * clip.z[k] +
                 ((double)port->minDepth - desc->clear_depth) * clip.w[k];
    rows[3][k] = clip.w[k];
    rows[k][4 + k] = 1;
  }
  SPCI_REQUIRE(invert(rows), "the camera's matrices, or the viewport's depth range, have no inverse");
  for (int column = 0; column < 4; column++) {
    for (int k = 0; k < 4; k++) view->unproject[column][k] = (float)rows[k][4 + column];
  }
  const spci_vec across = {rows[0][4], rows[1][4], rows[2][4]}, down = {rows[0][5], rows[1][5], rows[2][5]};
  view->pixel_width = (float)sqrt(spci_length(across) * spci_length(down));
  view->eye[3] = 1;
  if (!spci_is_perspective(&clip)) {
    // What is drawn lies between the clear depth and the middle of the range.
    const spci_vec deeper = {rows[0][6], rows[1][6], rows[2][6]};
    const double towards_eye = ((double)port->minDepth + port->maxDepth) / 2 - desc->clear_depth;
    spci_store_floats(view->eye, spci_times(deeper, copysign(1 / spci_length(deeper), towards_eye * rows[3][7])));
    view->eye[3] = 0;
  }
  return SPC_OK;
}

static void describe_encodings(const spc_vk_reflect_desc *desc, reflect_view *view) {
  const spc_normal_encoding normals = desc->normal_encoding;
  const bool unorm = normals == SPC_NORMAL_XYZ_UNORM || normals == SPC_NORMAL_OCTAHEDRAL_UNORM;
  const bool smoothness = desc->roughness_encoding == SPC_ROUGHNESS_SMOOTHNESS;
  view->normal_scale = unorm ? 2 : 1;
  view->normal_bias = unorm ? -1 : 0;
  view->roughness_channel[desc->roughness_channel] = smoothness ? -1 : 1;
  view->roughness_bias = smoothness;
  for (int axis = 0; axis < 3; axis++) {
    for (int k = 0; k < 3; k++) {
      view->to_world[axis][k] = desc->view_space_normals ? desc->camera.view[4 * k + axis] : (float)(axis == k);
    }
  }
  view->flags = (normals >= SPC_NORMAL_OCTAHEDRAL ? REFLECT_OCTAHEDRAL : 0) |
                (desc->roughness_encoding == SPC_ROUGHNESS_ALPHA ? REFLECT_SQUARED_ROUGHNESS : 0) |
                (desc->roughness && desc->roughness != desc->normals ? REFLECT_ROUGHNESS_APART : 0) |
                (desc->hits ? REFLECT_HAS_HITS : 0) | (desc->hit_normals ? REFLECT_HAS_HIT_NORMALS : 0);
}

spc_result spci_plan_reflection(const spc_vk_reflections *reflections, const spc_vk_reflect_desc *desc,
                                reflect_view *view, spc_error *error) {
  SPCI_TRY(check_desc(reflections, desc, error));
  *view = (reflect_view){.clear_depth = desc->clear_depth,
                         .clear_tolerance = CLEAR_TOLERANCE * fabsf(desc->clear_depth),
                         .sharp_rays = (float)desc->sharp_rays,
                         .exposure = desc->exposure,
                         .sky_level = fminf(desc->sky_luminance * desc->exposure, HALF_MAX),
                         .max_roughness = desc->max_roughness,
                         .layers = desc->layers,
                         .seed = desc->seed,
                         .motion_scale_x = desc->motion_scale[0],
                         .motion_scale_y = desc->motion_scale[1]};
  SPCI_TRY(find_pixels(reflections->vk, &desc->viewport, view, error));
  SPCI_TRY(find_unprojection(desc, view, error));
  share_out_rays(reflections->desc.glossy_rays, view);
  describe_encodings(desc, view);
  double origin[3];
  spci_view_origin(desc->view, origin);
  const spc_vk_proxy *proxy = reflections->desc.proxy;
  const spc_vk_irradiance *volume = reflections->desc.volume;
  const bool stands_in = volume && volume->desc.volume->region_count && !desc->hits;
  view->volume_roughness = stands_in ? fminf(desc->volume_roughness, NEVER_FROM_VOLUME) : NEVER_FROM_VOLUME;
  for (int k = 0; k < 3; k++) {
    view->to_volume[k] = volume ? (float)(desc->camera.eye[k] - volume->origin[k]) : 0;
    view->to_probes[k] = (float)(desc->camera.eye[k] - origin[k]);
    view->to_proxy[k] = proxy ? (float)(desc->camera.eye[k] - proxy->desc.proxy->origin[k]) : 0;
  }
  return SPC_OK;
}
