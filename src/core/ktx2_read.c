// Reading KTX 2.0 (Khronos, "KTX File Format Specification").
#include <string.h>

#include "core/descriptor.h"
#include "core/error.h"
#include "core/format.h"
#include "core/ktx2_layout.h"

// Byte offsets in the header.
enum { FORMAT = 12, WIDTH = 20, HEIGHT = 24, DEPTH = 28, LAYERS = 32, FACES = 36, LEVELS = 40, SCHEME = 44 };
enum { DESCRIPTOR = 48, METADATA = 56 };

static uint32_t read32(const uint8_t *at) {
  return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static uint64_t read64(const uint8_t *at) { return read32(at) | (uint64_t)read32(at + 4) << 32; }

void spc_init_ktx2(spc_ktx2 *desc, size_t size) {
  static const spc_ktx2 defaults = {.size = sizeof defaults, .faces = 6, .mips = 1};
  spci_fill_desc(desc, size, &defaults);
}

static uint64_t layer_bytes(const spc_ktx2 *image, uint32_t level) {
  return spci_image_bytes(image->format, image->width, image->height, level) * image->faces;
}

uint64_t spc_ktx2_level_bytes(const spc_ktx2 *image, uint32_t level) {
  return image ? layer_bytes(image, level) * (image->layers ? image->layers : 1) : 0;
}

static spc_result check_supported(const spc_ktx2 *image, spc_error *error) {
  const uint32_t scheme = image->supercompression;
  if (scheme != SPC_KTX2_PLAIN && scheme != SPC_KTX2_ZSTD && scheme != SPC_KTX2_ZLIB) {
    return spci_fail(error, SPC_ERROR_UNSUPPORTED, "supercompression %u%s is not supported", scheme,
                     scheme == 1 ? " (BasisLZ)" : "");
  }
  if (!spci_find_format(image->format)) {
    return spci_fail(error, SPC_ERROR_UNSUPPORTED,
                     "format %u is not supported; use RGBA16F, RGBA32F, B10G11R11, RGB9E5 or unsigned BC6H",
                     (unsigned)image->format);
  }
  if (image->width > SPC_KTX2_MAX_SIZE || image->height > SPC_KTX2_MAX_SIZE || image->layers > SPC_KTX2_MAX_LAYERS) {
    return spci_fail(error, SPC_ERROR_UNSUPPORTED, "%u x %u texels and %u layers are past the limits of %d and %d",
                     image->width, image->height, image->layers, SPC_KTX2_MAX_SIZE, SPC_KTX2_MAX_LAYERS);
  }
  return SPC_OK;
}

spc_result spci_check_ktx2_shape(const spc_ktx2 *image, spc_result malformed, spc_error *error) {
  SPCI_TRY(check_supported(image, error));
  const uint32_t width = image->width, height = image->height;
  if (image->faces != 1 && image->faces != 6) {
    return spci_fail(error, malformed, "faces is %u; it must be 1 or 6", image->faces);
  }
  if (width == 0 || height == 0 || (image->faces == 6 && width != height)) {
    return spci_fail(error, malformed, "width %u and height %u make no %s", width, height,
                     image->faces == 6 ? "cube" : "2D image");
  }
  const uint32_t most = spci_full_mips(width > height ? width : height);
  if (image->mips == 0 || image->mips > most) {
    return spci_fail(error, malformed, "mips is %u; %u x %u texels allow 1 to %u", image->mips, width, height, most);
  }
  return SPC_OK;
}

spc_result spci_read_ktx2_desc(spc_ktx2 *ours, const spc_ktx2 *theirs, spc_error *error) {
  *ours = spc_default_ktx2();
  SPCI_TRY(spci_read_desc(ours, theirs, "spc_ktx2", error));
  SPCI_TRY(spci_check_ktx2_shape(ours, SPC_ERROR_ARGUMENT, error));
  for (uint32_t level = 0; level < ours->mips; level++) {
    const spc_bytes bytes = ours->levels[level];
    SPCI_REQUIRE(bytes.data && bytes.size > 0, "levels[%u] is empty", level);
    SPCI_REQUIRE(ours->supercompression || bytes.size == spc_ktx2_level_bytes(ours, level),
                 "levels[%u] has %.0f bytes, where its texels take %.0f", level, (double)bytes.size,
                 (double)spc_ktx2_level_bytes(ours, level));
  }
  return SPC_OK;
}

bool spc_ktx2_next_pair(const spc_ktx2 *image, size_t *cursor, spc_ktx2_pair *pair) {
  if (!image || !cursor || !pair || !image->metadata.data || *cursor >= image->metadata.size) return false;
  const size_t left = image->metadata.size - *cursor;
  const uint8_t *at = (const uint8_t *)image->metadata.data + *cursor;
  if (left < 4 || read32(at) > left - 4) return false;
  const size_t length = read32(at);
  const uint8_t *key = at + 4, *zero = memchr(key, 0, length);
  if (!zero) return false;
  *pair = (spc_ktx2_pair){(const char *)key, {zero + 1, length - (size_t)(zero + 1 - key)}};
  *cursor += 4 + (length + 3) / 4 * 4;
  return true;
}

spc_result spci_check_ktx2_metadata(const spc_ktx2 *image, spc_result malformed, spc_error *error) {
  size_t cursor = 0;
  spc_ktx2_pair pair;
  while (cursor < image->metadata.size) {
    if (!spc_ktx2_next_pair(image, &cursor, &pair)) return spci_fail(error, malformed, "the metadata is malformed");
  }
  return SPC_OK;
}

const char *spc_ktx2_text(const spc_ktx2 *image, const char *key) {
  spc_ktx2_pair pair;
  for (size_t cursor = 0; key && spc_ktx2_next_pair(image, &cursor, &pair);) {
    const char *text = pair.value.data;
    if (strcmp(pair.key, key) == 0) return pair.value.size > 0 && text[pair.value.size - 1] == 0 ? text : NULL;
  }
  return NULL;
}

static spc_result slice(spc_bytes file, uint64_t offset, uint64_t size, const char *what, spc_bytes *part,
                        spc_error *error) {
  if (offset > file.size || size > file.size - offset) {
    return spci_fail(error, SPC_ERROR_CORRUPT, "the file is cut short: its %s would run past its %.0f bytes", what,
                     (double)file.size);
  }
  *part = (spc_bytes){size ? (const uint8_t *)file.data + offset : NULL, (size_t)size};
  return SPC_OK;
}

static spc_result read_header(spc_bytes file, spc_ktx2 *image, spc_error *error) {
  const uint8_t *at = file.data;
  if (!at || file.size < SPCI_KTX2_IDENTIFIER_BYTES ||
      memcmp(at, SPCI_KTX2_IDENTIFIER, SPCI_KTX2_IDENTIFIER_BYTES) != 0) {
    return spci_fail(error, SPC_ERROR_CORRUPT, "the file is not KTX2");
  }
  spc_bytes unused;
  SPCI_TRY(slice(file, 0, SPCI_KTX2_HEADER_BYTES, "header", &unused, error));
  image->format = (spc_format)read32(at + FORMAT);
  image->width = read32(at + WIDTH);
  image->height = read32(at + HEIGHT);
  image->layers = read32(at + LAYERS);
  image->faces = read32(at + FACES);
  image->mips = read32(at + LEVELS) ? read32(at + LEVELS) : 1;  // 0 asks the loader to make the rest.
  image->supercompression = read32(at + SCHEME);
  if (read32(at + DEPTH) != 0) return spci_fail(error, SPC_ERROR_UNSUPPORTED, "a 3D image is not supported");
  SPCI_TRY(spci_check_ktx2_shape(image, SPC_ERROR_CORRUPT, error));
  SPCI_TRY(
      slice(file, SPCI_KTX2_HEADER_BYTES, image->mips * SPCI_KTX2_LEVEL_ENTRY_BYTES, "level index", &unused, error));
  SPCI_TRY(slice(file, read32(at + DESCRIPTOR), read32(at + DESCRIPTOR + 4), "format descriptor", &unused, error));
  return slice(file, read32(at + METADATA), read32(at + METADATA + 4), "metadata", &image->metadata, error);
}

static spc_result read_level(spc_bytes file, spc_ktx2 *image, uint32_t level, spc_error *error) {
  const uint8_t *entry = (const uint8_t *)file.data + SPCI_KTX2_HEADER_BYTES + level * SPCI_KTX2_LEVEL_ENTRY_BYTES;
  const uint64_t offset = read64(entry), stored = read64(entry + 8);
  const uint64_t inflated = image->supercompression ? read64(entry + 16) : stored;
  if (stored == 0 || inflated != spc_ktx2_level_bytes(image, level)) {
    return spci_fail(error, SPC_ERROR_CORRUPT, "level %u has %.0f bytes, where its texels take %.0f", level,
                     (double)(stored ? inflated : 0), (double)spc_ktx2_level_bytes(image, level));
  }
  if (!image->supercompression && offset % spci_find_format(image->format)->word_bytes != 0) {
    return spci_fail(error, SPC_ERROR_CORRUPT, "level %u is not aligned", level);
  }
  return slice(file, offset, stored, "texels", &image->levels[level], error);
}

spc_result spc_read_ktx2(spc_bytes file, spc_ktx2 *image, spc_error *error) {
  spc_ktx2 ours = spc_default_ktx2();
  SPCI_TRY(read_header(file, &ours, error));
  SPCI_TRY(spci_check_ktx2_metadata(&ours, SPC_ERROR_CORRUPT, error));
  for (uint32_t level = 0; level < ours.mips; level++) SPCI_TRY(read_level(file, &ours, level, error));
  return spci_write_desc(image, &ours, "spc_ktx2", error);
}

spc_result spc_ktx2_cube(const spc_ktx2 *image, uint32_t layer, spc_cube *cube, spc_error *error) {
  spc_ktx2 ours;
  SPCI_TRY(spci_read_ktx2_desc(&ours, image, error));
  SPCI_REQUIRE(cube, "cube is null");
  SPCI_REQUIRE(layer == 0 || layer < ours.layers, "layer is %u, but the image has %u", layer, ours.layers);
  if (ours.faces != 6) return spci_fail(error, SPC_ERROR_UNSUPPORTED, "the image is no cube");
  if (ours.supercompression) {
    return spci_fail(error, SPC_ERROR_UNSUPPORTED, "the levels are supercompressed; inflate them as ktx2.h describes");
  }
  *cube = (spc_cube){ours.format, ours.width, ours.mips, {0}};
  for (uint32_t level = 0; level < ours.mips; level++) {
    cube->levels[level] = (const uint8_t *)ours.levels[level].data + layer * layer_bytes(&ours, level);
  }
  return SPC_OK;
}
