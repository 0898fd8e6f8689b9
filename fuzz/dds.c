// DDS cubes.
#include "cube_round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (dds_cube_matches(data, size)) round_trip(data, size);
  return 0;
}
