// The texel formats, and the shapes that a probe's cubes may have.
#ifndef SPECULA_CORE_FORMAT_H
#define SPECULA_CORE_FORMAT_H

#include <specula/specula.h>

enum { SPCI_MIN_FACE_SIZE = 32, SPCI_MAX_FACE_SIZE = 1024 };

typedef struct spci_format {
  spc_format format;
  uint32_t block_size;  ///< texels across
  uint32_t block_bytes;
  uint32_t word_bytes;  ///< the unit that byte order applies to
  bool radiance;        ///< a pool may hold radiance in it
  const char *name;
} spci_format;

/// Null for a format that is not ours.
const spci_format *spci_find_format(uint32_t format);
const char *spci_format_name(spc_format format);
const char *spci_part_name(spc_part part);

/// Bytes in one face or layer of a level, or 0 for an unknown format.
uint64_t spci_image_bytes(spc_format format, uint32_t width, uint32_t height, uint32_t level);

/// The length of the chain that ends at 1x1.
uint32_t spci_full_mips(uint32_t size);

/// Fills in the shapes of a probe's parts. `mips` and `distance_size` may be 0 for their defaults.
spc_result spci_shape_parts(spc_format format, uint32_t face_size, uint32_t mips, uint32_t distance_size,
                            spc_cube parts[SPC_PART_COUNT], spc_error *error);

/// Refuses a part that is present and differs from `shapes` or lacks a level, or is required and absent.
spc_result spci_match_parts(const spc_cube parts[SPC_PART_COUNT], const spc_cube shapes[SPC_PART_COUNT],
                            spc_error *error);

uint64_t spci_probe_bytes(const spc_cube parts[SPC_PART_COUNT]);

#endif
