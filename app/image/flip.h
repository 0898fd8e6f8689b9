// Mirroring cubes, for engines that sample them with left-handed directions.
#ifndef APP_IMAGE_FLIP_H
#define APP_IMAGE_FLIP_H

#include "image/encoding.h"

/// The direction to sample a flipped cube with, for the light from glTF's (x, y, z).
typedef enum cube_mirror {
  CUBE_MIRROR_NONE,
  CUBE_MIRROR_Z,   ///< (x, y, -z)
  CUBE_MIRROR_X,   ///< (-x, y, z)
  CUBE_MIRROR_YZ,  ///< (x, z, y)
} cube_mirror;

/// Their names in order, as an option's choices.
#define CUBE_MIRROR_NAMES "none|z|x|yz"

/// The value of SPC_KEY_ORIENTATION for a cube so mirrored.
const char *cube_mirror_orientation(cube_mirror mirror);

/// The reverse. Null, as from a file with no such key, is CUBE_MIRROR_NONE.
bool cube_mirror_of(const char *orientation, cube_mirror *mirror, fault *why);

void cube_mirror_direction(cube_mirror mirror, double direction[3]);

/// Mirrors every level. Twice is no change. Not for BC6H, nor for bounds, which are made again
/// from the distance.
void cube_flip(stored_cube *stored, cube_mirror mirror);

#endif
