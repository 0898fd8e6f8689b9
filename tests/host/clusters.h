// Judging a view's clusters by brute force.
#ifndef TESTS_HOST_CLUSTERS_H
#define TESTS_HOST_CLUSTERS_H

#include "host/host.h"

/// Sums over points that lie in the grid. Most points are on the rims of the probes' reach.
typedef struct host_tally {
  uint32_t points;
  uint32_t reaching;  ///< probes that reach a point
  uint32_t listed;    ///< probes in a point's cluster
  uint32_t missed;    ///< reaching but not listed, and summary bits that are wrong
} host_tally;

/// Adds turned boxes and spheres, a few `unit` metres across, within `spread` units of `centre`.
bool host_scatter_probes(spc_set *set, uint32_t pool, uint32_t count, const double centre[3], double spread,
                         double unit, fault *why);

/// Adds a baked pool of black probes, which cost little to make resident. Give the host `host_fetch_black`.
bool host_add_black_pool(spc_set *set, uint32_t max_resident, fault *why);
const spc_baked *host_fetch_black(const host *h, const spc_load *load);

bool host_tally_clusters(gpu *g, const spc_vk_view *view, uint32_t tries, host_tally *tally, fault *why);

#endif
