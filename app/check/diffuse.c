#include "check/diffuse.h"

#include <math.h>
#include <string.h>

enum { POINTS = 512 };

// The R2 sequence, which spreads any number of points evenly over a picture.
static const double STEPS[2] = {0.7548776662, 0.5698402910};

static bool find_point(const check *c, uint32_t index, render_diffuse_point *point) {
  // A view takes a run of the sequence. Every 49th point of it, for one, lies in a single column.
  const spc_scene_camera camera =
      tracing_camera(&c->views[index * c->view_count / POINTS].camera, (double)c->size[0] / c->size[1]);
  const float x = (float)(2 * fmod(0.5 + STEPS[0] * index, 1) - 1),
              y = (float)(2 * fmod(0.5 + STEPS[1] * index, 1) - 1);
  spc_surface_sample sample;
  if (!spc_sample_camera(c->level.traced, &camera, x, y, SPC_RAY_DYNAMIC, &sample)) return false;
  const scene *level = c->level.source;
  memcpy(point->position, sample.hit.position, sizeof point->position);
  memcpy(point->normal, sample.hit.normal, sizeof point->normal);
  for (int k = 0; k < 3; k++) {
    const double away = sample.hit.position[k] - camera.position[k];
    point->to_eye[k] = camera.fov > 0 ? (float)(-away / sample.hit.distance) : -camera.forward[k];
  }
  return !level->materials[level->instances[sample.hit.at.instance].material].unlit;
}

bool diffuse_score(check *c, fault *why) {
  const render_probes *probes = lighting_probes(c->subject->lighting);
  if (!probes || !probes->volume || !probes->proxy || !c->view_count) return true;
  render_diffuse_point points[POINTS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < POINTS; i++) count += find_point(c, i, &points[count]);
  c->has_diffuse = count;
  return !count || render_score_diffuse(c->subject->renderer, probes, points, count, &c->diffuse, why);
}
