// Keeps the GPU's copy of an irradiance volume up to date, and reads it back.
#include "vulkan/irradiance/gpu_irradiance.h"

#include <string.h>

#include "core/descriptor.h"
#include "core/set.h"

enum { RAY_MULTIPLE = 128, MAX_RAYS = 16384 };

static const float MAX_SKY = 1e15f;

void spc_vk_init_irradiance_desc(spc_vk_irradiance_desc *desc, size_t size) {
  static const spc_vk_irradiance_desc defaults = {
      .size = sizeof(spc_vk_irradiance_desc), .rays = 512, .bounce_rays = 128, .layers = UINT32_MAX};
  spci_fill_desc(desc, size, &defaults);
}

void spc_vk_init_lighting(spc_vk_lighting *desc, size_t size) {
  static const spc_vk_lighting defaults = {
      .size = sizeof(spc_vk_lighting), .sky_colour = {1, 1, 1}, .sky_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  spci_fill_desc(desc, size, &defaults);
}

static spc_result check_desc(const spc_vk_irradiance_desc *desc, spc_error *error) {
  SPCI_REQUIRE(desc->probes && desc->volume, "spc_vk_irradiance_desc needs its probes and its volume");
  SPCI_REQUIRE(!desc->volume->has_backend, "the volume already has an spc_vk_irradiance");
  SPCI_REQUIRE(!desc->proxy || desc->proxy->desc.probes == desc->probes, "the spc_vk_proxy follows other probes");
  SPCI_REQUIRE(desc->proxy || !desc->can_relight, "can_relight needs a proxy");
  SPCI_REQUIRE(desc->rays && desc->rays % RAY_MULTIPLE == 0 && desc->rays <= MAX_RAYS,
               "rays is %u; it must be a multiple of %d up to %d", desc->rays, RAY_MULTIPLE, MAX_RAYS);
  SPCI_REQUIRE(desc->bounce_rays == 64 || desc->bounce_rays == 128 || desc->bounce_rays == 256,
               "bounce_rays is %u; it must be 64, 128 or 256", desc->bounce_rays);
  const uint64_t links =
      desc->proxy ? (uint64_t)desc->volume->desc.max_samples * desc->bounce_rays * SPCI_LINK_BYTES : 0;
  const uint32_t most = desc->probes->vk->properties.limits.maxStorageBufferRange;
  if (spci_irradiance_size(desc->volume) > most || links > most) {
    return spci_fail(error, SPC_ERROR_UNSUPPORTED,
                     "the volume does not fit this device's buffers of %u MiB; lower max_samples or bounce_rays",
                     most >> 20);
  }
  return SPC_OK;
}

static spc_result create_objects(spc_vk_irradiance *volume, spc_error *error) {
  SPCI_TRY(spci_create_buffer(volume->vk, spci_irradiance_size(volume->desc.volume), SPCI_VOLUME_USAGE, SPCI_ON_DEVICE,
                              "irradiance volume", &volume->buffer, error));
  if (volume->desc.proxy) SPCI_TRY(spci_create_filler(volume, error));
  return volume->desc.can_relight ? spci_create_relighter(volume, error) : SPC_OK;
}

spc_result spc_vk_create_irradiance(const spc_vk_irradiance_desc *desc, spc_vk_irradiance **volume, spc_error *error) {
  SPCI_REQUIRE(volume, "there is nowhere to put the spc_vk_irradiance");
  spc_vk_irradiance_desc ours = spc_vk_default_irradiance_desc();
  SPCI_TRY(spci_read_desc(&ours, desc, "spc_vk_irradiance_desc", error));
  SPCI_TRY(check_desc(&ours, error));
  spc_vk_irradiance *made = spci_vk_allocate(ours.probes->vk, sizeof *made);
  if (!made) return spci_fail(error, SPC_ERROR_HOST_MEMORY, "out of host memory for an spc_vk_irradiance");
  made->desc = ours;
  made->vk = ours.probes->vk;
  const spc_result result = create_objects(made, error);
  if (result != SPC_OK) {
    spc_vk_destroy_irradiance(made);
    return result;
  }
  ours.volume->has_backend = true;
  for (uint32_t i = 0; i < ours.volume->desc.max_regions; i++) ours.volume->regions[i].needs_upload = true;
  *volume = made;
  return SPC_OK;
}

void spc_vk_destroy_irradiance(spc_vk_irradiance *volume) {
  if (!volume) return;
  volume->desc.volume->has_backend = false;
  spci_destroy_relighter(volume);
  spci_destroy_filler(volume);
  spci_destroy_buffer(volume->vk, &volume->buffer);
  spci_vk_release(volume->vk, volume);
}

static void upload_words(const spc_vk_irradiance *volume, VkCommandBuffer commands, size_t first, size_t end) {
  spci_update_buffer(volume->vk, commands, volume->buffer.handle, first * sizeof(uint32_t),
                     volume->desc.volume->words + first, (end - first) * sizeof(uint32_t));
}

static void upload_regions(spc_vk_irradiance *volume, VkCommandBuffer commands) {
  spc_irradiance *source = volume->desc.volume;
  if (volume->desc.proxy) spci_prepare_work(volume, commands);
  for (uint32_t i = 0; i < source->desc.max_regions; i++) {
    spci_region_slot *region = &source->regions[i];
    if (!spci_is_region(region) || !region->needs_upload) continue;
    const uint32_t end = region->first_block + spci_blocks_for(region->header.sample_count);
    upload_words(volume, commands, spci_record_word(region->first_block * FILL_BLOCK_SAMPLES),
                 spci_record_word(end * FILL_BLOCK_SAMPLES));
    region->needs_upload = false;
  }
  spci_update_index(source);
  upload_words(volume, commands, source->table_word, source->index_end);
  volume->region_revision = source->region_revision;
}

static void upload_changes(spc_vk_irradiance *volume, VkCommandBuffer commands) {
  double origin[3];
  const spc_vk_proxy *proxy = volume->desc.proxy;
  spci_store(origin, proxy ? spci_vec_of(proxy->desc.proxy->origin) : spci_set_of(volume)->eyes[0]);
  const bool regions = !volume->frame || volume->region_revision != volume->desc.volume->region_revision;
  if (!regions && origin[0] == volume->origin[0] && origin[1] == volume->origin[1] && origin[2] == volume->origin[2]) {
    return;
  }
  spci_barrier(volume->vk, commands, SPCI_ALL_STAGES, SPCI_TRANSFER);
  if (regions) upload_regions(volume, commands);
  memcpy(volume->origin, origin, sizeof origin);
  spci_set_irradiance_origin(volume->desc.volume, origin);
  upload_words(volume, commands, 0, spci_record_word(0));
  spci_barrier(volume->vk, commands, SPCI_TRANSFER, SPCI_ALL_STAGES);
}

static spc_result read_lighting(const spc_vk_lighting *theirs, spc_vk_lighting *ours, spc_error *error) {
  *ours = spc_vk_default_lighting();
  SPCI_TRY(spci_read_desc(ours, theirs, "spc_vk_lighting", error));
  for (int k = 0; k < 3; k++) {
    SPCI_REQUIRE(ours->sky_colour[k] >= 0 && ours->sky_colour[k] <= MAX_SKY,
                 "sky_colour[%d] is %g; it must be from 0 to %g", k, ours->sky_colour[k], MAX_SKY);
  }
  SPCI_REQUIRE(ours->sky_lod >= 0, "sky_lod is %g; it must not be negative", ours->sky_lod);
  return SPC_OK;
}

static void follow_lighting(spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_vk_lighting *lighting) {
  spci_record_fill(volume, commands, lighting);
  if (!lighting->relight_probes) return;
  spci_light_changed(spci_set_of(volume), volume->filler.light_frame, volume->filler.changed);
  volume->filler.changed = false;
}

spc_result spc_vk_update_irradiance(spc_vk_irradiance *volume, VkCommandBuffer commands,
                                    const spc_vk_lighting *lighting, spc_vk_irradiance_view *view, spc_error *error) {
  SPCI_REQUIRE(volume, "the spc_vk_irradiance is null");
  SPCI_REQUIRE(!lighting || volume->desc.proxy, "a volume with no proxy cannot follow lighting; pass null");
  spc_vk_lighting ours = {0};
  if (lighting) SPCI_TRY(read_lighting(lighting, &ours, error));
  SPCI_REQUIRE(!ours.relight_probes || volume->desc.can_relight, "relight_probes needs a volume made with can_relight");
  if (lighting) SPCI_TRY(spci_check_traceable(volume->desc.proxy, error));
  SPCI_TRY(spci_begin_recording(volume->desc.probes, commands, error));
  SPCI_REQUIRE(volume->frame != volume->desc.probes->frame, "the volume has already been updated in this frame");
  upload_changes(volume, commands);
  volume->frame = volume->desc.probes->frame;
  if (lighting) follow_lighting(volume, commands, &ours);
  if (view) {
    *view = (spc_vk_irradiance_view){.buffer = spci_whole_buffer(&volume->buffer).buffer};
    memcpy(view->origin, volume->origin, sizeof view->origin);
  }
  return SPC_OK;
}

void spc_vk_refill_irradiance(spc_vk_irradiance *volume) {
  if (volume && volume->desc.proxy) {
    spci_note_change(&volume->filler.schedule, &(spci_change){.radius = INFINITY, .amount = 1, .geometry = true});
    volume->filler.changed = true;
  }
}

float spc_vk_irradiance_backlog(const spc_vk_irradiance *volume) {
  if (!volume) return 0;
  if (!volume->frame || volume->region_revision != volume->desc.volume->region_revision) return 1;
  if (!volume->desc.proxy) return 0;
  return volume->filler.seen.instances_left ? 1 : spci_backlog(&volume->filler.schedule);
}

spc_result spc_vk_read_back_region(spc_vk_irradiance *volume, VkCommandBuffer commands, spc_region_id id,
                                   VkBuffer buffer, VkDeviceSize offset, VkDeviceSize capacity, void *mapped,
                                   size_t *size, spc_error *error) {
  SPCI_REQUIRE(volume && size, "spc_vk_read_back_region needs a volume and somewhere to put the size");
  const spc_irradiance *source = volume->desc.volume;
  spci_region_slot *region = NULL;
  SPCI_TRY(spci_find_region(source, id, &region, error));
  spci_region_header header = region->header;
  header.filled = 1;
  const spci_region_sections at = spci_find_region_sections(&header);
  *size = at.end;
  if (!buffer) return SPC_OK;
  SPCI_REQUIRE(mapped && offset % 4 == 0 && capacity >= at.end,
               "the region needs %u mapped bytes at an offset that is a multiple of 4", (uint32_t)at.end);
  if (region->needs_upload) return spci_fail(error, SPC_ERROR_NOT_READY, "the region has not reached the GPU yet");
  SPCI_TRY(spci_begin_recording(volume->desc.probes, commands, error));
  const uint32_t first = region->first_block * FILL_BLOCK_SAMPLES;
  memcpy(mapped, &header, sizeof header);
  memcpy((char *)mapped + at.emitters, region->emitters, at.places - at.emitters);
  memcpy((char *)mapped + at.places, source->places + first, at.records - at.places);
  const VkBufferCopy copy = {spci_record_word(first) * sizeof(uint32_t), offset + at.records, at.end - at.records};
  spci_barrier(volume->vk, commands, SPCI_ALL_STAGES, SPCI_TRANSFER);
  if (copy.size) volume->vk->vkCmdCopyBuffer(commands, volume->buffer.handle, buffer, 1, &copy);
  spci_barrier(volume->vk, commands, SPCI_TRANSFER, SPCI_HOST);
  return SPC_OK;
}
