// Times relighting a scene's volume and probes under a sun and 16 lamps, and measures how soon its light is right.
// It takes the scene, camera and probe options of `specula render`; with none, the demo's room. The lamps hang in a
// grid before the camera. The scene's first directional light is the sun, and a scene that has none gets one.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/draw_context.h"
#include "cli/framing.h"
#include "profile.h"

enum { LAMPS = 16, LAMPS_ACROSS = 4, FRAMES = 30, MOVING_FRAMES = 120 };
enum { SMALL_WIDTH = 160, SMALL_HEIGHT = 90, SMALL_VALUES = 3 * SMALL_WIDTH * SMALL_HEIGHT };
static const double LAMP_PITCH = 1.5, LAMPS_OVER_EYE = 1;          // metres
static const double SUN_JUMP = 0.45, SUN_STEP = 0.1 * M_PI / 180;  // radians, about the vertical
static const float LAMP_COLOUR[3] = {1, 0.9F, 0.7F};

typedef struct bench {
  draw_context opened;
  const render_probes *probes;
  render_view view;
  spc_frame_desc frame;
  gpu_stopwatch watch;
  scene_light *sun, *lamps;
  scene_light first_sun;
} bench;

// A renderer's lights are fixed when it is made, so this makes it again.
static bool add_lights(bench *b, fault *why) {
  scene *level = &b->opened.level;
  render_destroy(b->opened.renderer);
  b->opened.renderer = NULL;
  scene_light *lights = realloc(level->lights, (level->light_count + 1 + LAMPS) * sizeof *lights);
  if (!lights) return fault_set(why, "out of memory");
  level->lights = b->sun = lights;
  while (b->sun < lights + level->light_count && b->sun->type != SCENE_LIGHT_DIRECTIONAL) b->sun++;
  if (b->sun == lights + level->light_count) {
    lights[level->light_count++] = (scene_light){.direction = {0.8F, -0.6F, 0}, .intensity = {10, 10, 10}};
  }
  b->first_sun = *b->sun;
  b->lamps = lights + level->light_count;
  level->light_count += LAMPS;
  const scene_camera *camera = &b->view.camera;
  const double bearing = atan2(camera->forward[0], camera->forward[2]);
  for (int i = 0; i < LAMPS; i++) {
    const int row = i / LAMPS_ACROSS;
    const double ahead = LAMP_PITCH * (row + 0.5), aside = LAMP_PITCH * (i % LAMPS_ACROSS - (LAMPS_ACROSS - 1) / 2.0);
    b->lamps[i] = (scene_light){
        SCENE_LIGHT_POINT,
        {camera->position[0] + ahead * sin(bearing) + aside * cos(bearing), camera->position[1] + LAMPS_OVER_EYE,
         camera->position[2] + ahead * cos(bearing) - aside * sin(bearing)},
        .direction = {0, -1, 0}};
  }
  return render_create(b->opened.device, level, &b->opened.sky, &b->opened.renderer, why);
}

static void set_lights(bench *b, double sun_turn, bool lamps_on) {
  const float *first = b->first_sun.direction;
  b->sun->direction[0] = (float)(first[0] * cos(sun_turn) + first[2] * sin(sun_turn));
  b->sun->direction[2] = (float)(first[2] * cos(sun_turn) - first[0] * sin(sun_turn));
  for (int i = 0; i < 3 * LAMPS; i++) b->lamps[i / 3].intensity[i % 3] = lamps_on ? LAMP_COLOUR[i % 3] : 0;
  render_scene_moved(b->opened.renderer);
}

static bool settle(bench *b, fault *why) { return lighting_focus(b->opened.lighting, &b->view.camera, 1, why); }

// From settled light, the sun jumps and the lamps come on.
static bool change_suddenly(bench *b, fault *why) {
  set_lights(b, 0, false);
  const bool settled = settle(b, why);
  set_lights(b, SUN_JUMP, true);
  return settled;
}

// The picture is drawn but not timed. It leaves the GPU's clock and caches as a game would.
static bool time_frame(bench *b, bool by_pass, double *microseconds, fault *why) {
  gpu *g = b->opened.device;
  VkCommandBuffer commands = gpu_begin(g);
  gpu_start_stopwatch(commands, &b->watch);
  if (by_pass) profile_start(g, &b->watch, b->probes);
  bool ok = render_begin_frame(b->opened.renderer, commands, b->probes, &b->frame, why);
  profile_stop(g);
  gpu_lap(commands, &b->watch);
  ok = ok && render_draw(b->opened.renderer, commands, b->probes, &b->view, &(render_picture){0}, why);
  double laps[GPU_MAX_LAPS];
  if (!gpu_finish(g, why) || !ok || !gpu_read_laps(g, &b->watch, laps, why)) return false;
  if (by_pass) profile_add(laps, b->watch.laps);
  *microseconds = laps[0];
  return true;
}

static bool time_frames(bench *b, uint32_t frames, double *sun_turn, double step, bool by_pass, fault *why) {
  double times[MOVING_FRAMES], sum = 0;
  for (uint32_t i = 0; i < frames; i++) {
    set_lights(b, *sun_turn += step, true);
    if (!time_frame(b, by_pass, &times[i], why)) return false;
    sum += times[i];
  }
  if (by_pass) {
    profile_print(frames);
  } else {
    gpu_median(times, frames);
    printf("  %s: %.3f ms a frame; one in ten takes %.3f\n", step > 0 ? "under a moving sun" : "after a sudden change",
           sum / frames / 1000, times[frames - frames / 10] / 1000);
  }
  return true;
}

static bool time_relighting(bench *b, fault *why) {
  double turn = SUN_JUMP;
  return change_suddenly(b, why) && time_frames(b, FRAMES, &turn, 0, false, why) && change_suddenly(b, why) &&
         time_frames(b, FRAMES, &turn, 0, true, why) && time_frames(b, MOVING_FRAMES, &turn, SUN_STEP, false, why) &&
         time_frames(b, MOVING_FRAMES, &turn, SUN_STEP, true, why);
}

static bool run_frame(bench *b, fault *why) {
  const bool ok = render_begin_frame(b->opened.renderer, gpu_begin(b->opened.device), b->probes, &b->frame, why);
  return gpu_finish(b->opened.device, why) && ok;
}

// As a percentage of `whole`.
static double difference(const float *a, const float *b, const float *whole) {
  double apart = 0, sum = 0;
  for (int i = 0; i < SMALL_VALUES; i++) {
    apart += fabsf(a[i] - b[i]);
    sum += whole[i];
  }
  return 100 * apart / sum;
}

static const struct {
  const char *name;
  render_show show;
} SHOWN[] = {{"the whole picture", RENDER_SHOW_SHADED},
             {"diffuse light", RENDER_SHOW_DIFFUSE},
             {"mirror reflections", RENDER_SHOW_MIRROR}};
enum { SHOWS = sizeof SHOWN / sizeof *SHOWN };

static bool take_pictures(bench *b, float pictures[SHOWS][SMALL_VALUES], fault *why) {
  render_view view = b->view;
  view.width = SMALL_WIDTH;
  view.height = SMALL_HEIGHT;
  for (int i = 0; i < SHOWS; i++) {
    view.show = SHOWN[i].show;
    if (!render_to_host(b->opened.renderer, b->probes, &view, pictures[i], why)) return false;
  }
  return true;
}

static bool measure_lag(bench *b, fault *why) {
  static float pictures[FRAMES + 1][SHOWS][SMALL_VALUES], final[SHOWS][SMALL_VALUES];
  bool ok = change_suddenly(b, why);
  for (int i = 0; ok && i <= FRAMES; i++) ok = (!i || run_frame(b, why)) && take_pictures(b, pictures[i], why);
  if (!ok || !settle(b, why) || !take_pictures(b, final, why)) return false;
  for (int k = 0; k < SHOWS; k++) {
    double step = 0;
    for (int i = 0; i < FRAMES; i++) step = fmax(step, difference(pictures[i][k], pictures[i + 1][k], final[k]));
    printf("  %s, from final after 0, 10, 20 and 30 frames:", SHOWN[k].name);
    for (int i = 0; i <= FRAMES; i += 10) printf(" %.1f%%", difference(pictures[i][k], final[k], final[k]));
    printf("; at most %.1f%% changes in a frame\n", step);
  }
  return true;
}

static bool run(bench *b, fault *why) {
  const VkPhysicalDeviceProperties *device = &b->opened.device->properties;
  b->probes = lighting_probes(b->opened.lighting);
  spc_vk_refill_irradiance(b->probes->volume);  // so that the samples have their kept hits
  b->view.samples = 1;
  b->frame = spc_default_frame_desc();
  b->frame.max_faces = 6;
  b->frame.max_update_steps = SPC_UPDATE_STEPS;
  for (int k = 0; k < 3; k++) b->frame.eyes[0][k] = b->view.camera.position[k];
  printf("%s, %u probes\n", device->deviceName, b->opened.probes.count);
  return measure_lag(b, why) && (device->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU || time_relighting(b, why));
}

int main(int argc, char **argv) {
  cli_call call = {"relight [SCENE]", "Times relighting.", argc, argv, .max_operands = 1};
  draw_options options = draw_default_options();
  options.keep_sky = options.capture.relight = true;
  framing_options framing = framing_default_options();
  framing.size[0] = 1920;
  framing.size[1] = 1080;
  const option_group groups[] = {{FRAMING_OPTIONS, &framing}, {DRAW_OPTIONS, &options}, {0}};
  fault why;
  bench b = {0};
  const bool ok = options_parse(&call, groups, &why) && draw_context_open(&call, &options, &b.opened, &why) &&
                  framing_view(&framing, &b.opened.level, &b.view, &why) && add_lights(&b, &why) &&
                  draw_context_light(&b.opened, &options, &why) &&
                  gpu_create_stopwatch(b.opened.device, &b.watch, &why) && run(&b, &why);
  gpu_destroy_stopwatch(b.opened.device, &b.watch);
  draw_context_close(&b.opened);
  if (!ok) fprintf(stderr, "%s\n", why.text);
  return !ok;
}
