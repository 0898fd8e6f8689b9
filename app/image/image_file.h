// Float images as files. Faults name the file.
#ifndef APP_IMAGE_IMAGE_FILE_H
#define APP_IMAGE_IMAGE_FILE_H

#include "image/image.h"

/// Reads Radiance HDR, EXR, or sRGB PNG, JPEG or WebP, told apart by content. Values come as
/// stored, so they may be negative or not finite.
bool image_read(const char *path, float_image *image, fault *why);

/// Writes 32-bit linear RGB, losslessly. The file appears whole or not at all.
bool image_write_exr(const char *path, const float_image *image, fault *why);

#endif
