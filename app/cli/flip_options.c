#include "cli/flip_options.h"

const option_spec FLIP_OPTIONS[] = {
    {"flip", "", OPTION_FLAG, offsetof(flip_options, flip), 0, 0, "mirror cubes in Z, for left-handed engines"},
    {"flip-axis", CUBE_MIRROR_NAMES, OPTION_CHOICE, offsetof(flip_options, axis), 0, 0,
     "mirror them in Z, in X, or by swapping Y and Z [z with --flip]"},
    {0},
};

cube_mirror flip_mirror(const flip_options *options) {
  return options->flip && options->axis == CUBE_MIRROR_NONE ? CUBE_MIRROR_Z : options->axis;
}
