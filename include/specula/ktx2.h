// KTX 2.0 files in the host's memory: one 2D image or cube, or an array of them, with metadata.
// Most hosts need only spc_read_baked and spc_write_baked. This is for supercompressed bakes, skies
// and tools. The library never compresses: to add or remove zstd, read the file, replace its levels
// and set `supercompression`.
#ifndef SPECULA_KTX2_H
#define SPECULA_KTX2_H

#include "specula.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SPC_KTX2_MAX_SIZE 32768  // texels across
#define SPC_KTX2_MAX_LAYERS 2048
#define SPC_KTX2_MAX_PAIRS 64  // in a file that is written

// Values of spc_ktx2.supercompression
#define SPC_KTX2_PLAIN 0
#define SPC_KTX2_ZSTD 2
#define SPC_KTX2_ZLIB 3

// Keys. Every value is text.
#define SPC_KEY_VERSION "specula.version"          // of all these keys: "1"
#define SPC_KEY_PART "specula.part"                // "radiance", "irradiance", "distance" or "bounds"
#define SPC_KEY_ENCODING "specula.encoding"        // what the part's texels mean, with a version
#define SPC_KEY_ROUGHNESS "specula.roughness"      // the roughness of each radiance mip
#define SPC_KEY_ORIENTATION "specula.orientation"  // SPC_ORIENTATION, unless the cube was mirrored
#define SPC_KEY_SCALE "specula.scale"              // a decimal: radiance per stored unit
#define SPC_KEY_PROBE "specula.probe"              // the probe's description, a setting a line

/// The texel that Vulkan samples for a direction holds the light from that direction of glTF's world.
#define SPC_ORIENTATION "right-handed, +Y up"

/// A view of a file's contents, which it does not own.
typedef struct spc_ktx2 {
  uint32_t size;
  spc_format format;
  uint32_t width;
  uint32_t height;
  uint32_t faces;   ///< 1, or 6 for a cube; default 6
  uint32_t layers;  ///< 0, the default, if it is no array
  uint32_t mips;    ///< default 1
  uint32_t supercompression;
  spc_bytes levels[SPC_MAX_MIPS];  ///< as stored, largest first; each holds its layers, and they their faces
  spc_bytes metadata;              ///< the key/value block as stored; may be empty
} spc_ktx2;

typedef struct spc_ktx2_pair {
  const char *key;
  spc_bytes value;  ///< text includes its final zero
} spc_ktx2_pair;

SPC_DEFAULTS(spc_ktx2, spc_default_ktx2, spc_init_ktx2);

/// Checks a whole file. `image`, whose size the caller has set, then points into it.
SPC_API spc_result spc_read_ktx2(spc_bytes file, spc_ktx2 *image, spc_error *error);

/// Writes `image` with its metadata and `pairs`, which replace those of the same key and may come in
/// any order. With `memory` null, only reports the size in `written`.
SPC_API spc_result spc_write_ktx2(const spc_ktx2 *image, const spc_ktx2_pair *pairs, uint32_t pair_count, void *memory,
                                  size_t capacity, size_t *written, spc_error *error);

/// Bytes in a level, over all layers and faces, when it is not supercompressed.
SPC_API uint64_t spc_ktx2_level_bytes(const spc_ktx2 *image, uint32_t level);

/// Steps through the metadata. Start with `*cursor` at 0; returns false after the last pair.
SPC_API bool spc_ktx2_next_pair(const spc_ktx2 *image, size_t *cursor, spc_ktx2_pair *pair);

/// A key's value, or null if it is absent or does not end in a zero.
SPC_API const char *spc_ktx2_text(const spc_ktx2 *image, const char *key);

/// Reads SPC_KEY_SCALE, in any locale; 1 if it is absent. Refuses a file of a newer Specula.
SPC_API spc_result spc_ktx2_scale(const spc_ktx2 *image, float *scale, spc_error *error);

/// One layer of a cube that is not supercompressed.
SPC_API spc_result spc_ktx2_cube(const spc_ktx2 *image, uint32_t layer, spc_cube *cube, spc_error *error);

/// As spc_write_baked, for a cube that belongs to no probe, such as a filtered sky.
SPC_API spc_result spc_write_cube(const spc_cube *cube, spc_part part, float scale, void *memory, size_t capacity,
                                  size_t *written, spc_error *error);

/// Reads SPC_KEY_PROBE into `desc`, whose size the caller has set. The levels are not needed.
SPC_API spc_result spc_ktx2_probe(const spc_ktx2 *image, spc_probe_desc *desc, spc_error *error);

/// As spc_read_baked, for files already read and, where need be, inflated. An absent part is null.
SPC_API spc_result spc_baked_from_ktx2(const spc_ktx2 *const parts[SPC_PART_COUNT], spc_baked *baked, spc_error *error);

#ifdef __cplusplus
}
#endif

#endif
