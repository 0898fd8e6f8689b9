// A cube that is read must decode, and must come back the same from a file written of it.
#ifndef FUZZ_CUBE_ROUND_TRIP_H
#define FUZZ_CUBE_ROUND_TRIP_H

#include <stdlib.h>
#include <string.h>

#include "image/containers.h"

static void check_rewritten(const cube_file *file) {
  uint8_t *data;
  size_t size;
  cube_file again;
  fault why;
  if (!cube_file_encode(file, file->container, file->zstd, &data, &size, &why)) return;
  if (!cube_file_parse(data, size, &again, &why) || again.texels.bytes != file->texels.bytes ||
      again.texels.scale != file->texels.scale ||
      memcmp(again.texels.memory, file->texels.memory, file->texels.bytes) != 0) {
    abort();
  }
  cube_file_free(&again);
  free(data);
}

static void round_trip(const uint8_t *data, size_t size) {
  cube_file file;
  float_cube decoded;
  fault why;
  if (!cube_file_parse(data, size, &file, &why)) return;
  if (cube_decode(&file.texels.cube, file.texels.cube.mips - 1, 1, &decoded, &why)) float_cube_free(&decoded);
  check_rewritten(&file);
  cube_file_free(&file);
}

#endif
