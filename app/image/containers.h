// What cube_file.c needs of each container. A decoder fills a zeroed file, which the caller frees
// even on failure. An encoder's result is the caller's to free.
#ifndef APP_IMAGE_CONTAINERS_H
#define APP_IMAGE_CONTAINERS_H

#include "image/cube_file.h"

/// Refuses a file whose keys have a later meaning than this version's.
bool cube_file_check_version(unsigned long version, fault *why);

/// Enough for any float to read back the same.
#define CUBE_SCALE_FORMAT "%.9g"

bool ktx2_cube_matches(const void *data, size_t size);
bool ktx2_cube_decode(const void *data, size_t size, cube_file *file, fault *why);
bool ktx2_cube_encode(const cube_file *file, bool zstd, uint8_t **data, size_t *size, fault *why);

bool dds_cube_matches(const void *data, size_t size);
bool dds_cube_decode(const void *data, size_t size, cube_file *file, fault *why);
bool dds_cube_encode(const cube_file *file, uint8_t **data, size_t *size, fault *why);

/// True only for an EXR that exr_cube_encode wrote. Any other is a flat image in some layout.
bool exr_cube_matches(const void *data, size_t size);
bool exr_cube_holds(spc_format format);
bool exr_cube_decode(const void *data, size_t size, cube_file *file, fault *why);
bool exr_cube_encode(const cube_file *file, uint8_t **data, size_t *size, fault *why);

#endif
