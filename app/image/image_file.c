#include "image/image_file.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/output.h"
#include "image/bitmap.h"
#include "image/exr.h"
#include "image/radiance.h"

const char *image_kind(const void *data, size_t size) {
  if (radiance_matches(data, size)) return "Radiance HDR";
  return exr_matches(data, size) ? "EXR" : bitmap_kind(data, size);
}

bool image_decode(const void *data, size_t size, float_image *image, fault *why) {
  *image = (float_image){0};
  if (radiance_matches(data, size)) return radiance_decode(data, size, image, why);
  if (exr_matches(data, size)) return exr_decode(data, size, image, why);
  if (bitmap_kind(data, size)) return bitmap_decode_linear(data, size, image, why);
  if (size < 12) return fault_set(why, "the file is %s", size ? "cut short" : "empty");
  return fault_set(why, "it is no image that is read: use HDR, EXR, PNG, JPEG or WebP, or a KTX2 or DDS cube");
}

bool image_read(const char *path, float_image *image, fault *why) {
  *image = (float_image){0};
  file_bytes file;
  if (!file_map(path, &file, why)) return false;
  bool ok = image_decode(file.data, file.size, image, why);
  file_unmap(&file);
  return ok || fault_within(why, "%s", path);
}

bool image_write_exr(const char *path, const float_image *image, fault *why) {
  exr_raster raster = {image->width, image->height, .channels = 3, .levels = 1, .pixels = {image->rgb}};
  uint8_t *data;
  size_t size;
  if (!exr_encode(&raster, NULL, 0, &data, &size, why)) return fault_within(why, "%s", path);
  bool ok = output_write(path, data, size, why);
  free(data);
  return ok;
}
