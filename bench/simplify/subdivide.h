// The same scene with ten times the triangles.
#ifndef BENCH_SIMPLIFY_SUBDIVIDE_H
#define BENCH_SIMPLIFY_SUBDIVIDE_H

#include "scene/scene.h"

#define SUBDIVIDE_RIPPLE_METRES 2e-4

/// It also moves the vertices by a smooth ripple of this height, in each mesh's units, so that none need be redundant.
void subdivide_tenfold(scene *level, double ripple);

#endif
