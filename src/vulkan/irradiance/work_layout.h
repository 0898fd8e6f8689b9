// The memory that filling works in, and the push constants of its shaders, for C and GLSL.
#ifndef SPECULA_VULKAN_IRRADIANCE_WORK_LAYOUT_H
#define SPECULA_VULKAN_IRRADIANCE_WORK_LAYOUT_H

#include "core/irradiance/fill_layout.h"

// Where each array starts, in vectors, for a volume with room for n samples.
#define WORK_LAST_BUSY_SWEEP 0u
#define WORK_EMITTERS 1u                                       // two vectors each, as in a region
#define WORK_JOBS (WORK_EMITTERS + 2u * FILL_MAX_EMITTERS)     // a fill_job each
#define WORK_PLACES(n) (WORK_JOBS + (n) / FILL_BLOCK_SAMPLES)  // a place each, with the flags below beside its level
#define WORK_FEET(n) (WORK_PLACES(n) + (n))                    // floats: cells to the foot on each plane, or negative
#define WORK_CYCLE(n) (WORK_FEET(n) + (n))                     // light: the mean of the cycle's steps so far
#define WORK_DIRECT(n) (WORK_CYCLE(n) + 2u * (n))              // light: the direct light that sweeps use
#define WORK_TOTAL(n) (WORK_DIRECT(n) + 2u * (n))              // whole records: direct and bounced light
#define WORK_NEXT(n) (WORK_TOTAL(n) + 3u * (n))                // the same: what a sweep writes
#define WORK_NEIGHBOURS(n) (WORK_NEXT(n) + 3u * (n))           // words: each sample's index plus 1, or 0
// A vector for each block, with a word for each of its workgroups in a sweep: the last sweep in which it was busy.
#define WORK_BUSY_SWEEPS(n) (WORK_NEIGHBOURS(n) + (n) / 4u * FILL_NEIGHBOURS)
#define WORK_END(n) (WORK_BUSY_SWEEPS(n) + (n) / FILL_BLOCK_SAMPLES)

// The sample is out of doors, shut inside something or lights only the air, so it gets one ray in WORK_FEW_RAYS_PART.
#define WORK_FEW_RAYS 256u
#define WORK_FEW_RAYS_PART 4u

// A sweep shares a sample's links among this many invocations. With fewer, a frame's small sweep waits on one long
// loop.
#define WORK_BOUNCE_SLICES 4u

SPC_STRUCT(fill_push) {
  SPC_VEC3(sky_colour);
  float sky_lod;      ///< negative for a sky with no cube
  SPC_UINT capacity;  ///< samples
  SPC_UINT links;     ///< for each sample
  SPC_UINT emitters;
  SPC_UINT layers;
  SPC_UINT static_only;
  SPC_UINT first_block;  ///< of a sweep
  SPC_UINT sweep;
  SPC_UINT forced;  ///< the sweep runs even if the last one was idle
  float fade;
};

#endif
