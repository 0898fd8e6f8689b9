// The life of spc_vk_probes and of its frames.
#include "vulkan/probes/probes.h"

#include "core/descriptor.h"

#define MAX_FRAMES_IN_FLIGHT 16
#define MAX_PER_FRAME 4096
#define CAMERA_VIEWS 2  // views that faces leave by default, so that no budget can shut a camera out

void spc_vk_init_probes_desc(spc_vk_probes_desc *desc, size_t size) {
  static const spc_vk_probes_desc defaults = {.size = sizeof(spc_vk_probes_desc),
                                              .frames_in_flight = 2,
                                              .max_views = 8,
                                              .max_loads = 4,
                                              .max_culled_views = 2,
                                              .cluster_grid = {32, 18, 24}};
  spci_fill_desc(desc, size, &defaults);
}

static spc_result check_desc(const spc_vk_probes_desc *desc, spc_error *error) {
  SPCI_REQUIRE(desc->set, "spc_vk_probes_desc.set is null");
  SPCI_REQUIRE(!spci_has_backend(desc->set), "the set already has an spc_vk_probes; destroy that first");
  const struct {
    const char *name;
    uint32_t value, least, most;
  } limits[] = {{"frames_in_flight", desc->frames_in_flight, 1, MAX_FRAMES_IN_FLIGHT},
                {"max_views", desc->max_views, 1, MAX_PER_FRAME},
                {"max_loads", desc->max_loads, 1, MAX_PER_FRAME},
                {"max_culled_views", desc->max_culled_views, 0, MAX_PER_FRAME},
                {"cluster_grid[0]", desc->cluster_grid[0], 1, SPCI_MAX_TILES},
                {"cluster_grid[1]", desc->cluster_grid[1], 1, SPCI_MAX_TILES},
                {"cluster_grid[2]", desc->cluster_grid[2], 1, SPCI_MAX_SLICES},
                {"max_faces", desc->max_faces, 0, MAX_PER_FRAME}};
  for (uint32_t i = 0; i < SPCI_COUNT(limits); i++) {
    if (limits[i].value >= limits[i].least && limits[i].value <= limits[i].most) continue;
    return spci_fail(error, SPC_ERROR_ARGUMENT, "spc_vk_probes_desc.%s is %u; it must be from %u to %u", limits[i].name,
                     limits[i].value, limits[i].least, limits[i].most);
  }
  return SPC_OK;
}

void spci_retire(spc_vk_probes *probes, spci_retired *retired) {
  if (!retired) return;
  retired->last_frame = probes->frame;
  retired->next = probes->retired;
  probes->retired = retired;
}

/// Destroys what no frame from `oldest_running` on has used.
static void destroy_retired(spc_vk_probes *probes, uint64_t oldest_running) {
  for (spci_retired **link = &probes->retired; *link;) {
    spci_retired *retired = *link;
    if (retired->last_frame < oldest_running) {
      *link = retired->next;
      retired->destroy(probes->vk, retired);
    } else {
      link = &retired->next;
    }
  }
}

/// Needs `commands` only if the pool has been used.
static spc_result rebuild_pool(spc_vk_probes *probes, VkCommandBuffer commands, uint32_t pool, spc_error *error) {
  spci_pool_images *old = probes->pools[pool], *fresh;
  SPCI_TRY(spci_create_pool_images(probes, pool, &fresh, error));
  if (old && old->layouts_ready) {
    spci_init_pool_layouts(probes->vk, commands, fresh);
    spci_record_resample(probes, commands, pool, old, fresh);
  }
  spci_retire(probes, (spci_retired *)old);
  probes->pools[pool] = fresh;
  return SPC_OK;
}

/// Going back on a resize that failed must need no memory, so images that still fit are kept.
static spc_result sync_with_pool(spc_vk_probes *probes, VkCommandBuffer commands, uint32_t pool, spc_error *error) {
  spc_set *set = probes->desc.set;
  const spci_pool_images *images = probes->pools[pool];
  if (images && images->generation == spci_pool_generation(set, pool)) return SPC_OK;
  if (!images || !spci_pool_images_fit(set, pool, images)) SPCI_TRY(rebuild_pool(probes, commands, pool, error));
  probes->pools[pool]->generation = spci_pool_generation(set, pool);
  spci_pool_rebuilt(set, pool, true);
  return SPC_OK;
}

static spc_result sync_with_set(spc_vk_probes *probes, VkCommandBuffer commands, spc_error *error) {
  const spc_set *set = probes->desc.set;
  for (uint32_t removed = spci_pool_count(set); removed < SPC_MAX_POOLS; removed++) {
    spci_retire(probes, (spci_retired *)probes->pools[removed]);
    probes->pools[removed] = NULL;
  }
  for (uint32_t pool = 0; pool < spci_pool_count(set); pool++) SPCI_TRY(sync_with_pool(probes, commands, pool, error));
  if (probes->tables && probes->tables->capacity >= spc_table_capacity(set)) return SPC_OK;
  spci_tables *tables;
  SPCI_TRY(spci_create_tables(probes, &tables, error));
  spci_retire(probes, (spci_retired *)probes->tables);
  probes->tables = tables;
  return SPC_OK;
}

static spc_result create_placeholder(spc_vk_probes *probes, spc_error *error) {
  const spci_image_desc desc = {VK_FORMAT_R16G16B16A16_SFLOAT,
                                1,
                                1,
                                6,
                                VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                "placeholder",
                                0};
  SPCI_TRY(spci_create_image(probes->vk, &desc, &probes->placeholder, error));
  return spci_create_view(probes->vk, probes->placeholder.handle, desc.format, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, 0, 1,
                          &probes->placeholder_cubes, error);
}

static void clear_placeholder(spc_vk_probes *probes, VkCommandBuffer commands) {
  const VkClearColorValue black = {0};
  const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 6};
  spci_init_image_layout(probes->vk, commands, probes->placeholder.handle);
  probes->vk->vkCmdClearColorImage(commands, probes->placeholder.handle, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &all);
  spci_barrier(probes->vk, commands, SPCI_TRANSFER, SPCI_ALL_STAGES);
  probes->placeholder_ready = true;
}

static spc_result create_objects(spc_vk_probes *probes, spc_error *error) {
  const spc_vk *vk = probes->vk;
  const spci_pipeline view = {
      .set_layout = vk->set_layout, .bindings = spci_view_bindings, .binding_count = SPCI_VIEW_BINDINGS};
  SPCI_TRY(
      spci_create_sets(vk, &view, probes->desc.frames_in_flight * probes->desc.max_views, &probes->view_sets, error));
  SPCI_TRY(create_placeholder(probes, error));
  SPCI_TRY(spci_create_ingest(probes, error));
  SPCI_TRY(spci_create_bounds(probes, error));
  SPCI_TRY(spci_create_resample(probes, error));
  SPCI_TRY(spci_create_cull(probes, error));
  spci_limit_cubes(probes->desc.set, vk->properties.limits.maxImageArrayLayers / 6);
  return sync_with_set(probes, VK_NULL_HANDLE, error);
}

static void destroy_objects(spc_vk_probes *probes) {
  const spc_vk *vk = probes->vk;
  for (uint32_t pool = 0; pool < SPC_MAX_POOLS; pool++) spci_retire(probes, (spci_retired *)probes->pools[pool]);
  spci_retire(probes, (spci_retired *)probes->tables);
  destroy_retired(probes, UINT64_MAX);
  spci_destroy_view(vk, probes->placeholder_cubes);
  spci_destroy_image(vk, &probes->placeholder);
  spci_destroy_sets(vk, &probes->view_sets);
  spci_destroy_sets(vk, &probes->ingest_sets);
  spci_destroy_sets(vk, &probes->cull_sets);
  spci_destroy_pipeline(vk, &probes->ingest);
  for (uint32_t pass = 0; pass < SPCI_BOUNDS_PASSES; pass++) spci_destroy_pipeline(vk, &probes->bounds[pass]);
  spci_destroy_pipeline(vk, &probes->resample);
  spci_destroy_pipeline(vk, &probes->cull);
  spci_vk_release(vk, probes);
}

spc_result spc_vk_create_probes(spc_vk *vk, const spc_vk_probes_desc *desc, spc_vk_probes **probes, spc_error *error) {
  SPCI_REQUIRE(vk && probes, "the spc_vk or the place for the result is null");
  *probes = NULL;
  spc_vk_probes_desc ours = spc_vk_default_probes_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_vk_probes_desc", error));
  SPCI_TRY(check_desc(&ours, error));
  if (ours.max_culled_views > ours.max_views) ours.max_culled_views = ours.max_views;
  if (!ours.max_faces) ours.max_faces = ours.max_views > CAMERA_VIEWS ? ours.max_views - CAMERA_VIEWS : 1;
  spc_vk_probes *made = spci_vk_allocate(vk, sizeof *made);
  if (!made) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for spc_vk_probes");
  made->vk = vk;
  made->desc = ours;
  const spc_result result = create_objects(made, error);
  if (result != SPC_OK) {
    destroy_objects(made);
    return result;
  }
  spci_forget_cubes(ours.set);
  spci_set_has_backend(ours.set, true);
  *probes = made;
  return SPC_OK;
}

void spc_vk_destroy_probes(spc_vk_probes *probes) {
  if (!probes) return;
  spci_forget_cubes(probes->desc.set);
  spci_set_has_backend(probes->desc.set, false);
  destroy_objects(probes);
}

static spc_result check_call(const spc_vk_probes *probes, VkCommandBuffer commands, spc_error *error) {
  SPCI_REQUIRE(probes && commands, "the spc_vk_probes or the command buffer is null");
  return SPC_OK;
}

static spc_result make_current(spc_vk_probes *probes, VkCommandBuffer commands, spc_error *error) {
  SPCI_TRY(sync_with_set(probes, commands, error));
  if (!probes->placeholder_ready) clear_placeholder(probes, commands);
  for (uint32_t pool = 0; pool < SPC_MAX_POOLS; pool++) {
    if (probes->pools[pool] && !probes->pools[pool]->layouts_ready)
      spci_init_pool_layouts(probes->vk, commands, probes->pools[pool]);
  }
  return SPC_OK;
}

spc_result spci_begin_recording(spc_vk_probes *probes, VkCommandBuffer commands, spc_error *error) {
  SPCI_TRY(check_call(probes, commands, error));
  SPCI_REQUIRE(probes->frame, "no frame has begun; call spc_vk_begin_frame first");
  return make_current(probes, commands, error);
}

static spc_result start_frame(spc_vk_probes *probes, VkCommandBuffer commands, const spc_frame_desc *frame,
                              spc_error *error) {
  spc_frame_desc ours = spc_default_frame_desc();
  SPCI_TRY(spci_read_desc(&ours, frame, "spc_frame_desc", error));
  if (ours.max_faces > probes->desc.max_faces) ours.max_faces = probes->desc.max_faces;
  if (ours.max_loads > probes->desc.max_loads) ours.max_loads = probes->desc.max_loads;
  SPCI_TRY(make_current(probes, commands, error));
  return spc_begin_frame(probes->desc.set, &ours, error);
}

spc_result spc_vk_begin_frame(spc_vk_probes *probes, VkCommandBuffer commands, const spc_frame_desc *frame,
                              spc_error *error) {
  SPCI_TRY(check_call(probes, commands, error));
  // The rings turn even if the rest fails, since they follow the host's frames and its fences.
  probes->frame++;
  probes->used.views = probes->used.culls = probes->used.faces = 0;
  for (uint32_t pool = 0; pool < SPC_MAX_POOLS; pool++) {
    if (probes->pools[pool]) probes->pools[pool]->loads = 0;
  }
  if (probes->frame >= probes->desc.frames_in_flight)
    destroy_retired(probes, probes->frame - probes->desc.frames_in_flight + 1);
  return start_frame(probes, commands, frame, error);
}

/// A job of several cubes has all its steps, so the filter may take them a few at a time.
static spc_result record_job(const spc_vk_probes *probes, VkCommandBuffer commands, const spci_job *job,
                             spc_error *error) {
  const spci_pool_images *images = probes->pools[job->pool];
  const uint32_t first = job->first_step ? job->first_step : 1, end = job->first_step + job->step_count;
  bool needs_bounds = false;
  for (uint32_t i = 0; i < job->count; i++) needs_bounds |= !images->traced[job->cubes[i]].has_bounds;
  if (job->first_step == 0 && needs_bounds) spci_record_bounds(probes, commands, images, job->cubes, job->count);
  for (uint32_t done = 0; first < end && done < job->count; done += images->max_batch) {
    const uint32_t count = job->count - done < images->max_batch ? job->count - done : images->max_batch;
    SPCI_TRY(spc_vk_filter_cubes(images->filter, commands, job->cubes + done, count, first - 1, end - first, error));
  }
  return SPC_OK;
}

spc_result spc_vk_update(spc_vk_probes *probes, VkCommandBuffer commands, spc_error *error) {
  SPCI_TRY(spci_begin_recording(probes, commands, error));
  for (spci_job job; spci_next_job(probes->desc.set, &job); spci_job_done(probes->desc.set, &job)) {
    SPCI_TRY(record_job(probes, commands, &job, error));
  }
  return SPC_OK;
}
