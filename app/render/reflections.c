#include "render/reflections.h"

#include <math.h>

#include "render/renderer.h"

enum { BINDING_LOBES, BINDING_REFLECTIONS, BINDING_DISTANCES, BINDING_IRRADIANCE, BINDINGS };

bool reflection_sets_create(gpu *g, VkImageView placeholder, reflection_sets *sets, fault *why) {
  gpu_binding bindings[BINDINGS];
  for (int i = 0; i < BINDINGS; i++) bindings[i] = gpu_sampled(placeholder, g->nearest);
  const VkShaderStageFlags stages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  return gpu_create_set_layout(g, bindings, BINDINGS, stages, &sets->layout, why) &&
         gpu_create_set(g, sets->layout, bindings, BINDINGS, &sets->unused, why) &&
         gpu_create_set(g, sets->layout, bindings, BINDINGS, &sets->traced, why);
}

void reflection_sets_destroy(gpu *g, reflection_sets *sets) {
  gpu_destroy_set(g, sets->unused);
  gpu_destroy_set(g, sets->traced);
  vkDestroyDescriptorSetLayout(g->device, sets->layout, NULL);
}

bool render_traces(const render_probes *probes, const render_view *view) {
  const bool shows_lookup = view->show == RENDER_SHOW_WEIGHTS || view->show == RENDER_SHOW_STEPS;
  return probes && probes->proxy && probes->reflections && view->parallax == RENDER_PARALLAX_MESH && view->max_blend &&
         !shows_lookup;
}

static bool create_pass(const render_probes *probes, fault *why) {
  spc_vk_reflections_desc desc = spc_vk_default_reflections_desc();
  desc.probes = probes->vk;
  desc.proxy = probes->proxy;
  desc.max_passes = 2 * RENDER_MAX_SAMPLES;  // a sample is drawn twice where it has screen-space reflections
  desc.distances = true;
  desc.volume = probes->volume;
  desc.diffuse = probes->volume != NULL;
  spc_error error;
  return library_ok(spc_vk_create_reflections(&desc, probes->reflections, &error), &error, why);
}

// The pass keeps its images while the view keeps its size, so the set is written before its first use in a frame.
static void use_images(pass *p, const spc_vk_reflected *reflected) {
  gpu *g = p->r->g;
  if (p->reflections == p->r->reflections.traced) return;
  const gpu_binding bindings[BINDINGS] = {
      [BINDING_LOBES] = gpu_sampled(p->to->images[TARGET_LOBES].view, g->nearest),
      [BINDING_REFLECTIONS] = gpu_sampled(reflected->reflections.imageView, g->nearest),
      [BINDING_DISTANCES] = gpu_sampled(reflected->distances.imageView, g->nearest),
      [BINDING_IRRADIANCE] = gpu_sampled(reflected->irradiance.imageView, g->nearest)};
  p->reflections = p->r->reflections.traced;
  gpu_write_set(g, p->reflections, bindings, BINDINGS);
}

spc_vk_reflect_desc reflections_describe(const pass *p, const render_probes *probes) {
  spc_vk_reflect_desc desc = spc_vk_default_reflect_desc();
  desc.view = &p->table;
  desc.camera = camera_for_probes(&p->camera);
  desc.viewport = (VkViewport){0, 0, (float)p->size.width, (float)p->size.height, 0, 1};
  desc.depth = p->to->images[TARGET_DEPTH].view;
  desc.normals = p->to->images[TARGET_LOBES].view;
  desc.depth_layout = desc.layout = VK_IMAGE_LAYOUT_GENERAL;
  desc.clear_depth = DEPTH_SKY;
  desc.normal_encoding = SPC_NORMAL_OCTAHEDRAL;
  desc.roughness_channel = 2;
  desc.exposure = 1 / p->frame.traced_scale;
  desc.sky_luminance = p->r->sky.mean;
  if (p->frame.show == RENDER_SHOW_DISTANCE) desc.volume_roughness = INFINITY;  // only a ray has a distance
  desc.layers = probes->reflected_layers;
  desc.seed = p->frame.sample_index;
  return desc;
}

void reflections_trace(pass *p, const render_probes *probes) {
  p->failed = p->failed || (!*probes->reflections && !create_pass(probes, p->why));
  if (p->failed) return;
  const spc_vk_reflect_desc desc = reflections_describe(p, probes);
  spc_vk_reflected reflected;
  spc_error error;
  p->failed = !library_ok(spc_vk_reflect(*probes->reflections, p->commands, &desc, &reflected, &error), &error, p->why);
  if (!p->failed) use_images(p, &reflected);
  gpu_barrier(p->commands);
}
