// Draws shadow tiles. Each is kept until its light, the scene or its cascade moves.
#include "render/renderer.h"

static void draw_tile(pass *p, const shadow_tile *tile) {
  const uint32_t along = tile->index * tile->size;
  const VkRect2D area = {{(int32_t)(along % SHADOW_ATLAS_WIDTH), (int32_t)(along / SHADOW_ATLAS_WIDTH * tile->size)},
                         {tile->size, tile->size}};
  const VkRenderingAttachmentInfo depth = pass_attachment(&p->r->lamps.atlas, true);
  p->through = tile->from;
  gather_instances(p, NULL);
  pass_begin_in(p, &(VkRenderingInfo){.pDepthAttachment = &depth}, area);
  draws_record(p, PROGRAM_DEPTH, 0, KIND_SOLID, 0, DRAW_ALL);
  draws_record(p, PROGRAM_DEPTH, FEATURE_CUTOUT | FEATURE_DITHER, KIND_CUTOUT | KIND_GLASS, 0, DRAW_ALL);
  pass_end(p);
}

void shadows_update(pass *view) {
  lights *lamps = &view->r->lamps;
  pass p = *view;
  lights_aim(lamps, view->r->level, view->through.eye);
  gpu_barrier(p.commands);
  for (uint32_t i = 0; i < lamps->tile_count; i++) {
    if (lamps->tiles[i].stale) draw_tile(&p, &lamps->tiles[i]);
    lamps->tiles[i].stale = p.failed;
  }
  view->failed = p.failed;
}
