// The fly camera.
#ifndef APP_VIEWER_FLIGHT_H
#define APP_VIEWER_FLIGHT_H

#include "viewer/session.h"

/// Turns by radians, rightwards and upwards, and levels the horizon.
void flight_turn(scene_camera *camera, double yaw, double pitch);

/// Takes note of a GLFW key event.
/// Returns whether the key flies. On some layouts its letter is a command too, which then needs Ctrl.
bool flight_key(session *s, int key, int action, int mods);

/// Moves by the keys that are held, or were tapped within the last frame. Returns whether any is.
bool flight_advance(session *s, double seconds);

/// The probe whose capture position is drawn nearest the cursor, if one is close; else EDITOR_NONE.
uint32_t flight_pick(const session *s);

#endif
