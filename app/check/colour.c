// Compares pixels, drawn as mirrors and as gloss, with the scene as it is drawn from their surfaces.
#include "check/colour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/progress.h"
#include "check/mesh_tier.h"
#include "check/surroundings.h"
#include "scene/append.h"

// A view's own pixels are so large that the pass would blur across whole objects. What is shown is read from
// a close-up instead, with pixels as small as a player's.
enum { CLOSE_UP_SIDE = 17, PLAYER_ROWS = 720 };

#define COLOUR_TOLERANCE 0.15  // of the true brightness
#define DARKEST_SHARE 0.25     // of the picture's mean; an error in anything darker is measured against this

static bool draw_truth(const check *c, const double from[3], true_picture *picture, fault *why) {
  render_view view = render_default_view();
  view.camera = picture->camera;
  memcpy(view.camera.position, from, sizeof view.camera.position);
  view.width = view.height = TRUE_PICTURE_SIDE;
  view.samples = 1;
  view.parallax = MIN(c->mode, SPC_PARALLAX_SHAPE);  // as in a capture: only reflections of reflections use it
  return render_to_host(c->subject->renderer, lighting_probes(c->subject->lighting), &view, picture->rgb, why);
}

static bool is_right(const float shown[3], colour_range truth, double darkest) {
  double error = 0, brightness = 0;
  for (int k = 0; k < 3; k++) {
    const double nearest = fmin(fmax(shown[k], truth.low[k]), truth.high[k]);
    error += fabs(shown[k] - nearest) / 3;
    brightness += nearest / 3;
  }
  return error <= COLOUR_TOLERANCE * fmax(brightness, darkest);
}

typedef struct colour_sample {
  const scene_camera *camera;
  mirror_ray ray;
  uint32_t times;  ///< that it counts, since one pixel may weigh more than a sample does
  colour_range truths[CHECK_COLOURS];
  double darkest;
} colour_sample;

typedef struct sample_list {
  colour_sample *items;
  uint32_t count;
} sample_list;

static void towards_eye(const scene_camera *camera, const mirror_ray *ray, double direction[3]) {
  for (int k = 0; k < 3; k++)
    direction[k] = camera->fov > 0 ? camera->position[k] - ray->from.hit.position[k] : -camera->forward[k];
  dvec_normalize(direction);
}

static scene_camera close_up(const scene_camera *camera, const mirror_ray *ray) {
  const double zoom = (double)CLOSE_UP_SIDE / PLAYER_ROWS, *point = ray->from.hit.position;
  double back[3], eye[3];
  towards_eye(camera, ray, back);
  for (int k = 0; k < 3; k++) eye[k] = point[k] + back[k] * ray->from.hit.distance;
  scene_camera near_view = scene_look_at(eye, point, 2 * atan(zoom * tan(camera->fov / 2)));
  near_view.half_height = zoom * camera->half_height;
  return near_view;
}

static bool draw_shown(const check *c, const scene_camera *camera, float roughness, float shown[3], fault *why) {
  render_view view = mesh_tier_metal_view(camera, (uint32_t[]){CLOSE_UP_SIDE, CLOSE_UP_SIDE}, roughness);
  view.show = RENDER_SHOW_REFLECTION;
  view.parallax = c->mode;
  float rgb[CLOSE_UP_SIDE * CLOSE_UP_SIDE * 3];
  if (!render_to_host(c->subject->renderer, lighting_probes(c->subject->lighting), &view, rgb, why)) return false;
  memcpy(shown, &rgb[3 * (CLOSE_UP_SIDE * CLOSE_UP_SIDE / 2)], 3 * sizeof *shown);
  return true;
}

static bool find_truth(check *c, colour_sample *sample, fault *why) {
  const spc_surface_sample *from = &sample->ray.from;
  double to_eye[3];
  towards_eye(sample->camera, &sample->ray, to_eye);
  surroundings seen;
  surroundings_aim(&seen, to_eye, from->mirror, from->hit.normal);
  if (!draw_truth(c, from->hit.lifted, &seen.along_mirror, why) || !draw_truth(c, from->hit.lifted, &seen.wide, why))
    return false;
  sample->truths[CHECK_MIRROR] = surroundings_in_mirror(&seen);
  sample->truths[CHECK_GLOSSY] = surroundings_in_gloss(&seen, CHECK_GLOSSY_ROUGHNESS);
  sample->darkest = DARKEST_SHARE * surroundings_brightness(&seen);
  return true;
}

static bool compare(check *c, const colour_sample *sample, int kind, fault *why) {
  const scene_camera lens = close_up(sample->camera, &sample->ray);
  float shown[3];
  if (!draw_shown(c, &lens, kind == CHECK_GLOSSY ? CHECK_GLOSSY_ROUGHNESS : 0, shown, why)) return false;
  if (is_right(shown, sample->truths[kind], sample->darkest)) c->colour_right[kind] += sample->times;
  return true;
}

static bool add_sample(check *c, const colour_sample *sample, sample_list *list, fault *why) {
  if (!sample->times || sample->ray.glazed) return true;
  c->colour_samples += sample->times;
  // That is wrong as it stands. The true picture would be just as black, since the same probe lights it.
  if (level_is_lit_by_buried(&c->level, sample->ray.from.hit.lifted, sample->ray.from.layers)) return true;
  return APPEND(list->items, list->count, sample) || fault_set(why, "out of memory while comparing colours");
}

/// Systematic sampling: the samples are evenly spaced along the running sum of the pixels' weights.
static bool choose_samples(check *c, uint32_t wanted, sample_list *list, fault *why) {
  mirror_ray *rays = calloc((size_t)c->size[0] * c->size[1], sizeof *rays);
  if (!rays) return fault_set(why, "out of memory for views of %ux%u", c->size[0], c->size[1]);
  const double step = c->score.weight / wanted;
  double due = step / 2;
  bool ok = true;
  for (const check_view *view = c->views; ok && view < c->views + c->view_count; view++) {
    const uint32_t count = check_trace_view(c, &view->camera, c->size, rays);
    for (uint32_t i = 0; ok && i < count; i++) {
      colour_sample sample = {.camera = &view->camera, .ray = rays[i]};
      for (due -= rays[i].from.gloss; due < 0; due += step) sample.times++;
      ok = add_sample(c, &sample, list, why);
    }
  }
  free(rays);
  return ok;
}

// All the true pictures are drawn first, and then each kind of close-up, so that lavapipe keeps its compiled code.
bool colour_score(check *c, uint32_t samples, fault *why) {
  if (!samples || c->score.weight == 0 || c->all_unlit) return true;
  sample_list list = {0};
  bool ok = choose_samples(c, samples, &list, why);
  const uint32_t steps = (1 + CHECK_COLOURS) * list.count;
  for (uint32_t i = 0; ok && i < steps; i++) {
    colour_sample *sample = &list.items[i % list.count];
    const int round = (int)(i / list.count);
    ok = lighting_focus(c->subject->lighting, sample->camera, (double)c->size[0] / c->size[1], why) &&
         (round == 0 ? find_truth(c, sample, why) : compare(c, sample, round - 1, why));
    progress_show("Checking colours", i + 1, steps);
  }
  free(list.items);
  return ok;
}
