#include "vulkan/relight/relight.h"

#include <stdint.h>
#include <string.h>

#include "copy_bounds.comp.h"
#include "core/set.h"
#include "trace_face.comp.h"
#include "vulkan/irradiance/gpu_irradiance.h"
#include "vulkan/relight/relight_layout.h"

static const VkDescriptorType bindings[] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            SPCI_SAMPLED, SPCI_STORAGE_IMAGE, SPCI_STORAGE_IMAGE};

enum { MAX_FACES = 48 };  // in a frame

spc_result spci_create_relighter(spc_vk_irradiance *volume, spc_error *error) {
  spci_relighter *relighter = &volume->relighter;
  const spci_pipeline_desc desc = {SPCI_PASS(trace_face, bindings, relight_push)};
  SPCI_TRY(spci_create_pipeline(volume->vk, &desc, &relighter->pass, error));
  static const VkDescriptorType of_bounds[] = SPCI_BOUNDS_BINDINGS;
  const spci_pipeline_desc copy = {SPCI_PASS(copy_bounds, of_bounds, copy_bounds_push)};
  SPCI_TRY(spci_create_pipeline(volume->vk, &copy, &relighter->copy_bounds, error));
  return spci_create_sets(volume->vk, &relighter->pass, SPC_MAX_POOLS * volume->desc.probes->desc.frames_in_flight,
                          &relighter->sets, error);
}

void spci_destroy_relighter(spc_vk_irradiance *volume) {
  spci_destroy_sets(volume->vk, &volume->relighter.sets);
  spci_destroy_pipeline(volume->vk, &volume->relighter.pass);
  spci_destroy_pipeline(volume->vk, &volume->relighter.copy_bounds);
}

// A hit faces away from about half the lights. These rays are side by side, so they cost half of the volume's.
static uint64_t face_rays(const spc_vk_irradiance *volume, const spc_face *face) {
  const uint32_t lights = volume->desc.proxy->desc.proxy->light_count;
  return (uint64_t)face->face_size * face->face_size * (2 + RELIGHT_SHADOW_RAYS(lights)) / 4;
}

uint64_t spci_take_relight_rays(spc_vk_irradiance *volume) {
  spc_set *set = spci_set_of(volume);
  spci_face_budget *budget = &volume->relighter.budget;
  if (volume->filler.schedule.light_jumped) spci_start_lending(budget);
  spc_face faces[MAX_FACES];
  const uint32_t count = spc_due_faces(set, faces, MAX_FACES);
  uint64_t due = 0;
  for (uint32_t i = 0; i < count; i++) due += face_rays(volume, &faces[i]);
  const bool may_lend = count && budget->lending && spci_backlog(&volume->filler.schedule) > 0;
  const uint64_t stale = may_lend ? 6 * due / count * spc_stale_probes(set) : 0;
  const uint64_t rays = spci_face_share(budget, set->rays_left, due, stale);
  set->rays_left -= rays;
  return rays;
}

static VkDescriptorSet write_set(const spc_vk_irradiance *volume, uint32_t pool, const spc_vk_lighting *lighting) {
  const spci_cube_array *parts = volume->desc.probes->pools[pool]->parts;
  const spci_descriptor descriptors[] = {spci_whole_buffer(&volume->desc.proxy->buffer),
                                         spci_whole_buffer(&volume->buffer), spci_sky_descriptor(volume, lighting),
                                         spci_general_image(volume->vk, parts[SPC_PART_RADIANCE].layers[0]),
                                         spci_general_image(volume->vk, parts[SPC_PART_DISTANCE].layers[0])};
  const uint32_t slot = spci_ring_slot(volume->desc.probes, SPC_MAX_POOLS, pool);
  return spci_write_set(volume->vk, &volume->relighter.sets, slot, descriptors);
}

static bool have_same_distances(const spci_traced_cube *a, const spci_traced_cube *b) {
  bool same = a->range == b->range && a->layers == b->layers && a->revision == b->revision;
  for (int k = 0; k < 3; k++) same &= a->position[k] == b->position[k] && a->origin[k] == b->origin[k];
  return same;
}

// Making bounds takes a barrier for each mip. Where only the light has changed, those of the shown cube serve.
static void keep_bounds(const spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_face *face,
                        const spci_face_destination *to) {
  const spci_pool_images *images = volume->desc.probes->pools[to->pool];
  spci_traced_cube *cube = &images->traced[to->cube];
  spci_traced_cube now = {.ticket = face->ticket,
                          .range = to->range,
                          .layers = face->capture_mask,
                          .revision = volume->desc.proxy->static_revision};
  memcpy(now.position, face->position, sizeof now.position);
  memcpy(now.origin, volume->origin, sizeof now.origin);
  now.faces = cube->ticket == now.ticket && have_same_distances(cube, &now) ? cube->faces + 1 : 1;
  const spci_traced_cube *shown = to->shown != SPCI_NO_CUBE ? &images->traced[to->shown] : NULL;
  now.has_bounds = now.faces == 6 && shown && shown->faces == 6 && have_same_distances(shown, &now);
  *cube = now;
  const spc_cube *shape = &images->info.parts[SPC_PART_BOUNDS];
  for (uint32_t mip = 0; now.has_bounds && mip < shape->mips; mip++) {
    const copy_bounds_push push = {shape->face_size >> mip, 6 * to->shown, 6 * to->cube};
    const uint32_t groups = spci_groups(push.size, RELIGHT_GROUP_SIDE);
    spci_dispatch(volume->vk, commands, &volume->relighter.copy_bounds, images->bounds_sets.handles[mip], &push, groups,
                  groups, 6);
  }
}

static void record_face(const spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_vk_lighting *lighting,
                        const spc_face *face, VkDescriptorSet sets[SPC_MAX_POOLS]) {
  spci_face_destination to = {0};
  spci_find_face_destination(spci_set_of(volume), face, &to, NULL);
  if (!sets[to.pool]) sets[to.pool] = write_set(volume, to.pool, lighting);
  relight_push push = {.range = to.range,
                       .has_sky_cube = lighting->sky != VK_NULL_HANDLE,
                       .gain = 1 / to.scale,
                       .layer = 6 * to.cube + face->index,
                       .layers = face->capture_mask,
                       .static_only = lighting->static_only};
  spci_store_floats(push.position, spci_sub(spci_vec_of(face->position), spci_vec_of(volume->origin)));
  memcpy(push.sky_colour, lighting->sky_colour, sizeof push.sky_colour);
  const uint32_t distance = volume->desc.probes->pools[to.pool]->info.parts[SPC_PART_DISTANCE].face_size;
  const uint32_t groups = spci_groups(distance > face->face_size ? distance : face->face_size, RELIGHT_GROUP_SIDE);
  spci_dispatch(volume->vk, commands, &volume->relighter.pass, sets[to.pool], &push, groups, groups,
                distance == face->face_size ? 1 : 2);
  keep_bounds(volume, commands, face, &to);
}

void spci_record_relight(const spc_vk_irradiance *volume, VkCommandBuffer commands, const spc_vk_lighting *lighting) {
  spc_set *set = spci_set_of(volume);
  spc_face faces[MAX_FACES];
  const uint32_t count = spc_due_faces(set, faces, MAX_FACES);
  VkDescriptorSet sets[SPC_MAX_POOLS] = {0};
  for (uint32_t i = 0; i < count && (!i || face_rays(volume, &faces[i]) <= set->rays_left); i++) {
    const uint64_t rays = face_rays(volume, &faces[i]);
    record_face(volume, commands, lighting, &faces[i], sets);
    spci_face_traced(set, &faces[i]);
    set->rays_left -= rays < set->rays_left ? rays : set->rays_left;
  }
}
