// The viewer's state, which its frame loop and its controls share.
#ifndef APP_VIEWER_SESSION_H
#define APP_VIEWER_SESSION_H

#include "viewer/display.h"
#include "viewer/editor.h"
#include "viewer/window.h"

/// A step that loses work must be asked for twice running.
typedef enum pending_step { PENDING_NONE, PENDING_QUIT, PENDING_OVERWRITE } pending_step;

typedef struct session {
  const viewer_desc *desc;
  window window;
  display display;
  editor editor;
  render_view view;
  double metre;           ///< in the level's units
  double speed;           ///< metres a second
  double cursor[2];       ///< where it last was
  double dragged;         ///< pixels, since the button went down
  double compensation;    ///< EV
  double metered;         ///< EV, easing towards the light meter's
  double animation_time;  ///< seconds
  fault message;          ///< the last thing said
  double message_time;
  uint32_t held_keys, tapped_keys;  ///< a bit for each key that flies
  pending_step pending;
  bool hide_gizmos, paused, show_keys;
  bool redraw, turned, adapting, remeter, wants_screenshot;
} session;

/// Shows a line in the window, and prints it on standard error.
void session_say(session *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
