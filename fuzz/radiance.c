// Radiance HDR pictures.
#include "image/radiance.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  float_image image;
  fault why;
  if (radiance_decode(data, size, &image, &why)) float_image_free(&image);
  return 0;
}
