// The push constants of the passes that relight, for C and GLSL.
#ifndef SPECULA_VULKAN_RELIGHT_RELIGHT_LAYOUT_H
#define SPECULA_VULKAN_RELIGHT_RELIGHT_LAYOUT_H

#include "specula/layout.h"

#define RELIGHT_GROUP_SIDE 8

// Up to this many lights each have a shadow ray from every texel, and the result has no noise. With more, one ray goes
// to a directional light and one to a lamp.
#define RELIGHT_EXACT_LIGHTS 4u
#define RELIGHT_SHADOW_RAYS(lights) ((lights) <= RELIGHT_EXACT_LIGHTS ? (lights) : 2u)

SPC_STRUCT(relight_push) {
  SPC_VEC3(position);  ///< of the capture, from the proxy's origin
  float range;         ///< metres at the last distance code
  SPC_VEC3(sky_colour);
  SPC_UINT has_sky_cube;
  float gain;  ///< stored units per unit of radiance
  SPC_UINT layer;
  SPC_UINT layers;
  SPC_UINT static_only;
};

SPC_STRUCT(copy_bounds_push) {
  SPC_UINT size;
  SPC_UINT from_layer;
  SPC_UINT to_layer;
};

#endif
