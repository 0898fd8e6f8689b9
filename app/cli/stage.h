// What the verbs that draw a scene share: their options, and the scene, device, renderer and probes that those name.
#ifndef APP_CLI_STAGE_H
#define APP_CLI_STAGE_H

#include "bake/rig.h"
#include "cli/options.h"

typedef struct stage_options {
  const char *device;
  scene_options scene;  ///< its `output` may be none of the sky's or the probes' files either
  const char *sky;
  const char *probes;
  uint32_t max_probes;
  rig_options capture;
  gpu_options window;  ///< what a verb with a window asks of the device
} stage_options;

extern const option_spec STAGE_OPTIONS[];  ///< fills a stage_options; --device and --scale are among them

stage_options stage_default_options(void);

/// It must stay at one address while open.
typedef struct stage {
  scene level;
  probe_list probes;  ///< placed, read from a file, or a bake's index; empty with `--probes none`
  gpu *device;        ///< points to `storage`
  gpu storage;
  renderer *renderer;
  probe_rig *rig;  ///< null until stage_light, and with no probes
} stage;

/// Reads the call's first operand as the scene (with none, the demo), chooses its probes and makes the renderer.
/// Call stage_close afterwards, even on failure.
bool stage_open(cli_call *call, const stage_options *options, stage *opened, fault *why);

/// Captures the probes or opens their bake. Call rig_focus before each picture.
bool stage_light(stage *opened, const stage_options *options, fault *why);

void stage_close(stage *opened);

#endif
