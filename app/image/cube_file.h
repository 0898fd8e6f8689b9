// Cubes as KTX2, DDS and EXR files, with their metadata. docs/formats.md describes them.
//
// A baked probe's part goes out as spc_write_baked, cube_file_parse, cube_file_write, and comes
// back as cube_file_read, cube_file_to_ktx2, spc_read_baked.
#ifndef APP_IMAGE_CUBE_FILE_H
#define APP_IMAGE_CUBE_FILE_H

#include <specula/ktx2.h>

#include "image/flip.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cube_container { CUBE_KTX2, CUBE_DDS, CUBE_EXR } cube_container;

#define CUBE_MAX_KEYS 60
#define CUBE_KEY_PREFIX "specula."

typedef struct cube_key {
  char *name;
  char *value;
} cube_key;

/// It owns all that it points to.
typedef struct cube_file {
  stored_cube texels;  ///< its scale is written to, and read from, the key specula.scale
  uint32_t key_count;
  cube_key keys[CUBE_MAX_KEYS];  ///< those with the prefix; DDS keeps only the scale and the orientation
  cube_container container;      ///< the rest describes a file that was read
  bool zstd;
  uint32_t cubes;  ///< in the file; only the first is read
} cube_file;

void cube_file_free(cube_file *file);

/// The value, or null.
const char *cube_file_get(const cube_file *file, const char *name);

/// Copies both strings, and replaces an earlier value. Setting specula.scale sets `texels.scale`.
bool cube_file_set(cube_file *file, const char *name, const char *value, fault *why);

/// Adds the keys that the library gives a cube which belongs to no probe, and the orientation.
bool cube_file_describe(cube_file *file, spc_part part, cube_mirror mirror, fault *why);

/// By extension, in any case. False if it is none of the three.
bool cube_container_of(const char *path, cube_container *container);

/// Says whether a container can hold a format, and supercompress it, so that a command can refuse
/// before it works. KTX2 and DDS hold all; EXR holds RGBA16F, RGBA32F, R16 and RGBA16.
bool cube_container_check(cube_container container, spc_format format, bool zstd, fault *why);

/// True for KTX2, DDS, and an EXR that holds a cube as we write them.
bool cube_file_matches(const void *data, size_t size);

/// The container is told from the content. `data` is not needed afterwards.
bool cube_file_parse(const void *data, size_t size, cube_file *file, fault *why);

/// Faults name the file.
bool cube_file_read(const char *path, cube_file *file, fault *why);

/// A file in memory, which the caller frees.
bool cube_file_encode(const cube_file *file, cube_container container, bool zstd, uint8_t **data, size_t *size,
                      fault *why);

/// The same, as plain KTX2.
bool cube_file_to_ktx2(const cube_file *file, uint8_t **data, size_t *size, fault *why);

/// Texels are kept bit for bit, in the container that the extension names. The file appears whole
/// or not at all. Faults name it.
bool cube_file_write(const char *path, const cube_file *file, bool zstd, fault *why);

/// spc_write_ktx2, into memory that the caller frees.
bool ktx2_serialise(const spc_ktx2 *image, const spc_ktx2_pair *pairs, uint32_t count, uint8_t **data, size_t *size,
                    fault *why);

#ifdef __cplusplus
}
#endif

#endif
