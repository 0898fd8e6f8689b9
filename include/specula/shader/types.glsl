// The structs that a host's shader sees. Include this alone to declare resources of your own.
#ifndef SPECULA_TYPES_GLSL
#define SPECULA_TYPES_GLSL

#include "language.glsl"

#define SPC_SHADER
#include "../layout.h"

// The spc_part values.
#define SPC_RADIANCE 0
#define SPC_IRRADIANCE 1
#define SPC_DISTANCE 2
#define SPC_BOUNDS 3

/// The point being shaded. Make it with spc_surface.
struct SpcSurface {
  vec3 position;
  vec3 normal;  ///< of the geometry, not the normal map, on the viewer's side
  uint layers;  ///< tested against each probe's receive mask
};

/// Up to four probes, heaviest first. Unused entries hold SPC_NO_RECORD and weight 0.
struct SpcMix {
  uvec4 record;
  vec4 weight;
  float fallback;  ///< the weight of the table's fallback probe
};

/// The probes that light a point. Weights sum to at most 1; the rest is the sky's.
struct SpcBlend {
  uvec4 record;  ///< for reflections, as in SpcMix
  vec4 weight;
  float fallback;
  SpcMix diffuse;
};

/// Where a ray lands. spc_find_hit gives one, and spc_hit makes one from the host's own ray.
struct SpcHit {
  float distance;    ///< metres along the ray
  vec3 normal;       ///< of the geometry there, facing the ray; zero if it is not known
  float confidence;  ///< 1 for a surface that is known to be there, less for a guess, and 0 for a miss
  uint record;       ///< the probe whose distances gave the hit, or SPC_NO_RECORD
  vec3 lookup;       ///< where that probe shows the hit: from its capture position, along the world's axes
};

/// The light that leaves a hit towards the ray's origin.
struct SpcHitLight {
  vec3 radiance;   ///< already multiplied by coverage
  float coverage;  ///< the sky's share is 1 - coverage
  float seen;      ///< 1 if a probe saw the hit, falling to 0 where the radiance is only that of its surroundings
  uint record;     ///< the probe that gave most of the colour, or SPC_NO_RECORD
  vec3 lookup;     ///< the direction, from its capture position and of any length, that it was sampled in
};

/// The light that arrives at a surface along a reflected ray.
struct SpcReflection {
  vec3 radiance;   ///< already multiplied by coverage
  float coverage;  ///< the sky's share is 1 - coverage
  float distance;  ///< metres to what is reflected; 0 for the sky or with no parallax
  uint steps;      ///< taken by the trace
  uint record;     ///< the probe that gave most of the colour, or SPC_NO_RECORD
  vec3 lookup;     ///< the direction, from its capture position, that it was sampled in
};

/// The reflections of a material with two specular lobes.
struct SpcCoatedReflection {
  SpcReflection base;
  SpcReflection coat;
};

/// Light already multiplied by its coverage, which is in w. The sky's share is 1 - w.
struct SpcShapeLight {
  vec4 specular;  ///< radiance
  vec4 diffuse;   ///< irradiance / pi
};

#endif
