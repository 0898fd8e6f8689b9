// Latitude-longitude panoramas: +Y at the top, +X in the centre, +Z right of centre.
#ifndef APP_IMAGE_PANORAMA_H
#define APP_IMAGE_PANORAMA_H

#include "image/cube.h"

/// Each texel is the panorama's mean over its solid angle, so light is kept at any ratio of sizes.
/// `size` is even.
bool panorama_to_cube(const float_image *panorama, uint32_t size, float_cube *cube, fault *why);

#endif
