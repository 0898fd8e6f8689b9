// The steps that captures and views share.
#include <math.h>

#include "render/renderer.h"

pass pass_make(renderer *r, VkCommandBuffer commands, const target *to, fault *why) {
  pass p = {
      .r = r, .commands = commands, .to = to, .frame.lookup_side = 1, .reflections = r->reflections.unused, .why = why};
  p.constants[CONSTANT_SLOTS] = r->materials.slots;
  p.constants[CONSTANT_SAMPLERS] = r->materials.borrowed_samplers;
  p.constants[CONSTANT_FEATURES] = FEATURE_SHADING | r->materials.features | (r->lights.suns ? FEATURE_SUNS : 0) |
                                   (r->level->light_count > r->lights.suns ? FEATURE_LOCAL_LIGHTS : 0) |
                                   (r->sky.filtered.mips ? FEATURE_SKY_CUBE : 0);
  return p;
}

static void upload(VkCommandBuffer commands, const gpu_buffer *to, const void *data, size_t bytes) {
  gpu_barrier(commands);
  gpu_update_buffer(commands, to, 0, data, bytes);
  gpu_barrier(commands);
}

static void specialise_for(pass *p, const spc_set *set) {
  spc_pool_info pool = {.size = sizeof pool};
  uint32_t pools = 0;
  uint32_t records = 0;
  for (; pools < SPC_MAX_POOLS && spc_get_pool(set, pools, &pool, NULL) == SPC_OK; pools++)
    records += pool.max_resident;
  p->constants[CONSTANT_POOLS] = pools;
  if (pools)
    p->constants[CONSTANT_FEATURES] |= FEATURE_PROBES | (records <= SPC_SMALL_TABLE_RECORDS ? FEATURE_SMALL_TABLE : 0);
}

void pass_prepare(pass *p, const render_probes *probes, spc_view_desc *view, bool clusters) {
  renderer *r = p->r;
  if (probes && view->max_blend) specialise_for(p, probes->set);
  if (view->max_blend) volume_light_pass(p);
  const spc_vk_camera camera = camera_for_probes(&p->camera);
  spc_error error;
  for (int k = 0; k < 3; k++) view->origin[k] = p->camera.eye[k];
  view->no_sky = r->sky.none;
  const spc_result result =
      spc_vk_prepare_view((probes ? probes : &r->no_probes)->vk, p->commands, view,
                          clusters && p->constants[CONSTANT_POOLS] ? &camera : NULL, &p->table, &error);
  p->failed |= !library_ok(result, &error, p->why);
  p->constants[CONSTANT_PARALLAX] = view->parallax == SPC_PARALLAX_DISTANCE ? view->parallax : SPC_PARALLAX_SHAPE;
  p->frame.max_steps = view->max_steps ? view->max_steps : 1;

  shadows_update(p);
  p->frame.suns = r->lights.suns;
  p->frame.lights = lights_list(&r->lights, r->level, &p->camera);
  upload(p->commands, &r->lights.buffer, r->lights.records, p->frame.lights * sizeof *r->lights.records);
}

void pass_upload_frame(pass *p) {
  const raster_camera *camera = &p->camera;
  const sky *background = &p->r->sky;
  struct frame_block *frame = &p->frame;
  for (int k = 0; k < 3; k++) {
    frame->right[k] = (float)camera->axes[0][k];
    frame->up[k] = (float)camera->axes[1][k];
    frame->forward[k] = (float)camera->axes[2][k];
    frame->proxy_eye[k] = (float)(p->camera.eye[k] - p->r->proxy.origin[k]);
    frame->sky[k] = background->scale[k];
    frame->sky_sun[k] = p->to == &p->r->view_target ? background->scale[k] * background->sun_tint[k] : 0;
  }
  frame->right[3] = (float)camera->half[0];
  frame->up[3] = (float)camera->half[1];
  frame->forward[3] = camera->orthographic;
  frame->pixels[0] = (float)p->size.width;
  frame->pixels[1] = (float)p->size.height;
  for (int k = 0; k < 2; k++) frame->pixels[2 + k] = (float)camera->shift[k] * frame->pixels[k] / 2;
  frame->proxy_eye[3] = (float)aabb_diagonal(&p->r->lights.bounds);
  frame->near = (float)camera->near;
  frame->far = (float)camera->far;
  frame->max_ray_length = (float)aabb_diagonal(&p->r->level->bounds);
  frame->sky[3] = (float)background->filtered.mips - 1;
  frame->filtered_scale = background->filtered.scale;
  // Samples sparser than the sky's texels could step over its sun.
  frame->sky_lod =
      camera->orthographic ? 0 : (float)fmax(log2(camera->half[1] * background->sharp.desc.width / p->size.height), 0);
  upload(p->commands, &p->r->frame, frame, sizeof *frame);
}

static pipeline *find(pass *p, program which, uint32_t features) {
  uint32_t constants[CONSTANT_COUNT];
  for (int i = 0; i < CONSTANT_COUNT; i++) constants[i] = p->constants[i] | (i == CONSTANT_FEATURES ? features : 0);
  pipeline *found = NULL;
  p->failed = p->failed || !pipelines_find(p->r->g, &p->r->pipelines, which, constants, &found, p->why);
  return found;
}

static VkPipelineBindPoint bind_point(program which) {
  return which >= PROGRAM_LIGHT ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
}

static void bind_resources(const pass *p, program which) {
  const renderer *r = p->r;
  const bool mesh = which <= PROGRAM_GLASS;
  const VkDescriptorSet sets[] = {r->world, p->table.set, mesh ? r->materials.all->set : p->to->set, p->reflections};
  vkCmdBindDescriptorSets(p->commands, bind_point(which), mesh ? r->pipelines.mesh_layout : r->pipelines.screen_layout,
                          0, mesh || which >= PROGRAM_MASK ? 4 : 2, sets, 0, NULL);
  if (!mesh) return;
  vkCmdBindVertexBuffers(p->commands, 0, 1, &r->geometry.vertices.buffer, &(VkDeviceSize){0});
  vkCmdBindIndexBuffer(p->commands, r->geometry.indices.buffer, 0, VK_INDEX_TYPE_UINT32);
  vkCmdSetCullMode(p->commands, VK_CULL_MODE_NONE);
  vkCmdSetFrontFace(p->commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

static void run_empty(const pass *p, program which, const pipeline *chosen) {
  vkCmdBindPipeline(p->commands, bind_point(which), chosen->handle);
  if (which < PROGRAM_LIGHT) {
    vkCmdDraw(p->commands, 0, 1, 0, 0);
    return;
  }
  vkCmdDispatch(p->commands, 0, 0, 0);
  gpu_barrier(p->commands);
}

// Two empty runs stop lavapipe from compiling the shader again for each draw; see docs/lavapipe.md.
// An empty dispatch still compiles its shader, so a small one goes first.
static void stop_recompiling(pass *p, program which, pipeline *chosen) {
  const pipeline *first = which >= PROGRAM_LIGHT ? find(p, PROGRAM_ACCUMULATE, 0) : chosen;
  if (!first) return;
  run_empty(p, which, first);
  run_empty(p, which, chosen);
  chosen->used = true;
}

bool pass_bind(pass *p, program which, uint32_t features) {
  pipeline *chosen = find(p, which, features);
  if (!chosen) return false;
  bind_resources(p, which);
  if (!chosen->used) stop_recompiling(p, which, chosen);
  vkCmdBindPipeline(p->commands, bind_point(which), chosen->handle);
  return !p->failed;
}

void pass_begin_in(pass *p, const VkRenderingInfo *attachments, VkRect2D area) {
  VkRenderingInfo info = *attachments;
  info.sType = VK_STRUCTURE_TYPE_RENDERING_INFO;
  info.renderArea = area;
  info.layerCount = 1;
  const VkViewport viewport = {
      (float)area.offset.x, (float)area.offset.y, (float)area.extent.width, (float)area.extent.height, 0, 1};
  vkCmdBeginRendering(p->commands, &info);
  vkCmdSetViewport(p->commands, 0, 1, &viewport);
  vkCmdSetScissor(p->commands, 0, 1, &area);
}

VkRenderingAttachmentInfo pass_attachment(const gpu_image *image, bool clear) {
  return (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = image->view,
                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

void pass_begin(pass *p, const target_image *images, uint32_t count, bool clear_depth) {
  VkRenderingAttachmentInfo colours[TARGET_IMAGES];
  for (uint32_t i = 0; i < count; i++) colours[i] = pass_attachment(&p->to->images[images[i]], false);
  const VkRenderingAttachmentInfo depth = pass_attachment(&p->to->images[TARGET_DEPTH], clear_depth);
  pass_begin_in(
      p, &(VkRenderingInfo){.colorAttachmentCount = count, .pColorAttachments = colours, .pDepthAttachment = &depth},
      (VkRect2D){.extent = p->size});
}

void pass_end(pass *p) {
  vkCmdEndRendering(p->commands);
  gpu_barrier(p->commands);
}

void pass_dispatch(pass *p, program which) {
  if (!pass_bind(p, which, FEATURE_LIT)) return;
  const bool by_texel = which == PROGRAM_RESOLVE;
  const VkExtent2D size = by_texel ? (VkExtent2D){p->frame.face_size, p->frame.face_size} : p->size;
  const uint32_t span = GROUP_SIZE * (by_texel ? 1 : p->frame.lookup_side);
  vkCmdDispatch(p->commands, (size.width + span - 1) / span, (size.height + span - 1) / span, 1);
  gpu_barrier(p->commands);
}

void pass_draw_gbuffer(pass *p, bool clear_depth, bool backs) {
  const draw_faces faces = backs ? DRAW_WITH_BACKS : DRAW_FRONTS;
  pass_begin(p, (target_image[]){TARGET_EMISSION, TARGET_SURFACE, TARGET_REFLECTANCE, TARGET_COAT_SHEEN},
             p->to->desc.coat_sheen ? 4 : 3, clear_depth);
  draws_record(p, PROGRAM_GBUFFER, 0, KIND_SOLID, 0, faces);
  draws_record(p, PROGRAM_GBUFFER, FEATURE_CUTOUT, KIND_CUTOUT, 0, faces);
  pass_end(p);
}

void pass_begin_sky_and_glass(pass *p) {
  pass_begin(p, (target_image[]){TARGET_COLOUR}, 1, false);
  if (pass_bind(p, PROGRAM_SKY, 0)) vkCmdDraw(p->commands, 3, 1, 0, (uint32_t)DEPTH_SKY);
  draws_record(p, PROGRAM_GLASS, FEATURE_LIT, KIND_GLASS, 0, DRAW_BLENDED);
}
