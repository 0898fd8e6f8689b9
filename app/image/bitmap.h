// PNG, JPEG and WebP.
#ifndef APP_IMAGE_BITMAP_H
#define APP_IMAGE_BITMAP_H

#include "image/image.h"

/// "PNG", "JPEG", "WebP" or null, from the first bytes.
const char *bitmap_kind(const void *data, size_t size);

/// Decodes nothing, and checks the size against the limits.
bool bitmap_size(const void *data, size_t size, uint32_t *width, uint32_t *height, fault *why);

/// Decodes to 8-bit RGBA, whatever the file's channels and depth. Safe on several threads at once.
bool bitmap_decode(const void *data, size_t size, byte_image *image, fault *why);

/// Decodes as sRGB, or by a PNG's own gamma, keeping all 16 bits of one that has them. Drops alpha, and
/// follows an Exif orientation.
bool bitmap_decode_linear(const void *data, size_t size, float_image *image, fault *why);

/// Makes a PNG file in memory, which the caller frees.
bool png_encode(const byte_image *image, uint8_t **data, size_t *size, fault *why);

/// The file appears whole or not at all.
bool png_write(const char *path, const byte_image *image, fault *why);

#endif
