#include "bake/volume.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bake/index.h"
#include "bake/probe_storage.h"
#include "gpu/resource.h"

// As few as the library takes, and as many in a step.
enum { RAY_MULTIPLE = 128 };

// A volume at the default spacing is made coarser to fit this many samples for each probe, counting at least the second
// number of probes. With those probes' cubes and the proxy, a default bake then stays within 32 MiB.
enum { SAMPLES_PER_PROBE = 4400, USUAL_PROBES = 16 };

// A spacing that was asked for is kept up to this many samples, which every device can fill. A layout that had to be
// made coarser has over one part in FULL_PART of them.
enum { MAX_ASKED_SAMPLES = 1 << 18, FULL_PART = 8 };

// What the library takes for `bounce_rays`, and the size of the hit that it keeps for each.
enum { MIN_BOUNCE_RAYS = 64, MAX_BOUNCE_RAYS = 256, RAYS_PER_BOUNCE_RAY = 4, BOUNCE_RAY_BYTES = 8 };

static const double USUAL_SPACING = 0.25;  // metres, for a scene in smaller units

// Rays meet the layers that any probe with diffuse light captures. None means that no probe gives any.
static scene_volume settings_for(const gpu *device, const probe_list *probes, const lighting_options *options) {
  scene_volume volume = {.device = device, .rays = roundup(options->volume.rays, RAY_MULTIPLE)};
  for (uint32_t i = 0; i < probes->count; i++) {
    const spc_probe_desc *probe = &probes->entries[i].desc;
    volume.layers |= probe->diffuse && probe->enabled ? probe->capture_mask : 0;
  }
  if (options->volume.diffuse == DIFFUSE_PROBES) volume.layers = 0;
  return volume;
}

// With no number asked for, a GPU gives a filling that is done once this many, which leaves less mottling. A processor
// halves the library's default until all the samples together have the second number.
enum { STATIC_RAYS = 1024, PROCESSOR_RAYS = 6000000 };

static uint32_t rays_for(const scene_volume *volume, bool once, uint32_t samples) {
  if (volume->rays) return volume->rays;
  uint32_t rays = spc_vk_default_irradiance_desc().rays;
  if (volume->device->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) return once ? STATIC_RAYS : rays;
  while (rays > RAY_MULTIPLE && (uint64_t)rays * samples > PROCESSOR_RAYS) rays /= 2;
  return rays;
}

// The kept hits must fit one of the device's buffers.
static uint32_t bounce_rays_for(const gpu *device, uint32_t rays, uint32_t samples) {
  const uint64_t bytes_per_ray = (uint64_t)BOUNCE_RAY_BYTES * roundup(MAX(samples, 1), RAY_MULTIPLE);
  const uint64_t most =
      MIN(rays / RAYS_PER_BOUNCE_RAY, device->properties.limits.maxStorageBufferRange / bytes_per_ray);
  uint32_t bounce_rays = MAX_BOUNCE_RAYS;
  while (bounce_rays > MIN_BOUNCE_RAYS && bounce_rays > most) bounce_rays /= 2;
  return bounce_rays;
}

static bool attach(const scene_volume *volume, spc_bytes region, volume_role role, render_probes *storage,
                   spc_region_id *id, fault *why) {
  spc_region_info info = {.size = sizeof info};
  spc_error error;
  if (!library_ok(spc_check_region(region.data, region.size, &info, &error), &error, why)) return false;
  spc_irradiance_desc desc = spc_default_irradiance_desc();
  desc.max_regions = 1;
  desc.max_samples = info.sample_count;
  desc.max_bricks = info.brick_count;
  if (!library_ok(spc_create_irradiance(&desc, &storage->volume_source, &error), &error, why)) return false;
  spc_vk_irradiance_desc on_gpu = spc_vk_default_irradiance_desc();
  on_gpu.probes = storage->vk;
  on_gpu.volume = storage->volume_source;
  on_gpu.proxy = role != VOLUME_FIXED ? storage->proxy : NULL;
  on_gpu.can_relight = role == VOLUME_RELIGHTS;
  on_gpu.rays = rays_for(volume, !info.filled, info.sample_count);
  on_gpu.bounce_rays = bounce_rays_for(volume->device, on_gpu.rays, info.sample_count);
  on_gpu.layers = volume->layers;
  storage->volume_follows = on_gpu.proxy;
  return library_ok(spc_add_region(storage->volume_source, region.data, region.size, id, &error), &error, why) &&
         library_ok(spc_vk_create_irradiance(&on_gpu, &storage->volume, &error), &error, why);
}

bool volume_attach(const scene_volume *volume, volume_role role, render_probes *storage, fault *why) {
  return !volume->region || attach(volume, (spc_bytes){volume->region, volume->size}, role, storage, NULL, why);
}

static bool keep_copy(const void *region, size_t size, scene_volume *volume, fault *why) {
  volume->region = malloc(size);
  if (!volume->region) return fault_set(why, "out of memory for the irradiance volume");
  memcpy(volume->region, region, volume->size = size);
  return true;
}

static bool read_back(gpu *device, const render_probes *storage, spc_region_id id, scene_volume *volume, fault *why) {
  size_t size;
  spc_error error;
  gpu_buffer host = {0};
  bool read =
      library_ok(spc_vk_read_back_region(storage->volume, NULL, id, NULL, 0, 0, NULL, &size, &error), &error, why) &&
      gpu_create_buffer(device, size, 0, GPU_HOST, &host, why);
  if (read) {
    const spc_result recorded = spc_vk_read_back_region(storage->volume, gpu_begin(device), id, host.buffer, 0, size,
                                                        host.mapped, &size, &error);
    read = gpu_finish(device, why) && library_ok(recorded, &error, why) && keep_copy(host.mapped, size, volume, why);
  }
  gpu_destroy_buffer(device, &host);
  return read;
}

static void warn_if_coarser(const spc_allocation *region, float asked) {
  spc_region_info info = {.size = sizeof info};
  if (spc_check_region(region->data, region->size, &info, NULL) != SPC_OK) return;
  if (info.spacing > asked && info.sample_count > MAX_ASKED_SAMPLES / FULL_PART) {
    fault_warn("--volume-spacing %g needs over %d samples in this scene, so they are %.3g m apart", asked,
               MAX_ASKED_SAMPLES, info.spacing);
  }
}

static bool lay_out(const renderer *r, const scene_proxy *proxy, const lighting_options *options, uint32_t layers,
                    uint32_t probes, spc_allocation *region, fault *why) {
  spc_region_desc desc = spc_default_region_desc();
  desc.proxy = scene_proxy_library(proxy);
  desc.layers = layers;
  const uint64_t budget = (uint64_t)SAMPLES_PER_PROBE * MAX(probes, USUAL_PROBES);
  const bool asked = options->volume.spacing > 0;
  desc.max_samples = asked ? MAX_ASKED_SAMPLES : (uint32_t)MIN(desc.max_samples, budget);
  const double metre = scene_metre(render_scene(r)), usual = metre > 1 ? USUAL_SPACING * metre : 0;
  desc.spacing = (float)(asked ? options->volume.spacing : usual);
  spc_error error;
  if (!library_ok(spc_lay_out_region(&desc, region, &error), &error, why)) return false;
  if (asked) warn_if_coarser(region, desc.spacing);
  return true;
}

bool volume_fill(gpu *device, renderer *r, scene_proxy *proxy, const probe_list *probes,
                 const lighting_options *options, scene_volume *made, fault *why) {
  *made = settings_for(device, probes, options);
  if (!made->layers || !proxy) return true;
  spc_set_desc set = spc_default_set_desc();
  set.max_probes = 1;
  render_settle_desc settle = {0};
  render_busiest_point(r, settle.eye);
  render_probes storage = {0};
  spc_allocation layout = {0};
  spc_region_id id = {0};
  bool filled = lay_out(r, proxy, options, made->layers, probes->count, &layout, why) &&
                probe_storage_create(device, &set, NULL, 0, &storage, why) &&
                probe_storage_attach_proxy(&storage, proxy, why) &&
                attach(made, (spc_bytes){layout.data, layout.size}, VOLUME_FOLLOWS, &storage, &id, why);
  storage.volume_is_static = true;
  filled = filled && render_settle(r, &storage, &settle, why) && read_back(device, &storage, id, made, why);
  probe_storage_destroy(&storage);
  spc_free_allocation(&layout);
  return filled;
}

bool volume_check_relight(const scene_volume *volume, const lighting_options *options, fault *why) {
  return !options->relight || volume->region ||
         fault_set(why, "--relight needs the irradiance volume, and so a probe with diffuse light");
}

bool volume_map_file(const char *folder, const probe_list *index, file_bytes *file, spc_region_info *info, fault *why) {
  spc_error error;
  return bake_map_file(folder, index, VOLUME_FILE, file, why) &&
         (spc_check_region(file->data, file->size, info, &error) == SPC_OK ||
          fault_set(why, "%s/%s: %s", folder, VOLUME_FILE, error.text));
}

bool volume_open(const gpu *device, const char *folder, const probe_list *index, const lighting_options *options,
                 scene_volume *made, fault *why) {
  *made = settings_for(device, index, options);
  if (!made->layers || !bake_has_file(index, VOLUME_FILE)) return true;
  file_bytes file = {0};
  const bool opened = volume_map_file(folder, index, &file, NULL, why) && keep_copy(file.data, file.size, made, why);
  file_unmap(&file);
  return opened;
}

void volume_free(scene_volume *volume) {
  free(volume->region);
  *volume = (scene_volume){0};
}
