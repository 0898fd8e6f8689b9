// What the verbs that draw a scene share: their options, and the scene, device, renderer and probes that those name.
#ifndef APP_CLI_DRAW_CONTEXT_H
#define APP_CLI_DRAW_CONTEXT_H

#include "bake/lighting.h"
#include "cli/options.h"
#include "cli/sky_options.h"
#include "gltf/load.h"

typedef struct draw_options {
  const char *device;
  scene_options scene;  ///< its `output` may be none of the sky's or the probes' files either
  const char *sky;
  sky_options sky_options;
  const char *probes;
  uint32_t max_probes;
  uint32_t texture_mib;
  lighting_options capture;
  gpu_options window;   ///< what a verb with a window asks of the device
  bool captures_again;  ///< of a bake in `probes`, only the probes' places are used
  bool keep_sky;        ///< in draw_context.sky
} draw_options;

extern const option_spec DRAW_OPTIONS[];  ///< fills a draw_options; --device and --scale are among them

draw_options draw_default_options(void);

/// It must stay at one address while open.
typedef struct draw_context {
  scene level;
  probe_list probes;  ///< placed, read from a file, or a bake's index; empty with `--probes none`
  gpu *device;        ///< points to `storage`
  gpu storage;
  renderer *renderer;
  render_sky sky;            ///< less its sun; all zero unless draw_options.keep_sky
  sky_sun sun;               ///< taken out of the sky, and now the level's last light; all zero if none was
  bake_source source;        ///< its sky is filled in on opening; the rest only where a bake is written or read
  scene_lighting *lighting;  ///< null until draw_context_light, and with no probes
} draw_context;

/// Reads the call's first operand as the scene (with none, the demo), chooses its probes and makes the renderer.
/// Call draw_context_close afterwards, even on failure.
bool draw_context_open(cli_call *call, const draw_options *options, draw_context *opened, fault *why);

/// Captures the probes or opens their bake. Call lighting_focus before each picture.
bool draw_context_light(draw_context *opened, const draw_options *options, fault *why);

/// Captures the probes into one file for the three.js package. `size` takes its bytes.
bool draw_context_bake_for_web(draw_context *opened, const draw_options *options, const char *path, size_t *size,
                               fault *why);

void draw_context_close(draw_context *opened);

#endif
