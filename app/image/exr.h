// OpenEXR files in memory. This is the C face of the C++ library.
#ifndef APP_IMAGE_EXR_H
#define APP_IMAGE_EXR_H

#include "image/image.h"

#ifdef __cplusplus
extern "C" {
#endif

#define EXR_MAX_LEVELS 16

/// Of the first part that holds colour.
typedef struct exr_header {
  uint32_t width, height;  ///< of the data window
  uint32_t levels;
  bool floats;  ///< red has 32 bits
} exr_header;

/// Interleaved pixels that it does not own. Each level is half the last, rounded down.
typedef struct exr_raster {
  uint32_t width, height;
  uint32_t channels;  ///< 1 is Y, 3 RGB and 4 RGBA
  bool half;          ///< else 32-bit floats
  uint32_t levels;    ///< to write more than one, give all of them, down to 1x1
  void *pixels[EXR_MAX_LEVELS];
} exr_raster;

typedef struct exr_text {
  const char *name, *value;
} exr_text;

typedef bool exr_text_visitor(void *user, exr_text attribute, fault *why);

bool exr_matches(const void *data, size_t size);

/// True for a sound EXR whose header says that it is in OpenEXR's own cube layout.
bool exr_is_cube_map(const void *data, size_t size);

/// `visit`, which may be null, sees each string attribute.
bool exr_inspect(const void *data, size_t size, exr_header *header, exr_text_visitor *visit, void *user, fault *why);

/// Finds the colour among layers, parts and luminance or chroma channels, and converts other
/// primaries to Rec. 709.
bool exr_decode(const void *data, size_t size, float_image *image, fault *why);

/// Fills the raster's pixels as they are stored. Its size is the header's, with no more levels.
bool exr_decode_raster(const void *data, size_t size, const exr_raster *raster, fault *why);

/// Compresses losslessly. The caller frees `data`.
bool exr_encode(const exr_raster *raster, const exr_text *attributes, uint32_t count, uint8_t **data, size_t *size,
                fault *why);

#ifdef __cplusplus
}
#endif

#endif
