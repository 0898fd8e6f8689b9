// The options that mirror cubes for another engine.
#ifndef APP_CLI_FLIP_OPTIONS_H
#define APP_CLI_FLIP_OPTIONS_H

#include "cli/options.h"
#include "image/flip.h"

/// All zero is the default.
typedef struct flip_options {
  bool flip;
  cube_mirror axis;
} flip_options;

extern const option_spec FLIP_OPTIONS[];  ///< fills a flip_options

cube_mirror flip_mirror(const flip_options *options);

#endif
