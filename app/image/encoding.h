// Cubes in the GPU's formats, to and from floats.
#ifndef APP_IMAGE_ENCODING_H
#define APP_IMAGE_ENCODING_H

#include <specula/specula.h>

#include "image/cube.h"

/// A cube that owns its texels.
typedef struct stored_cube {
  spc_cube cube;  ///< its levels lie in `memory`, largest first, with no gaps
  float scale;    ///< radiance per stored unit
  void *memory;
  size_t bytes;
} stored_cube;

/// The bytes in all levels. Refuses an unknown format and a shape past the limits.
bool stored_cube_measure(spc_format format, uint32_t face_size, uint32_t mips, size_t *bytes, fault *why);

/// Zeros, with scale 1.
bool stored_cube_create(spc_format format, uint32_t face_size, uint32_t mips, stored_cube *stored, fault *why);
bool stored_cube_copy(const spc_cube *cube, float scale, stored_cube *stored, fault *why);
void stored_cube_free(stored_cube *stored);

/// A level, for writing.
void *stored_cube_level(const stored_cube *stored, uint32_t level);

/// "rgba16f", "bc6h" and so on.
const char *encoding_name(spc_format format);

/// The reverse, or SPC_FORMAT_NONE.
spc_format encoding_named(const char *name);

/// The formats that radiance is written in, as an option's choices, and the one at a place in that list.
#define ENCODING_CHOICES "rgba16f|rgba32f|rgb9e5|bc6h"
spc_format encoding_chosen(uint32_t choice);

/// False for the formats of distance and bounds.
bool encoding_holds_light(spc_format format);

/// Of one texel, or for BC6H of one block.
size_t encoding_texel_bytes(spc_format format);

/// 1 if `peak` fits the format, and else the least power of two that makes it fit.
float encoding_scale(spc_format format, float peak);

/// One mip in RGBA16F, RGBA32F, RGB9E5 or B10G11R11, with the scale that its brightest texel needs.
bool cube_encode(const float_cube *cube, spc_format format, stored_cube *stored, fault *why);

/// One level of any format but BC6H, multiplied by `scale`.
bool cube_decode(const spc_cube *cube, uint32_t level, float scale, float_cube *decoded, fault *why);

/// Every level, from one of those four formats to another. The scale stays, so a value between
/// the new format's largest and the old one's is clamped: 65,408 for RGB9E5 against 65,504.
bool cube_convert(const spc_cube *cube, float scale, spc_format format, stored_cube *stored, fault *why);

#endif
