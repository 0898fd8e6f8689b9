// Glowing boxes and balls whose reflections are known in closed form.
#ifndef TESTS_LOOKUP_WORLD_H
#define TESTS_LOOKUP_WORLD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct vec {
  double x, y, z;
} vec;

vec vec_along(vec origin, vec direction, double t);
vec vec_minus(vec a, vec b);
vec vec_cross(vec a, vec b);
vec vec_unit(vec a);
vec vec_reflect(vec incoming, vec normal);
void vec_to_floats(vec v, float floats[3]);
vec vec_of(const float floats[3]);
double vec_dot(vec a, vec b);
double vec_distance(vec a, vec b);

/// Seeded: a point in a box, and a direction on the side of `normal`.
vec random_point(uint64_t *seed, vec low, vec high);
vec random_direction(uint64_t *seed, vec normal);

typedef struct solid {
  vec low, high;  ///< a box's corners; a ball's centre is `low`
  double radius;  ///< 0 for a box
  vec colour;
} solid;

typedef enum paint {
  PAINT_PLAIN,     ///< each solid's colour
  PAINT_POSITION,  ///< world_code of the point
  PAINT_CHECKED,   ///< each solid's colour, in squares
} paint;

/// A solid is seen from inside as well, so one box makes a sealed room.
typedef struct world {
  solid solids[32];
  uint32_t count;
  vec sky;
  paint paint;
} world;

typedef struct sighting {
  double distance;  ///< infinite for the sky
  vec normal;       ///< facing the ray
  vec colour;
} sighting;

void world_add_box(world *w, vec low, vec high, vec colour);
void world_add_ball(world *w, vec centre, double radius, vec colour);

/// What a ray of unit direction meets first.
sighting world_cast(const world *w, vec origin, vec direction);
bool world_sees(const world *w, vec eye, vec point);

/// The colour that names a point within 8 m of the origin, and the point that a colour names.
vec world_code(vec point);
vec world_decode(vec colour);

/// A hall of 14 x 4.5 x 10 m with six pillars, three cupboards and a ball, and where its probes stand.
world world_hall(paint finish);
extern const vec hall_low, hall_high, hall_captures[4];

#endif
