#include "bake/rig.h"

#include <stdlib.h>
#include <sys/param.h>

#include "bake/bank.h"
#include "bake/capture.h"
#include "bake/stream.h"
#include "base/output.h"

// Its probes are either all in a bank of their own, or streamed from files.
struct probe_rig {
  render_probes bank;
  spc_probe_id *ids;
  probe_stream stream;
  probe_list index;
  output_folder scratch;  ///< holds the files of probes too many to capture together
  bool editable;
  bool warned;
};

rig_options rig_default_options(void) {
  return (rig_options){.face_size = spc_default_pool_desc().face_size, .bounces = spc_default_set_desc().bounces};
}

static probe_rig *begin(const probe_list *probes, const rig_options *options, fault *why) {
  probe_rig *rig = calloc(1, sizeof *rig);
  if (rig) rig->ids = calloc(probes->count + 1, sizeof *rig->ids);
  if (rig && rig->ids && probe_list_copy(probes, &rig->index, why)) {
    rig->editable = options->editable;
    return rig;
  }
  rig_destroy(rig);
  fault_set(why, "out of memory");
  return NULL;
}

static bool finish(bool built, probe_rig *rig, probe_rig **made) {
  if (!built) rig_destroy(rig);
  *made = built ? rig : NULL;
  return built;
}

static bool editable_pool(const gpu *device, const renderer *r, const rig_options *options, uint32_t probes,
                          spc_pool_desc *pool, fault *why) {
  uint32_t capacity;
  if (!capture_capacity(device, r, options, &capacity, why)) return false;
  *pool = bank_live_pool(r, options);
  pool->max_resident = MIN(capacity, probes + options->editable);
  return true;
}

static bool make_editable(gpu *device, const renderer *r, const rig_options *options, probe_rig *rig, fault *why) {
  const probe_list *list = &rig->index;
  spc_set_desc set = spc_default_set_desc();
  set.max_probes = list->count + options->editable;
  set.bounces = options->bounces;
  spc_pool_desc pool;
  bool made = editable_pool(device, r, options, list->count, &pool, why) &&
              bank_create(device, &set, &pool, 1, &rig->bank, why);
  for (uint32_t i = 0; made && i < list->count; i++) {
    made = bank_add(&rig->bank, list, i, list->entries[i].desc, 0, &rig->ids[i], why);
  }
  return made;
}

static bool capture(gpu *device, renderer *r, const rig_options *options, probe_rig *rig, fault *why) {
  uint32_t capacity;
  if (!capture_capacity(device, r, options, &capacity, why)) return false;
  if (rig->index.count <= capacity) return capture_to_bank(device, r, &rig->index, options, &rig->bank, rig->ids, why);
  const char *folder = rig->scratch.staging;
  return output_begin_scratch(&rig->scratch, NULL, why) &&
         capture_to_folder(device, r, &rig->index, options, &PLAIN_BAKE, folder, why) &&
         stream_open(device, folder, &rig->index, options, SPC_MAX_RECORDS, NULL, &rig->stream, why);
}

bool rig_capture(gpu *device, renderer *r, const probe_list *probes, const rig_options *options, probe_rig **made,
                 fault *why) {
  *made = NULL;
  if (!probes->count && !options->editable) return true;
  probe_rig *rig = begin(probes, options, why);
  return finish(
      rig && (options->editable ? make_editable(device, r, options, rig, why) : capture(device, r, options, rig, why)),
      rig, made);
}

bool rig_open_bake(gpu *device, renderer *r, const char *folder, const probe_list *index, const rig_options *options,
                   probe_rig **made, fault *why) {
  if (!index->count) return rig_capture(device, r, index, options, made, why);
  spc_pool_desc pool;
  const spc_pool_desc *live = options->editable ? &pool : NULL;
  probe_rig *rig = begin(index, options, why);
  const bool opened = rig && (!live || editable_pool(device, r, options, 0, &pool, why)) &&
                      stream_open(device, folder, &rig->index, options, SPC_MAX_RECORDS, live, &rig->stream, why);
  return finish(opened, rig, made);
}

void rig_destroy(probe_rig *rig) {
  if (!rig) return;
  stream_close(&rig->stream);
  bank_destroy(&rig->bank);
  output_discard(&rig->scratch);
  probe_list_free(&rig->index);
  free(rig->ids);
  free(rig);
}

static bool is_streamed(const probe_rig *rig) { return rig && rig->stream.index; }

const render_probes *rig_probes(const probe_rig *rig) {
  if (!rig) return NULL;
  return is_streamed(rig) ? &rig->stream.bank : &rig->bank;
}

spc_probe_id rig_id(const probe_rig *rig, uint32_t index) {
  return is_streamed(rig) ? rig->stream.ids[index] : rig->ids[index];
}

static void warn_of_those_left_out(probe_rig *rig) {
  uint32_t left_out = 0;
  for (uint32_t i = rig->stream.capacity; i < rig->index.count; i++) left_out += rig->stream.ranks[i].tier < RANK_OTHER;
  if (!left_out || rig->warned) return;
  rig->warned = true;
  fault_warn("%u probes fit on the GPU; %u more in the view's direction, the smallest in the picture, are left out%s",
             rig->stream.capacity, left_out, rig->stream.capacity < SPC_MAX_RECORDS ? "; raise --memory" : "");
}

bool rig_focus(probe_rig *rig, const scene_camera *camera, double aspect, fault *why) {
  if (!is_streamed(rig) || rig->editable) return true;
  probe_stream *stream = &rig->stream;
  if (camera) {
    rank_for_view(&rig->index, camera, aspect, stream->capacity / 8, stream->ranks);
    warn_of_those_left_out(rig);
  } else {
    rank_as_listed(&rig->index, stream->ranks);
  }
  return stream_choose(stream, why);
}

bool rig_stream(probe_rig *rig, VkCommandBuffer commands, fault *why) {
  return !is_streamed(rig) || stream_load(&rig->stream, commands, why);
}
