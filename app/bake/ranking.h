// Orders of a list's probes, for when not all fit on the GPU. Each fills one rank for every probe.
#ifndef APP_BAKE_RANKING_H
#define APP_BAKE_RANKING_H

#include "scene/scene.h"

typedef enum rank_tier { RANK_NEEDED, RANK_IN_VIEW, RANK_OTHER, RANK_DISABLED } rank_tier;

typedef struct probe_rank {
  rank_tier tier;
  double key;
  uint32_t index;  ///< in the list
} probe_rank;

/// The list's own order.
void rank_as_listed(const probe_list *list, probe_rank *ranks);

/// Nearest to any of the points first.
void rank_by_distance(const probe_list *list, const double *points, uint32_t point_count, probe_rank *ranks);

/// First the `nearest` to the eye, which reflect what is behind it; then those that reach into the
/// view, largest in the picture first; then the rest by how far outside it they are.
void rank_for_view(const probe_list *list, const scene_camera *camera, double aspect, uint32_t nearest,
                   probe_rank *ranks);

/// Along a curve that keeps neighbours together. Disabled probes are ranked like the rest.
void rank_along_curve(const probe_list *list, probe_rank *ranks);

#endif
