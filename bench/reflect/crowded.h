// A second proxy of a scene, with the crowd of bench/moving in it.
#ifndef BENCH_REFLECT_CROWDED_H
#define BENCH_REFLECT_CROWDED_H

#include "cli/draw_context.h"
#include "moving/crowd.h"

typedef struct crowded {
  crowd crowd;
  spc_proxy *proxy;
  spc_vk_proxy *on_gpu;
} crowded;

/// Call crowded_close afterwards, even on failure.
bool crowded_open(crowded *c, const draw_context *opened, crowd_layout layout, fault *why);
void crowded_close(crowded *c, gpu *g);

/// Moves the crowd for half a second in its present layout, so that its tree is a refitted one.
bool crowded_run(crowded *c, const draw_context *opened, fault *why);

#endif
