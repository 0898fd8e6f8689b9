// Records the reflection pass.
#include <string.h>

#include "core/descriptor.h"
#include "vulkan/reflect/reflections.h"

enum { MAX_GROUPS = 65535 };  // along one axis of a dispatch, on any device

typedef struct recording {
  const spc_vk_reflections *reflections;
  VkCommandBuffer commands;
  VkDescriptorSet set;
  reflect_view view;
  reflect_push push;
} recording;

// The host's formats need not be filterable.
static spci_descriptor host_image(const spc_vk *vk, VkImageView view, VkImageLayout layout) {
  return (spci_descriptor){.image = {vk->nearest, view, layout}};
}

// A binding that this pass does not read gets something else of its type.
static VkDescriptorSet write_set(spc_vk_reflections *reflections, const spc_vk_reflect_desc *desc,
                                 const spci_reflect_target *target) {
  const spc_vk *vk = reflections->vk;
  const spci_reflect_scratch *scratch = reflections->scratch;
  const spc_vk_proxy *proxy = reflections->desc.proxy;
  const spc_vk_irradiance *volume = reflections->desc.volume;
  VkImageView past = reflections->desc.history ? target->results[1 - target->latest].view : scratch->sharp.view;
  const spci_descriptor descriptors[REFLECT_BINDINGS] = {
      [REFLECT_BINDING_VIEW] = spci_whole_buffer(&reflections->view),
      [REFLECT_BINDING_DEPTH] = host_image(vk, desc->depth, desc->depth_layout),
      [REFLECT_BINDING_NORMALS] = host_image(vk, desc->normals, desc->layout),
      [REFLECT_BINDING_ROUGHNESS] = host_image(vk, desc->roughness ? desc->roughness : desc->normals, desc->layout),
      [REFLECT_BINDING_HITS] = host_image(vk, desc->hits ? desc->hits : desc->normals, desc->layout),
      [REFLECT_BINDING_HIT_NORMALS] =
          host_image(vk, desc->hit_normals ? desc->hit_normals : desc->normals, desc->layout),
      [REFLECT_BINDING_MOTION] = host_image(vk, desc->motion ? desc->motion : desc->normals, desc->layout),
      [REFLECT_BINDING_HISTORY] = spci_general_image(vk, past),
      [REFLECT_BINDING_SHARP] = spci_general_image(vk, scratch->sharp.view),
      [REFLECT_BINDING_SHARP_STORE] = spci_general_image(vk, scratch->sharp.view),
      [REFLECT_BINDING_RESULT] = spci_general_image(vk, target->results[target->latest].view),
      [REFLECT_BINDING_DISTANCES] = spci_general_image(vk, target->distances.view),
      [REFLECT_BINDING_IRRADIANCE] = spci_general_image(vk, target->irradiance.view),
      [REFLECT_BINDING_CELLS] = spci_whole_buffer(&scratch->cells),
      [REFLECT_BINDING_LISTS] = spci_whole_buffer(&scratch->lists),
      [REFLECT_BINDING_PROXY] = spci_whole_buffer(proxy ? &proxy->buffer : &scratch->lists),
      [REFLECT_BINDING_VOLUME] = spci_whole_buffer(volume ? &volume->buffer : &scratch->lists)};
  const uint32_t slot = spci_ring_slot(reflections->desc.probes, reflections->desc.max_passes, reflections->passes++);
  return spci_write_set(vk, &reflections->sets, slot, descriptors);
}

// Makes the target's other result its latest, and says whether the last one can serve as this pass's history.
static void advance_history(const spc_vk_reflections *reflections, const spc_vk_reflect_desc *desc,
                            spci_reflect_target *target, reflect_view *view) {
  const VkRect2D area = {{(int32_t)view->left, (int32_t)view->top}, {view->width, view->height}};
  // A filtered read cannot stay within a view that is one pixel across.
  if (desc->motion && view->width > 1 && view->height > 1 && memcmp(&area, &target->area, sizeof area) == 0) {
    view->flags |= REFLECT_HAS_HISTORY;
    view->history_gain = desc->exposure / target->exposure;
  }
  if (reflections->desc.history) target->latest = 1 - target->latest;
  target->area = area;
  target->exposure = desc->exposure;
}

static void dispatch(const recording *r, spci_reflect_step step, uint32_t width, uint32_t height, uint32_t side) {
  spci_dispatch(r->reflections->vk, r->commands, &r->reflections->pipelines[step], r->set, &r->push,
                spci_groups(width, side), spci_groups(height, side), 1);
}

// `offset` is that of the group counts in reflect_counts.
static void dispatch_indirect(const recording *r, spci_reflect_step step, size_t offset) {
  const spc_vk *vk = r->reflections->vk;
  spci_bind(vk, r->commands, &r->reflections->pipelines[step], r->set, &r->push);
  vk->vkCmdDispatchIndirect(r->commands, r->reflections->scratch->lists.handle, offset);
}

static void barrier(const recording *r) {
  spci_barrier(r->reflections->vk, r->commands, SPCI_INDIRECT_COMPUTE, SPCI_INDIRECT_COMPUTE);
}

// Empties the lists, and sends the view.
static void record_start(recording *r) {
  const spc_vk *vk = r->reflections->vk;
  const uint32_t cells = r->view.cells_x * r->view.cells_y, pixels = r->view.width * r->view.height;
  r->push = (reflect_push){.source = 2 * cells,
                           .target = cells,
                           .list_rows = spci_groups(spci_groups(pixels, REFLECT_GROUP_SIZE), MAX_GROUPS)};
  const reflect_list empty = {.groups_y = r->push.list_rows, .groups_z = 1};
  const reflect_counts counts = {.lists = {empty, empty},
                                 .fine_groups = {0, spci_groups(r->view.cells_y, REFLECT_SQUARE_SIDE / 2), 1},
                                 .rough_groups = {0, spci_groups(r->view.cells_y, REFLECT_SQUARE_SIDE / 2), 1},
                                 .coarse_groups = {0, spci_groups(r->view.cells_y, REFLECT_SQUARE_SIDE), 1},
                                 .gap_groups = {0, spci_groups(r->view.height, 2 * REFLECT_SQUARE_SIDE), 1}};
  spci_barrier(vk, r->commands, SPCI_ALL_STAGES, SPCI_TRANSFER);
  vk->vkCmdUpdateBuffer(r->commands, r->reflections->view.handle, 0, sizeof r->view, &r->view);
  vk->vkCmdUpdateBuffer(r->commands, r->reflections->scratch->lists.handle, 0, sizeof counts, &counts);
  spci_barrier(vk, r->commands, SPCI_ALL_STAGES, SPCI_COMPUTE);
}

static void swap_planes(recording *r) {
  const uint32_t written = r->push.target;
  r->push.target = r->push.source;
  r->push.source = written;
  barrier(r);
}

// Filters the light in the plane at push.source, and leaves it in the plane that is then at push.source.
static void record_filter(recording *r, uint32_t passes) {
  for (uint32_t pass = 0; pass < passes; pass++) {
    r->push.stride = 1u << pass;
    dispatch_indirect(r, SPCI_REFLECT_FILTER,
                      pass == 0 ? offsetof(reflect_counts, fine_groups) : offsetof(reflect_counts, coarse_groups));
    swap_planes(r);
  }
  dispatch_indirect(r, SPCI_REFLECT_SPREAD, offsetof(reflect_counts, coarse_groups));
  barrier(r);
}

// Dispatches with no barrier between them run side by side. That hides the wait for the few rays that go furthest.
static void record_reflections(recording *r) {
  record_start(r);
  dispatch(r, SPCI_REFLECT_GRID, REFLECT_GRID_CELLS, 1, REFLECT_GROUP_SIZE);
  dispatch(r, SPCI_REFLECT_CELLS, r->view.cells_x, r->view.cells_y, REFLECT_SQUARE_SIDE);
  barrier(r);
  dispatch(r, SPCI_REFLECT_PIXELS, r->view.width, r->view.height, REFLECT_SQUARE_SIDE);
  barrier(r);
  dispatch_indirect(r, SPCI_REFLECT_SHARP, REFLECT_PIXEL_LIST * sizeof(reflect_list));
  dispatch_indirect(r, SPCI_REFLECT_GLOSSY, REFLECT_CELL_LIST * sizeof(reflect_list));
  if (r->reflections->desc.volume) dispatch_indirect(r, SPCI_REFLECT_ROUGH, offsetof(reflect_counts, rough_groups));
  swap_planes(r);
  dispatch_indirect(r, SPCI_REFLECT_GAPS, offsetof(reflect_counts, gap_groups));
  record_filter(r, REFLECT_FILTER_PASSES);
  dispatch(r, SPCI_REFLECT_FINISH, r->view.width, r->view.height, REFLECT_SQUARE_SIDE);
}

static void record_diffuse(recording *r) {
  barrier(r);
  dispatch(r, SPCI_REFLECT_CONTACT, r->view.cells_x, r->view.cells_y, REFLECT_GROUP_SIDE);
  swap_planes(r);
  record_filter(r, REFLECT_CONTACT_FILTER_PASSES);
  dispatch(r, SPCI_REFLECT_IRRADIANCE, r->view.width, r->view.height, REFLECT_GROUP_SIDE);
}

static spc_result check_room(spc_vk_reflections *reflections, spc_error *error) {
  if (reflections->frame != reflections->desc.probes->frame) reflections->passes = 0;
  reflections->frame = reflections->desc.probes->frame;
  if (reflections->passes < reflections->desc.max_passes) return SPC_OK;
  return spci_fail(error, SPC_ERROR_FULL,
                   "this frame has its %u reflection passes; raise spc_vk_reflections_desc.max_views or max_passes",
                   reflections->passes);
}

static spc_vk_reflected describe_result(const spc_vk_reflections *reflections, const spci_reflect_target *target) {
  spc_vk_reflected result = {
      .reflections = spci_general_image(reflections->vk, target->results[target->latest].view).image,
      .distances = {reflections->vk->nearest, target->distances.view, VK_IMAGE_LAYOUT_GENERAL},
      .irradiance = spci_general_image(reflections->vk, target->irradiance.view).image,
      .bytes = reflections->scratch->bytes};
  for (uint32_t i = 0; i < reflections->desc.max_views; i++) {
    result.bytes += reflections->targets[i] ? reflections->targets[i]->bytes : 0;
  }
  return result;
}

spc_result spc_vk_reflect(spc_vk_reflections *reflections, VkCommandBuffer commands, const spc_vk_reflect_desc *desc,
                          spc_vk_reflected *reflected, spc_error *error) {
  SPCI_REQUIRE(reflections && reflected, "spc_vk_reflect needs its spc_vk_reflections and somewhere to put the result");
  spc_vk_reflect_desc ours = spc_vk_default_reflect_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_vk_reflect_desc", error));
  const uint32_t pools = spci_pool_count(reflections->desc.probes->desc.set);
  SPCI_REQUIRE(pools <= reflections->desc.max_pools, "the set has %u pools; raise spc_vk_reflections_desc.max_pools",
               pools);
  SPCI_TRY(spci_begin_recording(reflections->desc.probes, commands, error));
  if (reflections->desc.proxy) SPCI_TRY(spci_check_traceable(reflections->desc.proxy, error));
  if (reflections->desc.volume && !reflections->desc.volume->frame) {
    return spci_fail(error, SPC_ERROR_NOT_READY, "call spc_vk_update_irradiance before the reflection pass");
  }
  SPCI_TRY(check_room(reflections, error));
  recording r = {.reflections = reflections, .commands = commands};
  SPCI_TRY(spci_plan_reflection(reflections, &ours, &r.view, error));
  SPCI_TRY(spci_fit_reflection_images(reflections, commands, ours.view_index, &r.view, error));

  spci_reflect_target *target = reflections->targets[ours.view_index];
  advance_history(reflections, &ours, target, &r.view);
  r.set = write_set(reflections, &ours, target);
  spci_bind_probes(reflections->vk, commands, reflections->pipelines, ours.view->set);
  record_reflections(&r);
  if (reflections->desc.diffuse) record_diffuse(&r);
  spci_barrier(reflections->vk, commands, SPCI_COMPUTE, SPCI_ALL_STAGES);
  *reflected = describe_result(reflections, target);
  return SPC_OK;
}
