#include "image/flip.h"

#include <specula/ktx2.h>
#include <string.h>

static const char *const orientations[] = {
    [CUBE_MIRROR_NONE] = SPC_ORIENTATION,
    [CUBE_MIRROR_Z] = "left-handed, +Y up, Z negated",
    [CUBE_MIRROR_X] = "left-handed, +Y up, X negated",
    [CUBE_MIRROR_YZ] = "left-handed, +Z up, Y and Z swapped",
};

const char *cube_mirror_orientation(cube_mirror mirror) { return orientations[mirror]; }

bool cube_mirror_of(const char *orientation, cube_mirror *mirror, fault *why) {
  for (*mirror = CUBE_MIRROR_NONE; *mirror <= CUBE_MIRROR_YZ; ++*mirror) {
    if (!orientation || strcmp(orientation, orientations[*mirror]) == 0) return true;
  }
  return fault_set(why, "%s is \"%s\", which this version does not know", SPC_KEY_ORIENTATION, orientation);
}

void cube_mirror_direction(cube_mirror mirror, double direction[3]) {
  double y = direction[1], z = direction[2];
  if (mirror == CUBE_MIRROR_Z) direction[2] = -z;
  if (mirror == CUBE_MIRROR_X) direction[0] = -direction[0];
  if (mirror == CUBE_MIRROR_YZ) {
    direction[1] = z;
    direction[2] = y;
  }
}

static size_t mirrored_index(size_t index, uint32_t size, cube_mirror mirror) {
  uint32_t x = (uint32_t)(index % size), y = (uint32_t)(index / size % size), face = (uint32_t)(index / size / size);
  double point[3];
  cube_point(face, (2.0 * x + 1) / size - 1, (2.0 * y + 1) / size - 1, point);
  cube_mirror_direction(mirror, point);
  return cube_index(size, point);
}

void cube_flip(stored_cube *stored, cube_mirror mirror) {
  size_t stride = encoding_texel_bytes(stored->cube.format);
  for (uint32_t level = 0; mirror != CUBE_MIRROR_NONE && level < stored->cube.mips; level++) {
    uint8_t *texels = stored_cube_level(stored, level), kept[16];
    uint32_t size = stored->cube.face_size >> level;
    for (size_t index = 0; index < cube_texel_count(size); index++) {
      size_t other = mirrored_index(index, size, mirror);
      if (other <= index) continue;
      memcpy(kept, texels + index * stride, stride);
      memcpy(texels + index * stride, texels + other * stride, stride);
      memcpy(texels + other * stride, kept, stride);
    }
  }
}
