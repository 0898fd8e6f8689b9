// Tells what nearer things hide from a face. Their depth is drawn at the face's own samples and read
// back, so whatever any sample could see is kept, and the picture is the same.
#ifndef APP_RENDER_OCCLUSION_H
#define APP_RENDER_OCCLUSION_H

#include "gpu/resource.h"
#include "scene/affine.h"

struct pass;

/// Made on first use.
typedef struct occlusion {
  VkCommandBuffer commands;  ///< runs while the frame's own is still being recorded
  gpu_image depth;
  gpu_buffer read_back;
} occlusion;

enum { HORIZON_TILES = 16 };

/// The least depth, which is the farthest, in each tile of a face and in all. All zero hides nothing.
typedef struct horizon {
  float tiles[HORIZON_TILES][HORIZON_TILES];
  float whole;
  uint32_t tile_side;  ///< in samples
} horizon;

void occlusion_destroy(gpu *g, occlusion *o);

/// Draws the listed solid items, and waits. The pass is square, in perspective, and has its final lens and size.
void occlusion_draw(struct pass *face, horizon *found);

bool occlusion_hides(const struct pass *face, const horizon *h, const aabb *box);

#endif
