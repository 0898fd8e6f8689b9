#include "survey/needs.h"

#include <stdlib.h>

#include "survey/glance.h"

#define GLANCES_PER_PROBE 6000u
#define FEWEST_GLANCES 96000u
#define MOST_GLANCES 1000000u
#define GLANCES_PER_NEED 4
#define CAMERA_SHARE 0.2f
#define DIFFUSE_SHARE 0.1f

typedef struct sighting {
  glance seen;
  vec3s eye;
  bool valid;
} sighting;

/// People look about the horizon and a little below it.
static vec3s idle_direction(dice *d) {
  float pitch = dice_between(d, -0.5f, 0.5f);
  pitch += dice_between(d, -0.7f, 0.4f);
  return heading(dice_between(d, 0, 2 * GLM_PIf), sinf(pitch));
}

static void choose_ray(const space *s, dice *d, vec3s *eye, vec3s *direction) {
  const scene *level = s->r->level;
  if (level->camera_count && dice_between(d, 0, 1) < CAMERA_SHARE) {
    const scene_camera *camera = &level->cameras[dice_bits(d) % level->camera_count];
    float x = dice_between(d, -1, 1), y = dice_between(d, -1, 1);
    glance_camera_ray(s->r, camera, camera->aspect > 0 ? (float)camera->aspect : 16.0f / 9, x, y, eye, direction);
    return;
  }
  const spot *at = &s->spots[dice_bits(d) % s->count];
  *direction = s->outdoors ? dice_direction(d) : idle_direction(d);
  *eye = along(at->eye, dice_direction(d), 0.1f);
}

static sighting look(const space *s, dice d) {
  sighting found = {0};
  vec3s direction;
  choose_ray(s, &d, &found.eye, &direction);
  found.valid = glance_at(s->r, found.eye, direction, dice_bits(&d) % 2, &found.seen) &&
                space_borders(s, found.seen.surface.point, direction, found.seen.surface.distance);
  return found;
}

/// Drops the invalid ones, and scales the gloss of the rest to sum to 1. With no lit surface, all count alike.
static uint32_t settle(sighting *sightings, uint32_t count) {
  uint32_t kept = 0;
  double total = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!sightings[i].valid) continue;
    total += sightings[i].seen.gloss;
    sightings[kept++] = sightings[i];
  }
  for (uint32_t i = 0; i < kept; i++)
    sightings[i].seen.gloss = (float)(total > 0 ? sightings[i].seen.gloss / total : 1.0 / kept);
  return kept;
}

/// A light sighting becomes a need only by chance, and then weighs `least`. Otherwise its weight is 0.
static need need_of(const rays *r, const sighting *from, float diffuse_weight, float least, dice d) {
  float specular_weight = (1 - DIFFUSE_SHARE) * from->seen.gloss, weight = specular_weight + diffuse_weight;
  if (dice_between(&d, 0, least) >= weight) return (need){0};
  vec3s surface = rays_lift(&from->seen.surface);
  need made = {surface, surface, from->seen.surface.normal, from->eye, fmaxf(weight, least), false};
  ray_hit reflected;
  made.traced = dice_between(&d, 0, weight) < specular_weight && glance_reflect(r, &from->seen, &reflected);
  if (made.traced) {
    made.target = rays_lift(&reflected);
    made.normal = reflected.normal;
  }
  return made;
}

static void fill(const space *s, sighting *sightings, uint32_t count, needs *n) {
#pragma omp parallel for schedule(dynamic, 1024)
  for (uint32_t i = 0; i < count; i++) sightings[i] = look(s, dice_seed(2, i));
  n->surface_count = settle(sightings, count);
  float least = (float)GLANCES_PER_NEED / (float)count;
#pragma omp parallel for schedule(dynamic, 1024)
  for (uint32_t i = 0; i < n->surface_count; i++) {
    n->surfaces[i] = rays_lift(&sightings[i].seen.surface);
    n->items[i] = need_of(s->r, &sightings[i], DIFFUSE_SHARE / (float)n->surface_count, least, dice_seed(3, i));
  }
  for (uint32_t i = 0; i < n->surface_count; i++)
    if (n->items[i].weight > 0) n->items[n->count++] = n->items[i];
}

bool needs_gather(const space *s, uint32_t probes, needs *n, fault *why) {
  *n = (needs){0};
  if (!s->count) return true;
  uint32_t count = GLANCES_PER_PROBE * (probes < s->count / 16 ? probes : s->count / 16);
  count = count < FEWEST_GLANCES ? FEWEST_GLANCES : count > MOST_GLANCES ? MOST_GLANCES : count;
  sighting *sightings = malloc(count * sizeof *sightings);
  n->items = malloc(count * sizeof *n->items);
  n->surfaces = malloc(count * sizeof *n->surfaces);
  bool ok = sightings && n->items && n->surfaces;
  if (ok)
    fill(s, sightings, count, n);
  else
    needs_free(n);
  free(sightings);
  return ok || fault_set(why, "out of memory while sampling reflections");
}

void needs_free(needs *n) {
  free(n->items);
  free(n->surfaces);
  *n = (needs){0};
}
