// Small edits to a probe, in the viewer's terms: rightwards, upwards and away.
#ifndef APP_VIEWER_NUDGE_H
#define APP_VIEWER_NUDGE_H

#include "scene/scene.h"

typedef enum nudge_way { NUDGE_RIGHT, NUDGE_UP, NUDGE_AWAY } nudge_way;

/// Along the world's axis that lies nearest that way.
void nudge_move(spc_probe_desc *probe, const scene_camera *camera, nudge_way way, double length);

/// A box along its own axis that lies nearest that way; a sphere all round. Neither shrinks to nothing.
void nudge_resize(spc_probe_desc *probe, const scene_camera *camera, nudge_way way, double length);

/// About the upright through its centre, counter-clockwise from above.
void nudge_turn(spc_probe_desc *probe, double radians);

/// From a box to the sphere that spans its longest side, or from a sphere to its cube.
void nudge_swap_shape(spc_probe_desc *probe);

#endif
