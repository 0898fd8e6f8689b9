// Radiance's RGBE pictures (.hdr, .pic).
#ifndef APP_IMAGE_RADIANCE_H
#define APP_IMAGE_RADIANCE_H

#include "image/image.h"

bool radiance_matches(const void *data, size_t size);

/// Flat or in either run-length code, in any of the eight scan orders. EXPOSURE and the other
/// header variables are not applied, as in other graphics tools.
bool radiance_decode(const void *data, size_t size, float_image *image, fault *why);

#endif
