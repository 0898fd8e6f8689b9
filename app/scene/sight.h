// Lines of sight through a scene, for choosing a camera.
#ifndef APP_SCENE_SIGHT_H
#define APP_SCENE_SIGHT_H

#include <embree3/rtcore.h>

#include "scene/scene.h"

typedef struct sight {
  const scene *level;  ///< borrowed, and its vertices with it
  double origin[3];
  RTCScene world;
} sight;

typedef struct sighting {
  double distance;   ///< infinite for a miss, when the rest is zero
  double normal[3];  ///< unit, out of the triangle's front
  uint32_t material;
  bool from_behind;
} sighting;

/// `origin` is where rays are most exact. False if Embree cannot start.
bool sight_open(const scene *level, const double origin[3], sight *s);
void sight_close(sight *s);

/// `direction` is unit.
sighting sight_cast(const sight *s, const double from[3], const double direction[3]);

#endif
