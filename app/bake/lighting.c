#include "bake/lighting.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bake/capture.h"
#include "bake/probe_storage.h"
#include "bake/proxy_file.h"
#include "bake/stream.h"
#include "base/output.h"

// Its probes are either all in a storage of their own, or streamed from files.
struct scene_lighting {
  render_probes storage;
  spc_probe_id *ids;
  probe_stream stream;
  probe_list index;
  output_folder scratch;  ///< holds the files of probes too many to capture together
  scene_proxy *proxy;
  scene_volume volume;
  renderer *renderer;
  spc_vk_reflections *reflections;
  bool editable, relit;
  bool warned;
};

// The volume gives the first pass all its diffuse bounces, so the second only puts reflections in reflections.
enum { DEFAULT_BOUNCES = 2 };

enum { MAX_SPARES = 16 };  // as many cubes as six faces a frame finish during one fade

lighting_options lighting_default_options(void) {
  return (lighting_options){.face_size = spc_default_pool_desc().face_size, .bounces = DEFAULT_BOUNCES};
}

static scene_lighting *begin(renderer *r, const probe_list *probes, const lighting_options *options, fault *why) {
  scene_lighting *lighting = calloc(1, sizeof *lighting);
  if (lighting) lighting->ids = calloc(probes->count + 1, sizeof *lighting->ids);
  if (lighting && lighting->ids && probe_list_copy(probes, &lighting->index, why)) {
    lighting->editable = options->editable;
    lighting->relit = options->relight;
    lighting->renderer = r;
    return lighting;
  }
  lighting_destroy(lighting);
  fault_set(why, "out of memory");
  return NULL;
}

bool lighting_is_baked(const scene_lighting *lighting) { return lighting && lighting->stream.index; }

// The pass shows the layers that any probe captures. Probes that all ask for a cheaper mode than distance get it.
static void offer_reflection_pass(scene_lighting *lighting, render_probes *storage) {
  const probe_list *list = &lighting->index;
  bool wanted = !list->count;
  storage->reflected_layers = list->count ? 0 : UINT32_MAX;
  for (uint32_t i = 0; i < list->count; i++) {
    wanted |= list->entries[i].desc.parallax == SPC_PARALLAX_DISTANCE;
    storage->reflected_layers |= list->entries[i].desc.capture_mask;
  }
  storage->reflections = wanted ? &lighting->reflections : NULL;
}

static bool has_dynamic_instances(const scene *level) {
  for (uint32_t i = 0; i < level->instance_count; i++) {
    if (level->instances[i].dynamic) return true;
  }
  return false;
}

// Captures are over, so the volume may now take in what they leave out.
static bool attach_volume(const scene_lighting *lighting, render_probes *storage, fault *why) {
  const volume_role role = !storage->proxy                                           ? VOLUME_FIXED
                           : lighting->editable || lighting->relit                   ? VOLUME_RELIGHTS
                           : has_dynamic_instances(render_scene(lighting->renderer)) ? VOLUME_FOLLOWS
                                                                                     : VOLUME_FIXED;
  if (role != VOLUME_FIXED) probe_storage_drop_volume(storage);
  storage->relit = lighting->relit;
  return storage->volume || volume_attach(&lighting->volume, role, storage, why);
}

static bool finish(bool built, scene_lighting *lighting, scene_lighting **made, fault *why) {
  if (built) {
    render_probes *storage = lighting_is_baked(lighting) ? &lighting->stream.storage : &lighting->storage;
    built = (storage->proxy || probe_storage_attach_proxy(storage, lighting->proxy, why)) &&
            attach_volume(lighting, storage, why);
    offer_reflection_pass(lighting, storage);
  }
  if (!built) lighting_destroy(lighting);
  *made = built ? lighting : NULL;
  return built;
}

static bool editable_pool(const gpu *device, const renderer *r, const lighting_options *options, uint32_t probes,
                          spc_pool_desc *pool, fault *why) {
  uint32_t capacity;
  if (!capture_capacity(device, r, options, &capacity, why)) return false;
  *pool = probe_storage_live_pool(r, options);
  pool->max_resident = MIN(capacity, probes + options->editable);
  // A relit cube holds a spare while it fades in, so with few of them the light would reach the last probe late.
  const uint32_t room = pool->spares + capacity - pool->max_resident;
  pool->spares = MAX(pool->spares, MIN(MIN(probes, MAX_SPARES), room));
  return true;
}

// The probes are captured or relit by the frames to come.
static bool make_live(gpu *device, const renderer *r, const lighting_options *options, scene_lighting *lighting,
                      fault *why) {
  const probe_list *list = &lighting->index;
  spc_set_desc set = spc_default_set_desc();
  set.max_probes = list->count + options->editable;
  set.bounces = options->bounces;
  spc_pool_desc pool;
  bool made = editable_pool(device, r, options, list->count, &pool, why) &&
              probe_storage_create(device, &set, &pool, 1, &lighting->storage, why);
  for (uint32_t i = 0; made && i < list->count; i++) {
    spc_probe_desc desc = list->entries[i].desc;
    if (!options->editable) desc.update = SPC_UPDATE_ONCE;
    made = probe_storage_add(&lighting->storage, list, i, desc, 0, &lighting->ids[i], why);
  }
  return made;
}

static bool capture(gpu *device, renderer *r, const lighting_options *options, scene_lighting *lighting, fault *why) {
  uint32_t capacity;
  if (!capture_capacity(device, r, options, &capacity, why)) return false;
  if (lighting->index.count <= capacity)
    return capture_to_storage(device, r, &lighting->index, options, &lighting->volume, &lighting->storage,
                              lighting->ids, why);
  const char *folder = lighting->scratch.staging;
  return output_begin_scratch(&lighting->scratch, NULL, why) &&
         capture_to_folder(device, r, &lighting->index, options, &lighting->volume, &PLAIN_BAKE, folder, why) &&
         stream_open(device, folder, &lighting->index, options, SPC_MAX_RECORDS, NULL, &lighting->stream, why);
}

static bool can_relight(const scene_lighting *lighting, const char *bake, fault *why) {
  return (lighting->proxy && lighting->volume.region) ||
         fault_set(why, "%s: it has no irradiance volume to relight; bake again with --relight", bake);
}

static bool open_to_relight(gpu *device, renderer *r, const char *folder, const probe_list *index,
                            const lighting_options *options, scene_lighting **made, fault *why) {
  scene_lighting *lighting = begin(r, index, options, why);
  const bool opened = lighting &&
                      proxy_file_open(device, render_scene(r), &options->proxy, folder, index, &lighting->proxy, why) &&
                      volume_open(device, folder, index, options, &lighting->volume, why) &&
                      can_relight(lighting, folder, why) && make_live(device, r, options, lighting, why);
  if (!finish(opened, lighting, made, why)) return false;
  spc_vk_refill_irradiance(lighting->storage.volume);
  return true;
}

bool lighting_capture(gpu *device, renderer *r, const probe_list *probes, const lighting_options *options,
                      scene_lighting **made, fault *why) {
  *made = NULL;
  if (!probes->count && !options->editable) return true;
  scene_lighting *lighting = begin(r, probes, options, why);
  const bool built = lighting &&
                     proxy_file_build(device, render_scene(r), &options->proxy, NULL, &lighting->proxy, why) &&
                     volume_fill(device, r, lighting->proxy, probes, options, &lighting->volume, why) &&
                     volume_check_relight(&lighting->volume, options, why) &&
                     (options->editable || options->relight ? make_live(device, r, options, lighting, why)
                                                            : capture(device, r, options, lighting, why));
  return finish(built, lighting, made, why);
}

bool lighting_open_bake(gpu *device, renderer *r, const char *folder, const probe_list *index,
                        const lighting_options *options, scene_lighting **made, fault *why) {
  if (!index->count) return lighting_capture(device, r, index, options, made, why);
  if (options->relight) return open_to_relight(device, r, folder, index, options, made, why);
  spc_pool_desc pool;
  const spc_pool_desc *live = options->editable ? &pool : NULL;
  scene_lighting *lighting = begin(r, index, options, why);
  const bool opened =
      lighting && proxy_file_open(device, render_scene(r), &options->proxy, folder, index, &lighting->proxy, why) &&
      volume_open(device, folder, index, options, &lighting->volume, why) &&
      (!live || editable_pool(device, r, options, 0, &pool, why)) &&
      stream_open(device, folder, &lighting->index, options, SPC_MAX_RECORDS, live, &lighting->stream, why);
  return finish(opened, lighting, made, why);
}

void lighting_destroy(scene_lighting *lighting) {
  if (!lighting) return;
  spc_vk_destroy_reflections(lighting->reflections);
  stream_close(&lighting->stream);
  probe_storage_destroy(&lighting->storage);
  scene_proxy_destroy(lighting->proxy);
  volume_free(&lighting->volume);
  output_discard(&lighting->scratch);
  probe_list_free(&lighting->index);
  free(lighting->ids);
  free(lighting);
}

const render_probes *lighting_probes(const scene_lighting *lighting) {
  if (!lighting) return NULL;
  return lighting_is_baked(lighting) ? &lighting->stream.storage : &lighting->storage;
}

bool lighting_start_relighting(scene_lighting *lighting) {
  render_probes *storage = lighting_is_baked(lighting) ? &lighting->stream.storage : &lighting->storage;
  storage->relit |= lighting->editable && storage->volume_follows;
  return storage->relit;
}

spc_probe_id lighting_id(const scene_lighting *lighting, uint32_t index) {
  return lighting_is_baked(lighting) ? lighting->stream.ids[index] : lighting->ids[index];
}

static void warn_of_those_left_out(scene_lighting *lighting) {
  uint32_t left_out = 0;
  for (uint32_t i = lighting->stream.capacity; i < lighting->index.count; i++)
    left_out += lighting->stream.ranks[i].tier < RANK_OTHER;
  if (!left_out || lighting->warned) return;
  lighting->warned = true;
  fault_warn("%u probes fit on the GPU; %u more in the view's direction, the smallest in the picture, are left out%s",
             lighting->stream.capacity, left_out,
             lighting->stream.capacity < SPC_MAX_RECORDS ? "; raise --memory" : "");
}

static bool choose_probes(scene_lighting *lighting, const scene_camera *camera, double aspect, fault *why) {
  probe_stream *stream = &lighting->stream;
  if (camera) {
    rank_for_view(&lighting->index, camera, aspect, stream->capacity / 8, stream->ranks);
    warn_of_those_left_out(lighting);
  } else {
    rank_as_listed(&lighting->index, stream->ranks);
  }
  return stream_choose(stream, why);
}

bool lighting_focus(scene_lighting *lighting, const scene_camera *camera, double aspect, fault *why) {
  if (!lighting || lighting->editable) return true;
  render_settle_desc settle = {0};
  if (camera) memcpy(settle.eye, camera->position, sizeof settle.eye);
  const render_probes *probes = lighting_probes(lighting);
  return (!lighting_is_baked(lighting) || choose_probes(lighting, camera, aspect, why)) &&
         (!probes->volume_follows || render_settle(lighting->renderer, probes, &settle, why));
}

bool lighting_stream(scene_lighting *lighting, VkCommandBuffer commands, fault *why) {
  return !lighting_is_baked(lighting) || stream_load(&lighting->stream, commands, why);
}
