// Creates the reflection pass's pipelines.
#include "vulkan/reflect/reflections.h"

#include "core/descriptor.h"
#include "reflect_cells.comp.h"
#include "reflect_contact.comp.h"
#include "reflect_filter.comp.h"
#include "reflect_finish.comp.h"
#include "reflect_gaps.comp.h"
#include "reflect_glossy_distance.comp.h"
#include "reflect_glossy_mesh.comp.h"
#include "reflect_grid.comp.h"
#include "reflect_irradiance.comp.h"
#include "reflect_pixels.comp.h"
#include "reflect_rough.comp.h"
#include "reflect_sharp_distance.comp.h"
#include "reflect_sharp_mesh.comp.h"
#include "reflect_spread.comp.h"

enum { MAX_PASSES = 4096, MIN_GLOSSY_RAYS = 1024 };

static const VkDescriptorType bindings[REFLECT_BINDINGS] = {
    [REFLECT_BINDING_VIEW] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [REFLECT_BINDING_DEPTH] = SPCI_SAMPLED,
    [REFLECT_BINDING_NORMALS] = SPCI_SAMPLED,
    [REFLECT_BINDING_ROUGHNESS] = SPCI_SAMPLED,
    [REFLECT_BINDING_HITS] = SPCI_SAMPLED,
    [REFLECT_BINDING_HIT_NORMALS] = SPCI_SAMPLED,
    [REFLECT_BINDING_MOTION] = SPCI_SAMPLED,
    [REFLECT_BINDING_HISTORY] = SPCI_SAMPLED,
    [REFLECT_BINDING_SHARP] = SPCI_SAMPLED,
    [REFLECT_BINDING_SHARP_STORE] = SPCI_STORAGE_IMAGE,
    [REFLECT_BINDING_RESULT] = SPCI_STORAGE_IMAGE,
    [REFLECT_BINDING_DISTANCES] = SPCI_STORAGE_IMAGE,
    [REFLECT_BINDING_IRRADIANCE] = SPCI_STORAGE_IMAGE,
    [REFLECT_BINDING_CELLS] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [REFLECT_BINDING_LISTS] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [REFLECT_BINDING_PROXY] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [REFLECT_BINDING_VOLUME] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
};

void spc_vk_init_reflections_desc(spc_vk_reflections_desc *desc, size_t size) {
  static const spc_vk_reflections_desc defaults = {
      .size = sizeof(spc_vk_reflections_desc), .max_views = 1, .glossy_rays = 1 << 19};
  spci_fill_desc(desc, size, &defaults);
}

static uint32_t count_bindings(VkDescriptorType type) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < REFLECT_BINDINGS; i++) count += bindings[i] == type;
  for (uint32_t i = 0; i < SPCI_VIEW_BINDINGS; i++) count += spci_view_bindings[i] == type;
  return count;
}

static spc_result check_device(const spc_vk *vk, spc_error *error) {
  const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
  const uint32_t samplers = count_bindings(SPCI_SAMPLED), buffers = count_bindings(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  if (limits->maxPerStageDescriptorSamplers >= samplers && limits->maxPerStageDescriptorSampledImages >= samplers &&
      limits->maxPerStageDescriptorStorageBuffers >= buffers) {
    return SPC_OK;
  }
  return spci_fail(
      error, SPC_ERROR_UNSUPPORTED,
      "the reflection pass needs %u samplers and %u storage buffers in a shader; this device has %u and %u", samplers,
      buffers, limits->maxPerStageDescriptorSamplers, limits->maxPerStageDescriptorStorageBuffers);
}

static spc_result check_desc(const spc_vk_reflections_desc *desc, spc_error *error) {
  SPCI_REQUIRE(desc->probes, "spc_vk_reflections_desc.probes is null");
  SPCI_REQUIRE(!desc->proxy || desc->proxy->desc.probes == desc->probes, "the proxy follows other probes");
  SPCI_REQUIRE(!desc->volume || desc->volume->desc.probes == desc->probes, "the volume follows other probes");
  SPCI_REQUIRE(!desc->diffuse || (desc->proxy && desc->volume), "diffuse light needs a proxy and a volume");
  SPCI_REQUIRE(desc->max_views >= 1 && desc->max_views <= MAX_PASSES && desc->max_passes <= MAX_PASSES,
               "max_views is from 1 to %d, and max_passes is no more", MAX_PASSES);
  SPCI_REQUIRE(desc->glossy_rays >= MIN_GLOSSY_RAYS, "glossy_rays is %u; the least is %d", desc->glossy_rays,
               MIN_GLOSSY_RAYS);
  SPCI_REQUIRE(desc->max_pools <= SPC_MAX_POOLS, "max_pools is %u; the most is %d", desc->max_pools, SPC_MAX_POOLS);
  return check_device(desc->probes->vk, error);
}

static spc_result create_pipelines(spc_vk_reflections *reflections, spc_error *error) {
  const spc_vk_reflections_desc *desc = &reflections->desc;
  const bool on_cpu = reflections->vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  uint32_t constants[REFLECT_CONSTANTS] = {[REFLECT_CONSTANT_CPU_DEVICE] = on_cpu,
                                           [REFLECT_CONSTANT_POOLS] = desc->max_pools,
                                           [REFLECT_CONSTANT_LIGHTS] = desc->proxy && spci_can_hold_lights(desc->proxy),
                                           [REFLECT_CONSTANT_HOST_HITS] = desc->host_hits,
                                           [REFLECT_CONSTANT_DISTANCES] = desc->distances,
                                           [REFLECT_CONSTANT_VOLUME] = desc->volume != NULL};
  spci_pipeline_desc steps[SPCI_REFLECT_STEPS] = {
      [SPCI_REFLECT_GRID] = {SPCI_PASS(reflect_grid, bindings, reflect_push)},
      [SPCI_REFLECT_CELLS] = {SPCI_PASS(reflect_cells, bindings, reflect_push)},
      [SPCI_REFLECT_PIXELS] = {SPCI_PASS(reflect_pixels, bindings, reflect_push)},
      [SPCI_REFLECT_SHARP] = {SPCI_PASS(reflect_sharp_distance, bindings, reflect_push)},
      [SPCI_REFLECT_GLOSSY] = {SPCI_PASS(reflect_glossy_distance, bindings, reflect_push)},
      [SPCI_REFLECT_ROUGH] = {SPCI_PASS(reflect_rough, bindings, reflect_push)},
      [SPCI_REFLECT_GAPS] = {SPCI_PASS(reflect_gaps, bindings, reflect_push)},
      [SPCI_REFLECT_FILTER] = {SPCI_PASS(reflect_filter, bindings, reflect_push)},
      [SPCI_REFLECT_SPREAD] = {SPCI_PASS(reflect_spread, bindings, reflect_push)},
      [SPCI_REFLECT_FINISH] = {SPCI_PASS(reflect_finish, bindings, reflect_push)},
      [SPCI_REFLECT_CONTACT] = {SPCI_PASS(reflect_contact, bindings, reflect_push)},
      [SPCI_REFLECT_IRRADIANCE] = {SPCI_PASS(reflect_irradiance, bindings, reflect_push)}};
  if (desc->proxy) {
    steps[SPCI_REFLECT_GLOSSY] = (spci_pipeline_desc){SPCI_PASS(reflect_glossy_mesh, bindings, reflect_push)};
    steps[SPCI_REFLECT_SHARP] = (spci_pipeline_desc){SPCI_PASS(reflect_sharp_mesh, bindings, reflect_push)};
  }
  for (int i = 0; i < (desc->diffuse ? SPCI_REFLECT_STEPS : SPCI_REFLECT_CONTACT); i++) {
    if (i == SPCI_REFLECT_ROUGH && !desc->volume) continue;
    constants[REFLECT_CONSTANT_DIFFUSE] = i >= SPCI_REFLECT_CONTACT;
    steps[i].constants = constants;
    steps[i].constant_count = REFLECT_CONSTANTS;
    steps[i].reads_probes = true;
    SPCI_TRY(spci_create_pipeline(reflections->vk, &steps[i], &reflections->pipelines[i], error));
  }
  return SPC_OK;
}

static spc_result create_objects(spc_vk_reflections *reflections, spc_error *error) {
  const spc_vk *vk = reflections->vk;
  const spc_vk_reflections_desc *desc = &reflections->desc;
  reflections->targets = spci_vk_allocate(vk, desc->max_views * sizeof(spci_reflect_target *));
  if (!reflections->targets) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for views");
  SPCI_TRY(create_pipelines(reflections, error));
  SPCI_TRY(spci_create_sets(vk, reflections->pipelines, desc->max_passes * desc->probes->desc.frames_in_flight,
                            &reflections->sets, error));
  return spci_create_buffer(vk, sizeof(reflect_view),
                            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, SPCI_ON_DEVICE,
                            "reflection view", &reflections->view, error);
}

spc_result spc_vk_create_reflections(const spc_vk_reflections_desc *desc, spc_vk_reflections **reflections,
                                     spc_error *error) {
  SPCI_REQUIRE(reflections, "there is nowhere to put the spc_vk_reflections");
  spc_vk_reflections_desc ours = spc_vk_default_reflections_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_vk_reflections_desc", error));
  SPCI_TRY(check_desc(&ours, error));
  if (!ours.max_passes) ours.max_passes = ours.max_views;
  const uint32_t pools = spci_pool_count(ours.probes->desc.set);
  if (!ours.max_pools) ours.max_pools = pools ? pools : 1;
  spc_vk_reflections *made = spci_vk_allocate(ours.probes->vk, sizeof *made);
  if (!made) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for an spc_vk_reflections");
  made->desc = ours;
  made->vk = ours.probes->vk;
  const spc_result result = create_objects(made, error);
  if (result != SPC_OK) {
    spc_vk_destroy_reflections(made);
    return result;
  }
  *reflections = made;
  return SPC_OK;
}

void spc_vk_destroy_reflections(spc_vk_reflections *reflections) {
  if (!reflections) return;
  const spc_vk *vk = reflections->vk;
  spci_destroy_reflection_images(reflections);
  spci_destroy_buffer(vk, &reflections->view);
  spci_destroy_sets(vk, &reflections->sets);
  for (int i = 0; i < SPCI_REFLECT_STEPS; i++) spci_destroy_pipeline(vk, &reflections->pipelines[i]);
  spci_vk_release(vk, (void *)reflections->targets);
  spci_vk_release(vk, reflections);
}
