// Baked probes whose texels do not matter.
#ifndef TESTS_CORE_BLANK_BAKE_H
#define TESTS_CORE_BLANK_BAKE_H

#include <specula/specula.h>

/// All four parts at 32 pixels. Each level is a different run of one fixed pattern of bytes.
static inline spc_baked blank_bake(spc_format format) {
  static uint32_t pattern[6 * 32 * 32 * 4 + 64];
  if (!pattern[1]) {
    for (uint32_t i = 0; i < sizeof pattern / sizeof *pattern; i++) pattern[i] = i * 2654435761U;
  }
  spc_baked baked = spc_default_baked();
  baked.parts[SPC_PART_RADIANCE] = (spc_cube){format, 32, 4, {0}};
  baked.parts[SPC_PART_IRRADIANCE] = (spc_cube){SPC_FORMAT_RGBA16F, SPC_IRRADIANCE_SIZE, 1, {0}};
  baked.parts[SPC_PART_DISTANCE] = (spc_cube){SPC_FORMAT_R16, 32, 1, {0}};
  baked.parts[SPC_PART_BOUNDS] = (spc_cube){SPC_FORMAT_RGBA16, 16, 4, {0}};
  for (uint32_t i = 0; i < 4 * SPC_PART_COUNT; i++) baked.parts[i / 4].levels[i % 4] = pattern + i;
  return baked;
}

#endif
