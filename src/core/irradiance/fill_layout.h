// What the volume's schedule and its shaders both know, defined once for C and GLSL.
#ifndef SPECULA_CORE_IRRADIANCE_FILL_LAYOUT_H
#define SPECULA_CORE_IRRADIANCE_FILL_LAYOUT_H

#include "specula/layout.h"

// Samples are stored and scheduled in blocks of this many, which lie near each other.
#define FILL_BLOCK_SAMPLES 64u

// A round is one ray for each invocation of a workgroup, all from one sample. A step has a round in even directions
// and then, if there are emitters, one aimed at them, with one part in FILL_AIMED_PART of the rays.
#define FILL_ROUND_RAYS 64u
#define FILL_AIMED_PART 2u
#define FILL_MAX_EMITTERS 64u

// A sample's neighbours, which come in opposite pairs.
#define FILL_NEIGHBOURS 26u

// What a job does before its steps.
#define FILL_PLANES 1u
#define FILL_LINKS 2u

/// The work on one block of samples in a frame.
SPC_STRUCT(fill_job) {
  SPC_UINT block;
  SPC_UINT flags;
  SPC_UINT steps;  ///< the first in the low 16 bits, and their number in the high
  float share;     ///< how far the direct light moves towards the mean of the cycle's steps so far
};

#endif
