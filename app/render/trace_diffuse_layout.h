// What trace_diffuse.c and its shader share.
#ifndef APP_RENDER_TRACE_DIFFUSE_LAYOUT_H
#define APP_RENDER_TRACE_DIFFUSE_LAYOUT_H

#include "render/blocks.h"

#define DIFFUSE_THIRD 64
#define DIFFUSE_GROUP_SIZE (3 * DIFFUSE_THIRD)  // invocations for each point
#define DIFFUSE_PATHS 4u                        // for each invocation

struct diffuse_record {
  vec4 position;  // from the proxy's origin
  vec4 normal;
  vec4 to_eye;
  vec4 shown;                        // the volume's three channels summed, and then its coverage
  float traced[DIFFUSE_GROUP_SIZE];  // the same sum, from each invocation's paths
};

struct diffuse_push {
  vec4 sky;        // its colour or scale; w: the mip of its cube, or negative for none
  vec4 to_volume;  // what to add to a position for the volume
  float lift;      // how far off its surface a ray starts
  uint layers;
};

#endif
