// The options that choose a camera and say how it is drawn.
#ifndef APP_CLI_FRAMING_H
#define APP_CLI_FRAMING_H

#include "cli/options.h"
#include "render/render.h"

typedef struct framing_options {
  const char *camera;
  double eye[3], target[3];  ///< NaN unless given
  double fov;                ///< degrees; 0 unless given
  uint32_t size[2];          ///< 0 unless given
  double exposure;           ///< EV; NaN is automatic
  render_view view;
} framing_options;

extern const option_spec FRAMING_OPTIONS[];  ///< fills a framing_options: camera, size, samples, --show, exposure
extern const option_spec LOOKUP_OPTIONS[];   ///< fills a render_view: path, SSR, parallax, blend limit, steps

framing_options framing_default_options(void);

/// Refuses options that contradict each other, before any work.
bool framing_check(cli_call *call, const framing_options *options, fault *why);

/// The view that the options ask for in this scene.
bool framing_view(const framing_options *options, const scene *level, render_view *view, fault *why);

#endif
