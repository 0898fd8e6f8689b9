#include "survey/needs.h"

#include <stdlib.h>

#include "survey/sweep.h"

#define GLANCES_PER_PROBE 6000u
#define FEWEST_GLANCES 96000u
#define MOST_GLANCES 1000000u
#define GLANCES_PER_NEED 4
#define DIFFUSE_SHARE 0.1f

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
  n->surface_count = sweep_space(s, DICE_NEEDS, sightings, count);
  float least = (float)GLANCES_PER_NEED / (float)count;
#pragma omp parallel for schedule(dynamic, 1024)
  for (uint32_t i = 0; i < n->surface_count; i++) {
    n->surfaces[i] = rays_lift(&sightings[i].seen.surface);
    n->items[i] =
        need_of(s->r, &sightings[i], DIFFUSE_SHARE / (float)n->surface_count, least, dice_seed(DICE_THINNING, i));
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
