// Records the passes that fill an irradiance volume, as its schedule plans them.
#include <stdint.h>
#include <string.h>

#include "bounce.comp.h"
#include "core/set.h"
#include "fit_planes.comp.h"
#include "gather_direct.comp.h"
#include "publish.comp.h"
#include "trace_links.comp.h"
#include "vulkan/irradiance/gpu_irradiance.h"
#include "vulkan/irradiance/work_layout.h"

#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
static const VkDescriptorType bindings[] = {STORAGE, STORAGE, STORAGE, STORAGE, SPCI_SAMPLED};

// A changed instance costs the CPU a look at every block, so a frame notes one for this many rays of its budget.
enum { RAYS_PER_INSTANCE = 65536 };

static VkDeviceSize vectors(VkDeviceSize count) { return count * SPCI_VECTOR_BYTES; }

static spc_result create_passes(const spc_vk *vk, const spc_vk_proxy *proxy, spci_filler *filler, spc_error *error) {
  const uint32_t lights = spci_can_hold_lights(proxy);
  const spci_pipeline_desc passes[SPCI_FILL_PASSES] = {
      [SPCI_FIT_PLANES] = {SPCI_PASS(fit_planes, bindings, fill_push)},
      [SPCI_TRACE_LINKS] = {SPCI_PASS(trace_links, bindings, fill_push)},
      [SPCI_GATHER_DIRECT] = {SPCI_PASS(gather_direct, bindings, fill_push), .constants = &lights, .constant_count = 1},
      [SPCI_BOUNCE] = {SPCI_PASS(bounce, bindings, fill_push)},
      [SPCI_PUBLISH] = {SPCI_PASS(publish, bindings, fill_push)}};
  for (int i = 0; i < SPCI_FILL_PASSES; i++) SPCI_TRY(spci_create_pipeline(vk, &passes[i], &filler->passes[i], error));
  return SPC_OK;
}

spc_result spci_create_filler(spc_vk_irradiance *volume, spc_error *error) {
  const spc_vk *vk = volume->vk;
  const spc_vk_irradiance_desc *desc = &volume->desc;
  spci_filler *filler = &volume->filler;
  filler->schedule =
      (spci_schedule){.volume = desc->volume, .steps = desc->rays / FILL_ROUND_RAYS, .links = desc->bounce_rays};
  filler->seen.proxy = desc->proxy->desc.proxy;
  if (!spci_create_schedule(&filler->schedule, &vk->desc.allocator) ||
      !spci_create_snapshot(&filler->seen, &vk->desc.allocator)) {
    return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for filling an irradiance volume");
  }
  const VkDeviceSize samples = desc->volume->desc.max_samples;
  SPCI_TRY(spci_create_buffer(vk, vectors(WORK_END(samples)), SPCI_VOLUME_USAGE, SPCI_ON_DEVICE, "irradiance work",
                              &filler->work, error));
  SPCI_TRY(spci_create_buffer(vk, samples * desc->bounce_rays * SPCI_LINK_BYTES, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                              SPCI_ON_DEVICE, "irradiance links", &filler->links, error));
  SPCI_TRY(spci_create_view(vk, desc->probes->placeholder.handle, VK_FORMAT_R16G16B16A16_SFLOAT,
                            VK_IMAGE_VIEW_TYPE_CUBE, 0, 1, &filler->no_sky, error));
  SPCI_TRY(create_passes(vk, desc->proxy, filler, error));
  return spci_create_sets(vk, filler->passes, desc->probes->desc.frames_in_flight, &filler->sets, error);
}

void spci_destroy_filler(spc_vk_irradiance *volume) {
  const spc_vk *vk = volume->vk;
  spci_filler *filler = &volume->filler;
  spci_destroy_sets(vk, &filler->sets);
  for (int i = 0; i < SPCI_FILL_PASSES; i++) spci_destroy_pipeline(vk, &filler->passes[i]);
  spci_destroy_view(vk, filler->no_sky);
  spci_destroy_buffer(vk, &filler->links);
  spci_destroy_buffer(vk, &filler->work);
  spci_destroy_snapshot(&filler->seen, &vk->desc.allocator);
  spci_destroy_schedule(&filler->schedule, &vk->desc.allocator);
}

static void upload_work(const spc_vk_irradiance *volume, VkCommandBuffer commands, VkDeviceSize first, const void *data,
                        VkDeviceSize count) {
  spci_update_buffer(volume->vk, commands, volume->filler.work.handle, vectors(first), data, vectors(count));
}

// The light that a region came with stands as its samples' total until they have direct light of their own.
static void start_region(spc_vk_irradiance *volume, VkCommandBuffer commands, const spci_region_slot *region) {
  const spc_irradiance *source = volume->desc.volume;
  const uint32_t n = source->desc.max_samples, first = region->first_block * FILL_BLOCK_SAMPLES;
  const uint32_t count = spci_blocks_for(region->header.sample_count) * FILL_BLOCK_SAMPLES;
  if (!count) return;
  const uint32_t *records = source->words + spci_record_word(first);
  upload_work(volume, commands, WORK_PLACES(n) + first, source->places + first, count);
  volume->vk->vkCmdFillBuffer(commands, volume->filler.work.handle, vectors(WORK_DIRECT(n) + 2 * first),
                              2 * vectors(count), 0);
  const VkDeviceSize length = (VkDeviceSize)SPC_SAMPLE_VECTORS * count;
  upload_work(volume, commands, WORK_TOTAL(n) + SPC_SAMPLE_VECTORS * first, records, length);
  upload_work(volume, commands, WORK_NEXT(n) + SPC_SAMPLE_VECTORS * first, records, length);
  spci_schedule_region(&volume->filler.schedule, region);
}

void spci_prepare_work(spc_vk_irradiance *volume, VkCommandBuffer commands) {
  spci_filler *filler = &volume->filler;
  const spc_irradiance *source = volume->desc.volume;
  if (!volume->frame) {
    volume->vk->vkCmdFillBuffer(commands, filler->work.handle, 0, VK_WHOLE_SIZE, 0);
    spci_barrier(volume->vk, commands, SPCI_TRANSFER, SPCI_TRANSFER);
  }
  spci_note_new_index(&filler->schedule);
  const spci_region_slot *any = NULL;
  for (uint32_t i = 0; i < source->desc.max_regions; i++) {
    if (!spci_is_region(&source->regions[i])) continue;
    any = &source->regions[i];
    if (any->needs_upload) start_region(volume, commands, any);
  }
  // Regions of one layout have the same emitters.
  filler->emitter_count = any ? any->header.emitter_count : 0;
  if (any) upload_work(volume, commands, WORK_EMITTERS, any->emitters, (VkDeviceSize)2 * filler->emitter_count);
}

// A frame's passes and what they are given.
typedef struct fill_frame {
  const spc_vk_irradiance *volume;
  VkCommandBuffer commands;
  VkDescriptorSet set;
  fill_push push;
} fill_frame;

spci_descriptor spci_sky_descriptor(const spc_vk_irradiance *volume, const spc_vk_lighting *lighting) {
  if (!lighting->sky) return spci_general_image(volume->vk, volume->filler.no_sky);
  return (spci_descriptor){.image = {volume->vk->trilinear, lighting->sky, lighting->sky_layout}};
}

static fill_frame begin_passes(const spc_vk_irradiance *volume, VkCommandBuffer commands,
                               const spc_vk_lighting *lighting) {
  const spci_filler *filler = &volume->filler;
  const spci_descriptor descriptors[] = {spci_whole_buffer(&volume->desc.proxy->buffer),
                                         spci_whole_buffer(&volume->buffer), spci_whole_buffer(&filler->work),
                                         spci_whole_buffer(&filler->links), spci_sky_descriptor(volume, lighting)};
  fill_frame frame = {volume,
                      commands,
                      spci_write_set(volume->vk, &filler->sets, spci_ring_slot(volume->desc.probes, 1, 0), descriptors),
                      {.sky_lod = lighting->sky ? lighting->sky_lod : -1,
                       .capacity = volume->desc.volume->desc.max_samples,
                       .links = volume->desc.bounce_rays,
                       .emitters = filler->emitter_count,
                       .layers = volume->desc.layers,
                       .static_only = lighting->static_only}};
  memcpy(frame.push.sky_colour, lighting->sky_colour, sizeof frame.push.sky_colour);
  return frame;
}

static void dispatch(const fill_frame *frame, spci_fill_pass pass, uint32_t x, uint32_t y) {
  spci_dispatch(frame->volume->vk, frame->commands, &frame->volume->filler.passes[pass], frame->set, &frame->push, x, y,
                1);
}

// It ends with no barrier, so that other rays can run beside the last pass.
static void record_jobs(const fill_frame *frame, uint32_t count) {
  const spc_vk *vk = frame->volume->vk;
  const fill_job *jobs = frame->volume->filler.schedule.jobs;
  uint32_t flags = 0;
  for (uint32_t i = 0; i < count; i++) flags |= jobs[i].flags;
  spci_barrier(vk, frame->commands, SPCI_ALL_STAGES, SPCI_TRANSFER);
  upload_work(frame->volume, frame->commands, WORK_JOBS, jobs, count);
  spci_barrier(vk, frame->commands, SPCI_ALL_STAGES, SPCI_COMPUTE);
  if (flags & FILL_PLANES) {
    dispatch(frame, SPCI_FIT_PLANES, FILL_BLOCK_SAMPLES, count);
    spci_barrier(vk, frame->commands, SPCI_COMPUTE, SPCI_COMPUTE);
  }
  if (flags & FILL_LINKS) {
    dispatch(frame, SPCI_TRACE_LINKS, FILL_BLOCK_SAMPLES, count);
    spci_barrier(vk, frame->commands, SPCI_COMPUTE, SPCI_COMPUTE);
  }
  if (jobs[0].steps) dispatch(frame, SPCI_GATHER_DIRECT, FILL_BLOCK_SAMPLES, count);
}

static void record_sweeps(fill_frame *frame, const spci_sweeps *sweeps) {
  const spc_vk *vk = frame->volume->vk;
  const spci_filler *filler = &frame->volume->filler;
  const VkDeviceSize block = vectors((VkDeviceSize)SPC_SAMPLE_VECTORS * FILL_BLOCK_SAMPLES), n = frame->push.capacity;
  const VkBufferCopy commit = {vectors(WORK_NEXT(n)) + sweeps->first_block * block,
                               vectors(WORK_TOTAL(n)) + sweeps->first_block * block, sweeps->block_count * block};
  frame->push.first_block = sweeps->first_block;
  frame->push.fade = sweeps->fade;
  spci_barrier(vk, frame->commands, SPCI_ALL_STAGES, SPCI_COMPUTE);
  for (uint32_t i = 0; i < sweeps->count; i++) {
    frame->push.sweep = sweeps->first + i;
    frame->push.forced = frame->push.sweep <= filler->schedule.forced_until;
    dispatch(frame, SPCI_BOUNCE, sweeps->block_count, WORK_BOUNCE_SLICES);
    if (i + 1 == sweeps->count) break;  // publishing commits the last
    spci_barrier(vk, frame->commands, SPCI_COMPUTE, SPCI_TRANSFER);
    vk->vkCmdCopyBuffer(frame->commands, filler->work.handle, filler->work.handle, 1, &commit);
    spci_barrier(vk, frame->commands, SPCI_ALL_STAGES, SPCI_COMPUTE);
  }
  spci_barrier(vk, frame->commands, SPCI_COMPUTE, SPCI_COMPUTE);
  dispatch(frame, SPCI_PUBLISH, sweeps->block_count, 1);
}

// A hit takes a shadow ray for each kind of light, but faces away from about half of them.
static uint32_t step_rays(const spci_filler *filler) {
  bool kinds[2] = {false, false};
  const spc_proxy *proxy = filler->seen.proxy;
  for (uint32_t i = 0; i < proxy->light_count; i++) kinds[proxy->lights[i].type == SPC_LIGHT_DIRECTIONAL] = true;
  return (FILL_ROUND_RAYS + (filler->emitter_count ? FILL_ROUND_RAYS / FILL_AIMED_PART : 0)) *
         (2 + kinds[0] + kinds[1]) / 2;
}

void spci_record_fill(spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_vk_lighting *lighting) {
  spci_filler *filler = &volume->filler;
  spc_set *set = spci_set_of(volume);
  const spci_surroundings now = {lighting->sky_colour, (uint64_t)lighting->sky_revision << 1 | !lighting->sky,
                                 lighting->static_only, set->rays_left / RAYS_PER_INSTANCE + 1, set};
  filler->changed |= spci_note_changes(&filler->seen, &now, &filler->schedule);
  const uint64_t for_faces = lighting->relight_probes ? spci_take_relight_rays(volume) : 0;
  const uint32_t jobs = spci_plan_jobs(&filler->schedule, set, step_rays(filler));
  const spci_sweeps sweeps = spci_plan_sweeps(&filler->schedule, set);
  set->rays_left += for_faces;
  if (!jobs && !sweeps.count && !for_faces) return;
  fill_frame frame = begin_passes(volume, commands, lighting);
  if (jobs) {
    record_jobs(&frame, jobs);
  } else {
    spci_barrier(volume->vk, commands, SPCI_ALL_STAGES, SPCI_COMPUTE);
  }
  // Neither the faces nor the jobs fill a large GPU, and each waits on its longest rays, so they run side by side.
  if (for_faces) spci_record_relight(volume, commands, lighting);
  if (sweeps.count) {
    record_sweeps(&frame, &sweeps);
    filler->light_frame = set->frame + 1;
  }
  spci_barrier(volume->vk, commands, SPCI_COMPUTE, SPCI_ALL_STAGES);
}
