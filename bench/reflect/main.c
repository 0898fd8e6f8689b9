// Times the reflection pass, from a drawn G-buffer to the finished image, beside the same pass on the distance cubes.
// It takes the scene, camera and probe options of `specula render`; with none, the demo's room at 1920x1080.
#include <stdio.h>

#include "cli/draw_context.h"
#include "cli/framing.h"
#include "crowded.h"
#include "gpu/stopwatch.h"
#include "render/renderer.h"
#include "simplify/subdivide.h"
#include "vulkan/device/device.h"

enum { GPU_REPEATS = 401, CPU_REPEATS = 1, MAX_STEPS = 32 };
static const double AHEAD = 3.5, EYE_HEIGHT = 1.2;  // metres from the eye to the middle of a crowd

typedef struct bench {
  gpu *g;
  renderer *r;
  const render_probes *probes;
  render_view view;
  gpu_image roughness;
  gpu_stopwatch watch;
  uint32_t repeats;
  bool crowds;
} bench;

// To time each of the pass's dispatches, the library's two ways to dispatch are replaced by these.
static gpu_stopwatch *step_watch;

static VKAPI_ATTR void VKAPI_CALL timed_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  vkCmdDispatch(commands, x, y, z);
  if (step_watch) gpu_lap(commands, step_watch);
}

static VKAPI_ATTR void VKAPI_CALL timed_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
  vkCmdDispatchIndirect(commands, buffer, offset);
  if (step_watch) gpu_lap(commands, step_watch);
}

// Draws the G-buffer, and describes it. A negative roughness keeps the scene's own.
static bool draw(bench *b, VkCommandBuffer commands, float roughness, spc_vk_view *table, spc_vk_reflect_desc *desc,
                 fault *why) {
  spc_frame_desc frame = spc_default_frame_desc();
  spc_view_desc lookup = spc_default_view_desc();
  frame.max_faces = 0;
  for (int k = 0; k < 3; k++) frame.eyes[0][k] = lookup.origin[k] = b->view.camera.position[k];
  render_picture picture;
  if (!render_begin_frame(b->r, commands, b->probes, &frame, why) ||
      !render_draw(b->r, commands, b->probes, &b->view, &picture, why)) {
    return false;
  }
  pass p = pass_make(b->r, commands, &b->r->view_target, why);
  p.size = (VkExtent2D){b->view.width, b->view.height};
  p.camera = camera_from_scene(&b->view.camera, (double)b->view.width / b->view.height, b->r->level);
  p.frame.traced_scale = 1;
  *desc = reflections_describe(&p, b->probes);
  desc->view = table;
  if (roughness >= 0) {
    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    gpu_transition(commands, &b->roughness, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdClearColorImage(commands, b->roughness.image, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.float32 = {roughness}}, 1, &all);
    desc->roughness = b->roughness.view;
    desc->roughness_channel = 0;
  }
  spc_error error;
  return library_ok(spc_vk_prepare_view(b->probes->vk, commands, &lookup, &desc->camera, table, &error), &error, why);
}

static bool time_case(bench *b, spc_vk_reflections *reflections, const char *name, float roughness, fault *why) {
  VkCommandBuffer commands = gpu_begin(b->g);
  spc_vk_view table;
  spc_vk_reflect_desc desc;
  spc_vk_reflected result = {0};
  spc_error error;
  bool ok = draw(b, commands, roughness, &table, &desc, why);
  gpu_barrier(commands);
  gpu_start_stopwatch(commands, &b->watch);
  for (uint32_t i = 0; ok && i <= b->repeats; i++) {
    step_watch = i == b->repeats ? &b->watch : NULL;
    ok = library_ok(spc_vk_reflect(reflections, commands, &desc, &result, &error), &error, why);
    if (!step_watch) gpu_lap(commands, &b->watch);
  }
  step_watch = NULL;
  double laps[GPU_REPEATS + MAX_STEPS];
  if (!gpu_finish(b->g, why) || !ok || !gpu_read_laps(b->g, &b->watch, laps, why)) return false;
  const uint32_t warming = b->repeats * 3 / 4;  // an idle GPU takes a while to raise its clock
  printf("  %-16s %7.3f ms, %4.1f MiB; each dispatch, in us:", name,
         gpu_median(laps + warming, b->repeats - warming) / 1000, (double)result.bytes / (1 << 20));
  for (uint32_t i = b->repeats; i < b->watch.laps; i++) printf(" %.0f", laps[i]);
  printf("\n");
  return true;
}

static bool time_tier(bench *b, const char *name, spc_vk_proxy *proxy, bool diffuse, fault *why) {
  spc_vk_reflections_desc desc = spc_vk_default_reflections_desc();
  desc.probes = b->probes->vk;
  desc.proxy = proxy;
  desc.volume = b->probes->volume;
  desc.diffuse = diffuse;
  desc.max_passes = b->repeats + 1;
  spc_vk_reflections *reflections = NULL;
  spc_error error;
  printf("%s\n", name);
  const bool ok = library_ok(spc_vk_create_reflections(&desc, &reflections, &error), &error, why) &&
                  time_case(b, reflections, "own materials", -1, why) &&
                  (diffuse || (time_case(b, reflections, "mirror", 0, why) &&
                               time_case(b, reflections, "roughness 0.25", 0.25F, why)));
  spc_vk_destroy_reflections(reflections);
  return ok;
}

static bool time_tiers(bench *b, fault *why) {
  spc_vk_proxy *proxy = b->probes->proxy;
  return time_tier(b, "through the proxy", proxy, false, why) &&
         (!b->probes->volume ||
          time_tier(b, "through the proxy, with diffuse light and contact rays", proxy, true, why)) &&
         time_tier(b, "through the distance cubes", NULL, false, why);
}

// The crowd is only in the proxy, so the pass starts from the same pixels as without it.
static bool time_crowds(bench *b, const draw_context *opened, fault *why) {
  static const crowd_layout layouts[] = {
      {.width = 8, .height = 2.5, .scale = 0.1F}, {.width = 40, .scale = 1}, {.width = 160, .scale = 1}};
  static crowded busy;
  const scene_camera *camera = &b->view.camera;
  bool ok = true;
  for (size_t i = 0; ok && i < SPCI_COUNT(layouts); i++) {
    crowd_layout *layout = &busy.crowd.layout;
    *layout = layouts[i];
    for (int k = 0; k < 3; k++) {
      layout->centre[k] = camera->position[k] + (k == 1 ? -EYE_HEIGHT : AHEAD * camera->forward[k]);
    }
    char name[128];
    snprintf(name, sizeof name, "with %d skinned meshes, and %d instances at a scale of %g across %g m", CROWD_SKINNED,
             CROWD_MOVING, layout->scale, layout->width);
    ok = (i || crowded_open(&busy, opened, *layout, why)) && crowded_run(&busy, opened, why) &&
         time_tier(b, name, busy.on_gpu, false, why);
  }
  crowded_close(&busy, b->g);
  return ok;
}

static bool run(bench *b, const draw_context *scene_on_gpu, fault *why) {
  b->g = scene_on_gpu->device;
  b->r = scene_on_gpu->renderer;
  b->probes = lighting_probes(scene_on_gpu->lighting);
  b->repeats = b->g->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? CPU_REPEATS : GPU_REPEATS;
  b->view.samples = 1;
  if (!render_traces(b->probes, &b->view)) return fault_set(why, "this view has no reflection pass");
  b->g->specula->vkCmdDispatch = timed_dispatch;
  b->g->specula->vkCmdDispatchIndirect = timed_indirect;
  printf("%s, %ux%u\n", b->g->properties.deviceName, b->view.width, b->view.height);
  const gpu_image_desc roughness = {VK_FORMAT_R8_UNORM, b->view.width, b->view.height,
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  const bool ok =
      lighting_focus(scene_on_gpu->lighting, &b->view.camera, (double)b->view.width / b->view.height, why) &&
      gpu_create_image(b->g, &roughness, &b->roughness, why) && gpu_create_stopwatch(b->g, &b->watch, why) &&
      time_tiers(b, why) && (!b->crowds || time_crowds(b, scene_on_gpu, why));
  gpu_destroy_stopwatch(b->g, &b->watch);
  gpu_destroy_image(b->g, &b->roughness);
  return ok;
}

typedef struct bench_options {
  bool tenfold, crowds;
} bench_options;

static const option_spec BENCH_OPTIONS[] = {
    {"tenfold", "", OPTION_FLAG, offsetof(bench_options, tenfold), 0, 0,
     "make the proxy from ten times the triangles; not with a bake"},
    {"crowds", "", OPTION_FLAG, offsetof(bench_options, crowds), 0, 0, "also time it with crowds of moving instances"},
    {0}};

int main(int argc, char **argv) {
  cli_call call = {"reflect [SCENE]", "Times the reflection pass.", argc, argv, .max_operands = 1};
  draw_options options = draw_default_options();
  framing_options framing = framing_default_options();
  framing.size[0] = 1920;
  framing.size[1] = 1080;
  bench_options own = {0};
  const option_group groups[] = {{BENCH_OPTIONS, &own}, {FRAMING_OPTIONS, &framing}, {DRAW_OPTIONS, &options}, {0}};
  fault why;
  draw_context opened = {0};
  bench b = {0};
  bool ok = options_parse(&call, groups, &why) && draw_context_open(&call, &options, &opened, &why) &&
            framing_view(&framing, &opened.level, &b.view, &why);
  b.crowds = own.crowds;
  // The renderer has its own copy of the triangles by now, so only the proxy sees these.
  if (ok && own.tenfold) subdivide_tenfold(&opened.level, SUBDIVIDE_RIPPLE_METRES);
  ok = ok && draw_context_light(&opened, &options, &why) && run(&b, &opened, &why);
  draw_context_close(&opened);
  if (!ok) fprintf(stderr, "%s\n", why.text);
  return !ok;
}
