// Baked probes. The input replaces the start of each of a valid probe's files, where all the parsing
// is. Whatever is accepted must write back the same, load into a set, and give a finite record.
#include <math.h>
#include <specula/ktx2.h>
#include <stdlib.h>
#include <string.h>

#include "core/blank_bake.h"

enum { HEAD = 1024 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static void require(bool condition) {
  if (!condition) abort();
}

// On the heap at its exact size, so the sanitizer sees a read past its end.
static void write_files(const spc_baked *baked, spc_bytes files[SPC_PART_COUNT]) {
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
    files[part] = (spc_bytes){0};
    if (!baked->parts[part].mips) continue;
    require(spc_write_baked(baked, part, NULL, 0, &files[part].size, NULL) == SPC_OK);
    void *memory = malloc(files[part].size);
    require(memory && spc_write_baked(baked, part, memory, files[part].size, NULL, NULL) == SPC_OK);
    files[part].data = memory;
  }
}

static void free_files(spc_bytes files[SPC_PART_COUNT]) {
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) free((void *)files[part].data);
}

static void check_round_trip(const spc_baked *baked) {
  spc_bytes files[SPC_PART_COUNT];
  write_files(baked, files);
  spc_baked back = spc_default_baked();
  require(spc_read_baked(files, &back, NULL) == SPC_OK && back.scale == baked->scale);
  for (int i = 0; i < 3; i++) require(back.probe.position[i] == baked->probe.position[i]);
  require(back.probe.user == baked->probe.user && back.probe.priority == baked->probe.priority);
  free_files(files);
}

static void check_load(const spc_baked *baked) {
  spc_set_desc desc = spc_default_set_desc();
  desc.max_probes = 1;
  const spc_pool_desc pool = spc_baked_pool_desc(baked);
  const spc_frame_desc frame = spc_default_frame_desc();
  const spc_view_desc view = spc_default_view_desc();
  spc_set *set;
  spc_load load;
  struct {
    spc_table_header header;
    spc_record record;
  } table = {0};
  require(!spc_create_set(&desc, &set, NULL) && !spc_add_pool(set, &pool, NULL, NULL));
  require(!spc_add_probe(set, &baked->probe, NULL, NULL) && !spc_begin_frame(set, &frame, NULL));
  if (spc_due_loads(set, &load, 1)) require(!spc_finish_load(set, &load, baked, NULL));
  require(!spc_write_table(set, &view, &table, sizeof table, NULL, NULL) && table.header.count == baked->probe.enabled);
  require(isfinite(table.record.range) && isfinite(table.record.capture[0]) && isfinite(table.record.to_shape[0][3]));
  spc_destroy_set(set);
}

// The radiance file's description alone, which need not agree with the other files'.
static void check_description(spc_bytes file) {
  spc_ktx2 image = spc_default_ktx2();
  spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  if (spc_read_ktx2(file, &image, NULL) || spc_ktx2_probe(&image, &baked.probe, NULL)) return;
  if (spc_ktx2_scale(&image, &baked.scale, NULL)) return;
  check_round_trip(&baked);
  check_load(&baked);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  spc_bytes files[SPC_PART_COUNT];
  write_files(&baked, files);
  for (size_t part = 0; part < SPC_PART_COUNT && part * HEAD < size; part++) {
    memcpy((void *)files[part].data, data + part * HEAD, size - part * HEAD < HEAD ? size - part * HEAD : HEAD);
  }
  check_description(files[SPC_PART_RADIANCE]);
  spc_error error;
  if (spc_read_baked(files, &baked, &error) == SPC_OK) check_round_trip(&baked);
  free_files(files);
  return 0;
}

// Starts from valid files, so that no corpus need be kept.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  if (size >= HEAD) return LLVMFuzzerMutate(data, size, max_size);
  const spc_baked baked = blank_bake(SPC_FORMAT_BC6H);
  spc_bytes files[SPC_PART_COUNT];
  write_files(&baked, files);
  size = 0;
  for (size_t part = 0; part <= seed % SPC_PART_COUNT && size + HEAD <= max_size; part++, size += HEAD) {
    memcpy(data + size, files[part].data, HEAD);
  }
  free_files(files);
  return LLVMFuzzerMutate(data, size, max_size);
}
