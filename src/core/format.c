#include "core/format.h"

#include "core/error.h"

static const spci_format formats[] = {
    {SPC_FORMAT_R16, 1, 2, 2, false, "R16"},         {SPC_FORMAT_RG16F, 1, 4, 2, false, "RG16F"},
    {SPC_FORMAT_RGBA16, 1, 8, 2, false, "RGBA16"},   {SPC_FORMAT_RGBA16F, 1, 8, 2, true, "RGBA16F"},
    {SPC_FORMAT_RGBA32F, 1, 16, 4, true, "RGBA32F"}, {SPC_FORMAT_B10G11R11, 1, 4, 4, true, "B10G11R11"},
    {SPC_FORMAT_RGB9E5, 1, 4, 4, true, "RGB9E5"},    {SPC_FORMAT_BC6H, 4, 16, 1, true, "BC6H"},
};

const spci_format *spci_find_format(uint32_t format) {
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    if ((uint32_t)formats[i].format == format) return &formats[i];
  }
  return NULL;
}

const char *spci_format_name(spc_format format) {
  const spci_format *found = spci_find_format(format);
  return found ? found->name : "unknown";
}

const char *spci_part_name(spc_part part) {
  static const char *const names[SPC_PART_COUNT] = {"radiance", "irradiance", "distance", "bounds"};
  return names[part];
}

static uint64_t blocks_across(uint32_t size, uint32_t level, uint32_t block_size) {
  const uint64_t texels = level < 32 && size >> level ? size >> level : 1;
  return (texels + block_size - 1) / block_size;
}

uint64_t spci_image_bytes(spc_format format, uint32_t width, uint32_t height, uint32_t level) {
  const spci_format *found = spci_find_format(format);
  if (!found || width == 0 || height == 0) return 0;
  return blocks_across(width, level, found->block_size) * blocks_across(height, level, found->block_size) *
         found->block_bytes;
}

size_t spc_level_bytes(spc_format format, uint32_t face_size, uint32_t level) {
  return (size_t)(6 * spci_image_bytes(format, face_size, face_size, level));
}

uint32_t spci_full_mips(uint32_t size) {
  uint32_t mips = 0;
  for (; size; size >>= 1) mips++;
  return mips;
}

uint32_t spc_default_mips(uint32_t face_size) { return face_size < 8 ? 1 : spci_full_mips(face_size) - 2; }

static spc_result check_size(const char *setting, uint32_t size, spc_error *error) {
  SPCI_REQUIRE(size >= SPCI_MIN_FACE_SIZE && size <= SPCI_MAX_FACE_SIZE && (size & (size - 1)) == 0,
               "%s is %u; it must be a power of two from %d to %d", setting, size, SPCI_MIN_FACE_SIZE,
               SPCI_MAX_FACE_SIZE);
  return SPC_OK;
}

spc_result spci_shape_parts(spc_format format, uint32_t face_size, uint32_t mips, uint32_t distance_size,
                            spc_cube parts[SPC_PART_COUNT], spc_error *error) {
  const spci_format *found = spci_find_format(format);
  SPCI_REQUIRE(found && found->radiance, "format is %d; radiance must be RGBA16F, RGBA32F, B10G11R11, RGB9E5 or BC6H",
               (int)format);
  if (mips == 0) mips = spc_default_mips(face_size);
  if (distance_size == 0) distance_size = face_size;
  SPCI_TRY(check_size("face_size", face_size, error));
  SPCI_TRY(check_size("distance_size", distance_size, error));
  SPCI_REQUIRE(mips >= 2 && mips <= spci_full_mips(face_size), "mips is %u; a face size of %u allows 2 to %u", mips,
               face_size, spci_full_mips(face_size));
  parts[SPC_PART_RADIANCE] = (spc_cube){format, face_size, mips, {0}};
  parts[SPC_PART_IRRADIANCE] = (spc_cube){SPC_FORMAT_RGBA16F, SPC_IRRADIANCE_SIZE, 1, {0}};
  parts[SPC_PART_DISTANCE] = (spc_cube){SPC_FORMAT_R16, distance_size, 1, {0}};
  parts[SPC_PART_BOUNDS] = (spc_cube){SPC_FORMAT_RGBA16, distance_size / 2, spci_full_mips(distance_size) - 2, {0}};
  return SPC_OK;
}

static spc_result match_part(spc_part part, const spc_cube *cube, const spc_cube *shape, spc_error *error) {
  SPCI_REQUIRE(cube->format == shape->format && cube->face_size == shape->face_size && cube->mips == shape->mips,
               "the %s cube has format %s, face_size %u and mips %u, where %s, %u and %u are needed",
               spci_part_name(part), spci_format_name(cube->format), cube->face_size, cube->mips,
               spci_format_name(shape->format), shape->face_size, shape->mips);
  for (uint32_t level = 0; level < cube->mips; level++) {
    SPCI_REQUIRE(cube->levels[level], "the %s cube's levels[%u] is null", spci_part_name(part), level);
  }
  return SPC_OK;
}

spc_result spci_match_parts(const spc_cube parts[SPC_PART_COUNT], const spc_cube shapes[SPC_PART_COUNT],
                            spc_error *error) {
  SPCI_REQUIRE(parts[SPC_PART_DISTANCE].mips || !parts[SPC_PART_BOUNDS].mips, "the bounds cube has no distance cube");
  for (spc_part part = 0; part < SPC_PART_COUNT; part++) {
    SPCI_REQUIRE(parts[part].mips || part >= SPC_PART_DISTANCE, "the %s cube is missing", spci_part_name(part));
    if (parts[part].mips) SPCI_TRY(match_part(part, &parts[part], &shapes[part], error));
  }
  return SPC_OK;
}

uint64_t spci_probe_bytes(const spc_cube parts[SPC_PART_COUNT]) {
  uint64_t bytes = 0;
  for (const spc_cube *cube = parts; cube < parts + SPC_PART_COUNT; cube++) {
    for (uint32_t level = 0; level < cube->mips; level++)
      bytes += spc_level_bytes(cube->format, cube->face_size, level);
  }
  return bytes;
}
