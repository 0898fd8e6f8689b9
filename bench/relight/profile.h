// Splits the library's GPU time at its barriers, and names each span by the passes in it.
#ifndef BENCH_RELIGHT_PROFILE_H
#define BENCH_RELIGHT_PROFILE_H

#include "gpu/stopwatch.h"
#include "render/render.h"

/// Until profile_stop, each of the library's barriers ends a lap of `watch`, which must have been started.
void profile_start(gpu *g, gpu_stopwatch *watch, const render_probes *probes);
void profile_stop(gpu *g);

/// Adds the laps of the last frame that was profiled.
void profile_add(const double *microseconds, uint32_t laps);

/// Prints the mean of each span, and forgets them.
void profile_print(uint32_t frames);

#endif
