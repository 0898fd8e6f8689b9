// Where the bulk of a level lies. A ground plane or a stray triangle can make its bounds far larger.
#ifndef APP_SCENE_EXTENT_H
#define APP_SCENE_EXTENT_H

#include "scene/scene.h"

/// Along each axis, the span that holds all but the outermost 2% of the triangles' corners at each end.
aabb extent_of_detail(const scene *level);

/// The bounds of all but flat instances that span the level, if that leaves any.
aabb extent_above_ground(const scene *level);

bool extent_suggests_millimetres(const scene *level);

#endif
