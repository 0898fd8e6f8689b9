#include "lookup/world.h"

#include <math.h>

#include "host/random.h"

static const double nearest_hit = 1e-6;  // metres; a ray does not meet the surface that it leaves

vec vec_along(vec origin, vec direction, double t) {
  return (vec){origin.x + t * direction.x, origin.y + t * direction.y, origin.z + t * direction.z};
}

vec vec_minus(vec a, vec b) { return vec_along(a, b, -1); }
vec vec_cross(vec a, vec b) { return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
vec vec_unit(vec a) { return vec_along((vec){0}, a, 1 / sqrt(vec_dot(a, a))); }
vec vec_reflect(vec incoming, vec normal) { return vec_along(incoming, normal, -2 * vec_dot(incoming, normal)); }
void vec_to_floats(vec v, float floats[3]) { floats[0] = (float)v.x, floats[1] = (float)v.y, floats[2] = (float)v.z; }
vec vec_of(const float floats[3]) { return (vec){floats[0], floats[1], floats[2]}; }
double vec_dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
double vec_distance(vec a, vec b) { return sqrt(vec_dot(vec_minus(a, b), vec_minus(a, b))); }

vec random_point(uint64_t *seed, vec low, vec high) {
  const double x = host_random(seed, low.x, high.x), y = host_random(seed, low.y, high.y);
  return (vec){x, y, host_random(seed, low.z, high.z)};
}

vec random_direction(uint64_t *seed, vec normal) {
  const double z = host_random(seed, -1, 1), turn = host_random(seed, 0, 2 * M_PI), across = sqrt(1 - z * z);
  const vec direction = {across * cos(turn), across * sin(turn), z};
  return vec_dot(direction, normal) < 0 ? vec_reflect(direction, normal) : direction;
}

void world_add_box(world *w, vec low, vec high, vec colour) { w->solids[w->count++] = (solid){low, high, 0, colour}; }

void world_add_ball(world *w, vec centre, double radius, vec colour) {
  w->solids[w->count++] = (solid){.low = centre, .radius = radius, .colour = colour};
}

static double meet_ball(const solid *ball, vec origin, vec direction, vec *normal) {
  const vec offset = vec_minus(origin, ball->low);
  const double ahead = -vec_dot(offset, direction);
  const double square = ahead * ahead - vec_dot(offset, offset) + ball->radius * ball->radius;
  if (square < 0) return INFINITY;
  const double t = ahead - sqrt(square) > nearest_hit ? ahead - sqrt(square) : ahead + sqrt(square);
  *normal = vec_unit(vec_along(offset, direction, t));
  return t;
}

static double meet_box(const solid *box, vec origin, vec direction, vec *normal) {
  const vec to_low = vec_minus(box->low, origin), to_high = vec_minus(box->high, origin);
  const double lows[3] = {to_low.x / direction.x, to_low.y / direction.y, to_low.z / direction.z};
  const double highs[3] = {to_high.x / direction.x, to_high.y / direction.y, to_high.z / direction.z};
  double enter = -INFINITY, leave = INFINITY;
  int enter_axis = 0, leave_axis = 0;
  for (int axis = 0; axis < 3; axis++) {
    const bool rising = lows[axis] < highs[axis];
    const double near = rising ? lows[axis] : highs[axis], far = rising ? highs[axis] : lows[axis];
    if (near > enter) enter = near, enter_axis = axis;
    if (far < leave) leave = far, leave_axis = axis;
  }
  if (enter > leave) return INFINITY;
  const int axis = enter > nearest_hit ? enter_axis : leave_axis;
  *normal = (vec){axis == 0, axis == 1, axis == 2};
  return enter > nearest_hit ? enter : leave;
}

static vec painted(const world *w, vec colour, vec point, vec normal) {
  if (w->paint == PAINT_PLAIN) return colour;
  if (w->paint == PAINT_POSITION) return world_code(point);
  const double squares = floor(point.x + 0.13) + floor(point.y + 0.13) + floor(point.z + 0.13);
  const double shade = 0.8 + 0.2 * normal.x + 0.1 * normal.y - 0.08 * normal.z;
  return vec_along((vec){0}, colour, shade * (fmod(squares, 2) == 0 ? 1 : 0.7));
}

sighting world_cast(const world *w, vec origin, vec direction) {
  sighting found = {.distance = INFINITY, .colour = w->sky};
  for (const solid *s = w->solids; s < w->solids + w->count; s++) {
    vec normal = {0};
    const double t = (s->radius > 0 ? meet_ball : meet_box)(s, origin, direction, &normal);
    if (t > nearest_hit && t < found.distance) found = (sighting){t, normal, s->colour};
  }
  if (isinf(found.distance)) return found;
  if (vec_dot(found.normal, direction) > 0) found.normal = vec_minus((vec){0}, found.normal);
  found.colour = painted(w, found.colour, vec_along(origin, direction, found.distance), found.normal);
  return found;
}

bool world_sees(const world *w, vec eye, vec point) {
  return world_cast(w, eye, vec_unit(vec_minus(point, eye))).distance > vec_distance(eye, point) - 1e-3;
}

vec world_code(vec point) { return vec_along((vec){0.5, 0.5, 0.5}, point, 1 / 16.0); }
vec world_decode(vec colour) { return vec_along((vec){-8, -8, -8}, colour, 16); }

const vec hall_low = {-7, 0, -5}, hall_high = {7, 4.5, 5};
const vec hall_captures[4] = {{-2.2, 1.4, -0.6}, {2.2, 1.4, 0.6}, {-5, 1.4, 3.6}, {5.4, 1.4, -3.6}};

world world_hall(paint finish) {
  world w = {.paint = finish};
  world_add_box(&w, hall_low, hall_high, (vec){0.8, 0.76, 0.68});
  for (int x = -4; x <= 4; x += 4) {
    for (int z = -2; z <= 2; z += 4) {
      const vec colour = z < 0 ? (vec){0.75, 0.12, 0.08} : (vec){0.08, 0.25, 0.7};
      world_add_box(&w, (vec){x - 0.3, -1, z - 0.3}, (vec){x + 0.3, 5, z + 0.3}, colour);
    }
  }
  world_add_box(&w, (vec){-6.8, -1, -1.5}, (vec){-6, 2.2, 1.5}, (vec){0.1, 0.5, 0.15});
  world_add_box(&w, (vec){1.4, -1, -4.2}, (vec){3.2, 0.9, -3.4}, (vec){0.4, 0.1, 0.5});
  world_add_box(&w, (vec){-2.6, -1, 3}, (vec){-1.4, 1.2, 4}, (vec){0.1, 0.5, 0.5});
  world_add_ball(&w, (vec){2, 0.45, -1}, 0.45, (vec){0.95, 0.6, 0.1});
  return w;
}
