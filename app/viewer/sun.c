#include "viewer/sun.h"

#include <math.h>

static const double HIGHEST = 0.499 * M_PI;  // at the zenith it would lose its bearing

static double strength(const scene_light *light) {
  return light->intensity[0] + light->intensity[1] + light->intensity[2];
}

static scene_light *find_sun(scene *level) {
  scene_light *sun = NULL;
  for (scene_light *light = level->lights; light < level->lights + level->light_count; light++) {
    if (light->type == SCENE_LIGHT_DIRECTIONAL && (!sun || strength(light) > strength(sun))) sun = light;
  }
  return sun;
}

void sun_drag(session *s, double right, double up) {
  scene_light *sun = find_sun(s->desc->level);
  if (!sun) {
    session_say(s, "there is no sun to move: the scene has no directional light, and its sky has no sun");
    return;
  }
  const double x = -sun->direction[0], y = -sun->direction[1], z = -sun->direction[2];
  const double bearing = atan2(x, -z) + right, elevation = fmax(-HIGHEST, fmin(atan2(y, hypot(x, z)) + up, HIGHEST));
  sun->direction[0] = (float)(-sin(bearing) * cos(elevation));
  sun->direction[1] = (float)-sin(elevation);
  sun->direction[2] = (float)(cos(bearing) * cos(elevation));
  render_scene_moved(s->desc->renderer);
  const bool has_volume = lighting_start_relighting(s->desc->lighting);
  if (!has_volume) spc_report_change(s->editor.set, NULL, NULL);
  const char *caveat = !has_volume                            ? "; with no irradiance volume, R captures its light"
                       : lighting_is_baked(s->desc->lighting) ? "; baked probes follow only with --relight"
                                                              : "";
  if (s->dragged == 0) session_say(s, "moving the sun%s", caveat);
}
