// Cube arrays with a filter on them, for tests and benchmarks. Any failure ends the process.
#ifndef TESTS_FILTER_RIG_H
#define TESTS_FILTER_RIG_H

#include "filter/texels.h"
#include "gpu/resource.h"

extern fault rig_fault;
extern spc_error rig_error;

/// Ends the process with rig_fault's or rig_error's text unless the call succeeded.
void must(bool succeeded);
void must_spc(spc_result result);

/// In VK_IMAGE_LAYOUT_GENERAL and filled with NaN. A format other than RGBA16F is only sampled, and starts undefined.
gpu_image make_cubes(gpu *g, VkFormat format, uint32_t size, uint32_t mips, uint32_t cubes);
void write_cube(gpu *g, const gpu_image *image, uint32_t cube, uint32_t mip, texels level);
texels read_cube(gpu *g, const gpu_image *image, uint32_t cube, uint32_t mip);

typedef struct rig {
  gpu *g;
  gpu_image radiance, irradiance;
  spc_vk_filter *filter;
} rig;

/// Its batches may hold all its cubes.
rig rig_make(gpu *g, uint32_t size, uint32_t mips, uint32_t cubes);
void rig_free(rig *r);

/// What its filter was made from.
spc_vk_filter_desc rig_desc(const rig *r);

/// A mip of a cube's result, with the irradiance in place of mip 0, and the roughness that it should have.
texels rig_output(const rig *r, uint32_t cube, uint32_t mip);
double rig_roughness(const rig *r, uint32_t mip);

/// Writes `sky` to cube 0 and filters it.
void rig_filter(const rig *r, texels sky);

#endif
