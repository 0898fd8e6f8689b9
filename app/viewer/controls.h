// Keys and the mouse.
#ifndef APP_VIEWER_CONTROLS_H
#define APP_VIEWER_CONTROLS_H

#include "viewer/session.h"

/// A line for each control: its keys, a tab, and what it does.
extern const char CONTROLS_HELP[];

/// From now on GLFW's events act on the session.
void controls_attach(session *s);

#endif
