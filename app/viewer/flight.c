#include "viewer/flight.h"

#include <math.h>

static const double STEEPEST_PITCH = 1.55, SPRINT = 4;
static const double PICK_RADIUS = 0.08;  // of the window's height

enum { PAIR_AHEAD, PAIR_ASIDE, PAIR_RISE, PAIR_SPRINT };
static const int KEYS[] = {GLFW_KEY_W, GLFW_KEY_S, GLFW_KEY_D,          GLFW_KEY_A,
                           GLFW_KEY_E, GLFW_KEY_Q, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT};

void flight_turn(scene_camera *camera, double yaw, double pitch) {
  yaw += atan2(camera->forward[0], -camera->forward[2]);
  pitch += atan2(camera->forward[1], hypot(camera->forward[0], camera->forward[2]));
  pitch = fmin(fmax(pitch, -STEEPEST_PITCH), STEEPEST_PITCH);
  double direction[3] = {cos(pitch) * sin(yaw), sin(pitch), -cos(pitch) * cos(yaw)};
  scene_camera turned = scene_look_at((double[]){0, 0, 0}, direction, camera->fov);
  for (int i = 0; i < 3; i++) {
    camera->forward[i] = turned.forward[i];
    camera->up[i] = turned.up[i];
  }
}

bool flight_key(session *s, int key, int action, int mods) {
  for (uint32_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
    if (key != KEYS[i]) continue;
    if (action == GLFW_RELEASE) s->held_keys &= ~(1u << i);
    if (mods & GLFW_MOD_CONTROL) return false;  // Ctrl+S saves
    if (action != GLFW_PRESS) return true;
    s->held_keys |= 1u << i;
    s->tapped_keys |= 1u << i;
    return true;
  }
  return false;
}

static int balance(uint32_t keys, int pair) { return (int)(keys >> 2 * pair & 1) - (int)(keys >> (2 * pair + 1) & 1); }

bool flight_advance(session *s, double seconds) {
  uint32_t keys = s->held_keys | s->tapped_keys;
  s->tapped_keys = 0;
  int ahead = balance(keys, PAIR_AHEAD), aside = balance(keys, PAIR_ASIDE), rise = balance(keys, PAIR_RISE);
  bool sprint = keys >> 2 * PAIR_SPRINT;
  scene_camera *camera = &s->view.camera;
  double right[3], step = s->speed * s->metre * seconds * (sprint ? SPRINT : 1);
  dvec_cross(camera->forward, camera->up, right);
  for (int i = 0; i < 3; i++) camera->position[i] += step * (ahead * camera->forward[i] + aside * right[i]);
  camera->position[1] += step * rise;
  bool moved = ahead || aside || rise;
  if (moved && camera->fov > 0) camera->near = 0;  // a cutaway suits only the place that it was set for
  return moved;
}

uint32_t flight_pick(const session *s) {
  const scene_camera *camera = &s->view.camera;
  int width, height;
  glfwGetWindowSize(s->window.handle, &width, &height);
  double right[3], nearest = PICK_RADIUS * height;
  dvec_cross(camera->forward, camera->up, right);
  uint32_t picked = EDITOR_NONE;
  for (uint32_t i = 0; i < s->editor.list.count; i++) {
    const spc_probe_desc *probe = &s->editor.list.entries[i].desc;
    double offset[3];
    for (int k = 0; k < 3; k++) offset[k] = probe->position[k] + probe->capture_offset[k] - camera->position[k];
    double depth = dvec_dot(offset, camera->forward);
    if (depth <= 0) continue;
    double pixels = height / 2.0 / (camera->fov > 0 ? depth * tan(camera->fov / 2) : camera->half_height);
    double distance = hypot(width / 2.0 + pixels * dvec_dot(offset, right) - s->cursor[0],
                            height / 2.0 - pixels * dvec_dot(offset, camera->up) - s->cursor[1]);
    if (distance >= nearest) continue;
    nearest = distance;
    picked = i;
  }
  return picked;
}
