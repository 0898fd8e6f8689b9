#include "crowded.h"

#include <specula/proxy_part.h>
#include <sys/param.h>

#include "render/camera.h"

enum { FRAMES = 30 };
static const double FRAME_SECONDS = 1.0 / 60;

static spc_result create_proxy(crowded *c, const scene *level, const spc_allocation *part, spc_error *error) {
  spc_part_info info = {.size = sizeof info};
  spc_result result = spc_check_part(part->data, part->size, &info, error);
  spc_proxy_desc desc = spc_default_proxy_desc();
  desc.max_meshes = info.mesh_count + CROWD_SKINNED + 1;
  desc.max_instances = info.instance_count + CROWD_SKINNED + CROWD_MOVING;
  desc.mesh_bytes = info.mesh_bytes + CROWD_MESH_BYTES;
  desc.max_lights = MIN(level->light_count, SPC_MAX_LIGHTS);
  spc_light lights[SPC_MAX_LIGHTS];
  for (uint32_t i = 0; i < desc.max_lights; i++) lights[i] = proxy_light(&level->lights[i], (float)camera_near(level));
  if (result == SPC_OK) result = spc_create_proxy(&desc, &c->proxy, error);
  if (result == SPC_OK) result = spc_set_lights(c->proxy, lights, desc.max_lights, error);
  return result == SPC_OK ? spc_add_part(c->proxy, part->data, part->size, NULL, &(spc_part_id){0}, error) : result;
}

static bool run_frame(crowded *c, gpu *g, spc_vk_probes *probes, double seconds, fault *why) {
  spc_frame_desc frame = spc_default_frame_desc();
  for (int k = 0; k < 3; k++) frame.eyes[0][k] = c->crowd.layout.centre[k];
  VkCommandBuffer commands = gpu_begin(g);
  crowd_animate(&c->crowd, commands, seconds);
  spc_error error;
  spc_result result = spc_vk_begin_frame(probes, commands, &frame, &error);
  if (result == SPC_OK) result = crowd_move(&c->crowd, c->proxy, &error);
  if (result == SPC_OK) result = spc_vk_deform_meshes(c->on_gpu, commands, c->crowd.poses, CROWD_SKINNED, &error);
  if (result == SPC_OK) result = spc_vk_update_proxy(c->on_gpu, commands, frame.eyes[0], NULL, &error);
  return gpu_finish(g, why) && library_ok(result, &error, why);
}

bool crowded_open(crowded *c, const draw_context *opened, crowd_layout layout, fault *why) {
  *c = (crowded){0};
  spc_allocation part = {0};
  spc_error error;
  bool ok = proxy_build_part(&opened->level, &(proxy_options){0}, &part, why) &&
            library_ok(create_proxy(c, &opened->level, &part, &error), &error, why) &&
            crowd_open(&c->crowd, opened->device, c->proxy, &layout, why);
  spc_free_allocation(&part);
  spc_vk_proxy_desc desc = spc_vk_default_proxy_desc();
  desc.probes = lighting_probes(opened->lighting)->vk;
  desc.proxy = c->proxy;
  return ok && library_ok(spc_vk_create_proxy(&desc, &c->on_gpu, &error), &error, why);
}

bool crowded_run(crowded *c, const draw_context *opened, fault *why) {
  bool ok = true;
  for (int i = 0; ok && i < FRAMES; i++)
    ok = run_frame(c, opened->device, lighting_probes(opened->lighting)->vk, i * FRAME_SECONDS, why);
  return ok;
}

void crowded_close(crowded *c, gpu *g) {
  spc_vk_destroy_proxy(c->on_gpu);
  spc_destroy_proxy(c->proxy);
  crowd_close(&c->crowd, g);
}
