// Draws the cube faces that the library asks for. A face is drawn with several samples to a texel,
// all shaded, but with one probe lookup between them and no tracing: a reflection seen in a
// reflection uses its probe's shape.
#include <math.h>
#include <stdlib.h>

#include "render/renderer.h"

enum {
  PLAIN_BLOCK = 2,  // samples along a texel's side
  MAX_BLOCK = 16,
  MAX_SAMPLES = 1024,  // along a face's side, when a lamp asks for more than PLAIN_BLOCK
  LAMP_SAMPLES = 8,    // across a lamp, which keeps its light to a few percent
};

// A narrower highlight would fall between samples, or make a firefly of the one that it hit.
static const float MIN_ALPHA = 0.05F;

static bool is_lamp(const material *m) { return m->emission > 1; }

static uint32_t largest_block(const renderer *r, uint32_t face_size) {
  bool lamps = false;
  for (uint32_t i = 0; i < r->level->material_count; i++) lamps |= is_lamp(&r->surfaces.all[i]);
  uint32_t block = PLAIN_BLOCK;
  while (lamps && block < MAX_BLOCK && 2 * block * face_size <= MAX_SAMPLES) block *= 2;
  return block;
}

// Its area over its length: the width of a strip, or the side of a square.
static double lamp_width(const renderer *r, const draw_item *item) {
  const double scale = cbrt(fabs(affine_determinant(&item->transform)));
  const double length = aabb_diagonal(&r->level->instances[item->order].bounds);
  return r->shapes.meshes[item->mesh].area * scale * scale / length;
}

// Enough samples to a texel that the smallest lamp among the listed items keeps its light.
static uint32_t choose_block(const renderer *r, uint32_t face_size) {
  const uint32_t largest = largest_block(r, face_size);
  uint32_t block = PLAIN_BLOCK;
  for (uint32_t i = 0; i < r->item_count && block < largest; i++) {
    const draw_item *item = &r->items[i];
    if (!is_lamp(&r->surfaces.all[item->material])) continue;
    const double texel = 2 * item->distance / face_size;
    while (block < largest && lamp_width(r, item) * block < LAMP_SAMPLES * texel) block *= 2;
  }
  return block;
}

static lens face_lens(const renderer *r, const spc_face *face, double half) {
  lens l = {.eye = {face->position[0], face->position[1], face->position[2]},
            .half = {half, half},
            .near = lens_near(r->level)};
  lens_axes((double[]){face->forward[0], face->forward[1], face->forward[2]},
            (double[]){face->up[0], face->up[1], face->up[2]}, l.axes);
  return l;
}

static bool ingest(const pass *p, const render_probes *probes, const spc_face *face) {
  const lens exact = face_lens(p->r, face, 1);
  spc_vk_capture capture = spc_vk_default_capture();
  capture.colour = p->to->images[TARGET_RESULT].view;
  capture.depth = p->to->images[TARGET_NOTE].view;
  capture.colour_layout = capture.depth_layout = VK_IMAGE_LAYOUT_GENERAL;
  capture.camera = lens_for_probes(&exact);
  capture.viewport = (VkViewport){0, 0, (float)face->face_size, (float)face->face_size, 0, 1};
  capture.clear_depth = DEPTH_SKY;
  spc_error error;
  return library_ok(spc_vk_ingest(probes->vk, p->commands, face, &capture, &error), &error, p->why);
}

static bool capture_face(renderer *r, VkCommandBuffer commands, const render_probes *probes, const spc_face *face,
                         fault *why) {
  pass p = pass_make(r, commands, &r->face_target, why);
  spc_view_desc view = spc_default_view_desc();
  view.face = probes->light ? NULL : face;
  view.parallax = SPC_PARALLAX_SHAPE;
  p.through = face_lens(r, face, 1 + 1.0 / (PLAIN_BLOCK * face->face_size));
  pass_prepare(&p, probes->light ? probes->light : probes, &view, probes->cull_faces);
  draws_gather(&p, &face->capture_mask);

  // The outermost samples lie on the face's very edges.
  p.frame.block = choose_block(r, face->face_size);
  p.frame.min_alpha = MIN_ALPHA;
  const uint32_t intervals = p.frame.block * face->face_size;
  p.through = face_lens(r, face, 1 + 1.0 / intervals);
  p.size = (VkExtent2D){intervals + 1, intervals + 1};
  pass_upload_frame(&p);
  pass_deferred(&p, true, true);
  pass_begin_finish(&p);
  pass_end(&p);
  pass_dispatch(&p, PROGRAM_RESOLVE);
  return !p.failed && ingest(&p, probes, face);
}

static bool prepare_target(renderer *r, VkCommandBuffer commands, const spc_face *faces, uint32_t count, fault *why) {
  uint32_t side = r->face_target.desc.width;
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t needed = largest_block(r, faces[i].face_size) * faces[i].face_size + 1;
    if (needed > side) side = needed;
  }
  const target_desc desc = {side, side, .gbuffer = true};
  return !count || target_prepare(r->g, commands, r->target_layout, &desc, &r->face_target, why);
}

bool capture_due_faces(renderer *r, VkCommandBuffer commands, const render_probes *probes, uint32_t *drawn,
                       fault *why) {
  spc_face faces[RENDER_MAX_FACES];
  *drawn = spc_due_faces(probes->set, faces, RENDER_MAX_FACES);
  bool ok = prepare_target(r, commands, faces, *drawn, why);
  for (uint32_t i = 0; ok && i < *drawn; i++) ok = capture_face(r, commands, probes, &faces[i], why);
  gpu_barrier(commands);
  return ok;
}
