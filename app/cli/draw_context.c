#include "cli/draw_context.h"

#include <float.h>
#include <string.h>
#include <unistd.h>

#include "bake/index.h"
#include "bake/source.h"
#include "base/file.h"
#include "base/output.h"
#include "check/place.h"
#include "demo/demo.h"
#include "image/face_files.h"
#include "web/web_file.h"

#define AT(member) offsetof(draw_options, member)

const option_spec DRAW_OPTIONS[] = {
    {"probes", "SOURCE", OPTION_TEXT, AT(probes), 0, 0, "auto, none, a probes file or a bake's folder [auto]"},
    {"max-probes", "N", OPTION_COUNT, AT(max_probes), 0, PLACE_MOST_PROBES,
     "the most that auto may come to; 0 keeps only the scene's own [16]"},
    {"sky", "SKY", OPTION_TEXT, AT(sky), 0, 0, "default, none, R,G,B or an image [default]"},
    OPTIONS_OF_SKY(AT(sky_options)),
    {"face-size", "N", OPTION_POWER_OF_TWO, AT(capture.face_size), 32, 1024, "pixels across a probe's face [128]"},
    {"mips", "N", OPTION_COUNT, AT(capture.mips), 2, 11, "roughness levels [down to 4x4]"},
    {"distance-size", "N", OPTION_POWER_OF_TWO, AT(capture.distance_size), 32, 1024,
     "pixels across a face of the distance cube [the face size]"},
    {"bounces", "N", OPTION_COUNT, AT(capture.bounces), 1, 64, "capture passes, each lit by the one before [2]"},
    {"diffuse", "volume|probes", OPTION_CHOICE, AT(capture.volume.diffuse), 0, 0,
     "where diffuse light comes from [volume]"},
    {"relight", "", OPTION_FLAG, AT(capture.relight), 0, 0,
     "light the probes from the proxy, drawing no face; to bake, only require a volume"},
    {"volume-spacing", "METRES", OPTION_NUMBER, AT(capture.volume.spacing), 1e-6, 1e6,
     "between the irradiance volume's closest samples [0.25]"},
    {"volume-rays", "N", OPTION_COUNT, AT(capture.volume.rays), 128, 16384,
     "from each of those samples [1024; fewer on a CPU or when relighting]"},
    {"memory", "MIB", OPTION_COUNT, AT(capture.memory_mib), 1, 1 << 20,
     "GPU memory for resident probes [512, or enough for 32]"},
    {"texture-memory", "MIB", OPTION_COUNT, AT(texture_mib), 1, 1 << 20,
     "GPU memory for textures [half the GPU's; 1024 on a CPU]"},
    {"proxy-error", "METRES", OPTION_NUMBER, AT(capture.proxy.error), 1e-6, 1e3,
     "how far the proxy may lie from the scene's surfaces [0.004]"},
    {"proxy-memory", "MIB", OPTION_COUNT, AT(capture.proxy.memory_mib), 1, 1024,
     "for the proxy's meshes [4, or more for a large level]"},
    OPTIONS_OF_SCENE(AT(scene)),
    {"light-scale", "X", OPTION_NUMBER, AT(scene.light_scale), 1e-9, 1e9, "multiplies the scene's punctual lights"},
    OPTION_DEVICE(AT(device)),
    {0},
};

draw_options draw_default_options(void) {
  return (draw_options){.sky = "default",
                        .sky_options = sky_default_options(),
                        .probes = "auto",
                        .max_probes = PLACE_DEFAULT_PROBES,
                        .capture = lighting_default_options()};
}

static bool choose_sky(cli_call *call, const char *text, render_sky *sky, fault *why) {
  const bool numbers = !text[strspn(text, "0123456789.,+-eE ")] && access(text, F_OK);
  if (!numbers) {
    sky->kind = !strcmp(text, "default") ? RENDER_SKY_DEFAULT
                : !strcmp(text, "none")  ? RENDER_SKY_NONE
                                         : RENDER_SKY_CUBE;
    return true;
  }
  double colour[3];
  bool valid = options_numbers(text, colour, 3);
  for (int k = 0; valid && k < 3; k++) {
    valid = colour[k] >= 0 && colour[k] <= FLT_MAX;
    if (valid) sky->colour[k] = (float)colour[k];
  }
  sky->kind = RENDER_SKY_COLOUR;
  return valid || options_misuse(call, why, "--sky takes a colour as R,G,B, none of them negative, not \"%s\"", text);
}

static bool is_auto(const draw_options *options) { return !strcmp(options->probes, "auto"); }
static bool is_none(const draw_options *options) { return !strcmp(options->probes, "none"); }

static bool is_bake(const draw_options *options) {
  return !is_auto(options) && !is_none(options) && file_is_folder(options->probes);
}

static bool read_probes(const draw_options *options, probe_list *probes, fault *why) {
  if (is_auto(options) || is_none(options)) return true;
  if (is_bake(options)) return bake_read_index(options->probes, probes, why);
  if (file_has_extension(options->probes, ".specula")) {
    return fault_set(why, "%s: only 'specula site' and three.js can use a bake for the web", options->probes);
  }
  return probe_list_read(options->probes, probes, why);
}

static bool spare_within(const char *output, const char *folder, const char *name, fault *why) {
  char path[PATH_MAX];
  return !*name || (file_join(path, folder, name, why) && output_check_not_input(output, path, why));
}

static bool spare_probes(const draw_options *options, const probe_list *probes, fault *why) {
  const char *output = options->scene.output;
  if (!output || is_auto(options) || is_none(options)) return true;
  if (!is_bake(options)) return output_check_not_input(output, options->probes, why);
  for (size_t i = 0; i < bake_file_count(probes); i++) {
    if (!spare_within(output, options->probes, bake_file_name(probes, i), why)) return false;
  }
  return spare_within(output, options->probes, BAKE_INDEX, why);
}

static bool spare_sky(const draw_options *options, const render_sky *sky, fault *why) {
  const char *output = options->scene.output;
  if (!output || sky->kind != RENDER_SKY_CUBE) return true;
  return output_check_not_input(output, face_files_include(options->sky, output) ? output : options->sky, why);
}

static bool complete_probes(const draw_options *options, draw_context *opened, fault *why) {
  const scene *level = &opened->level;
  if (!is_auto(options)) return is_bake(options) || place_probes_to_capture(level, 0, &opened->probes, why);
  return probe_list_copy(&level->probes, &opened->probes, why) &&
         place_probes_to_capture(level, options->max_probes, &opened->probes, why);
}

// The probes of a bake that has no record of its source hold their sky's sun, which a light would add again.
static bool load_sky(const draw_options *options, draw_context *opened, render_sky *sky, fault *why) {
  const sun_choice choice = options->sky_options.sun;
  const bool sun_is_baked = is_bake(options) && !options->captures_again && !opened->probes.bake.present;
  const bool extract = choice == SUN_AUTO ? !sun_is_baked : choice == SUN_EXTRACT;
  const bool loaded = sky_load(options->sky, &options->sky_options, opened->device, sky, why) &&
                      (!extract || sky_extract_sun(sky, &opened->level, why));
  opened->sun = sky->sun;
  return loaded;
}

static bool load_level(const cli_call *call, const draw_options *options, scene *level, fault *why) {
  return call->operand_count ? scene_load(call->operands[0], &options->scene, level, why) : demo_showpiece(level, why);
}

static bool check_relight(cli_call *call, const lighting_options *options, fault *why) {
  return !options->relight || options->volume.diffuse == DIFFUSE_VOLUME ||
         options_misuse(call, why, "--relight needs the irradiance volume, which --diffuse probes leaves out");
}

bool draw_context_open(cli_call *call, const draw_options *options, draw_context *opened, fault *why) {
  *opened = (draw_context){0};
  opened->device = &opened->storage;
  gpu_options device = options->window;
  device.device = options->device;
  render_sky sky = {0};
  const bool open =
      options_check_mips(call, options->capture.mips, options->capture.face_size, why) &&
      check_relight(call, &options->capture, why) && choose_sky(call, options->sky, &sky, why) &&
      spare_sky(options, &sky, why) && read_probes(options, &opened->probes, why) &&
      spare_probes(options, &opened->probes, why) && load_level(call, options, &opened->level, why) &&
      gpu_open(opened->device, &device, why) && load_sky(options, opened, &sky, why) &&
      complete_probes(options, opened, why) &&
      render_create_with(opened->device, &opened->level, &sky,
                         &(render_options){options->texture_mib, opened->level.images}, &opened->renderer, why);
  if (open) bake_source_set_sky(&opened->source, &sky);
  float_cube_free(&sky.backdrop);
  if (options->keep_sky) {
    opened->sky = sky;
  } else {
    float_cube_free(&sky.cube);
  }
  return open;
}

bool draw_context_light(draw_context *opened, const draw_options *options, fault *why) {
  const probe_list *probes = &opened->probes;
  if (!is_bake(options))
    return lighting_capture(opened->device, opened->renderer, probes, &options->capture, &opened->lighting, why);
  if (!bake_check_files(options->probes, probes, why)) return false;
  bake_source_set_scene(&opened->source, &opened->level);
  bake_source_warn_if_changed(options->probes, &probes->bake, &opened->source, options->capture.relight);
  return lighting_open_bake(opened->device, opened->renderer, options->probes, probes, &options->capture,
                            &opened->lighting, why);
}

bool draw_context_bake_for_web(draw_context *opened, const draw_options *options, const char *path, size_t *size,
                               fault *why) {
  const web_bake_desc desc = {.device = opened->device,
                              .renderer = opened->renderer,
                              .probes = &opened->probes,
                              .capture = options->capture,
                              .scale = options->scene.scale,
                              .sun = opened->sun,
                              .no_sky = !strcmp(options->sky, "none")};
  return web_bake(&desc, path, size, why);
}

void draw_context_close(draw_context *opened) {
  lighting_destroy(opened->lighting);
  render_destroy(opened->renderer);
  gpu_close(&opened->storage);
  probe_list_free(&opened->probes);
  float_cube_free(&opened->sky.cube);
  scene_free(&opened->level);
  *opened = (draw_context){0};
}
