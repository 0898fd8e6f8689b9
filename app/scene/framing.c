// A camera for a scene that has none. It tries standing at many spots; if enough are walled in, or one is
// half walled in and well furnished, the scene is an interior, and the deepest and most varied view from them wins.
#include <math.h>
#include <string.h>

#include "scene/extent.h"
#include "scene/sight.h"

enum { SPOTS = 384, FEWEST_INDOOR_SPOTS = 8, FURNISHED_MATERIALS = 7, HEADINGS = 16, VIEW_COLUMNS = 12, VIEW_ROWS = 7 };

static const double INTERIOR_FOV = 60 * M_PI / 180, OBJECT_FOV = 35 * M_PI / 180;
static const double EYE_HEIGHT = 1.5, TALL_CEILING = 4.5, DOWNWARD_GLANCE = 0.15;

typedef struct search {
  sight sight;
  double metre;
  double aspect;
} search;

static scene_camera frame_object(const aabb *box, double aspect) {
  double centre[3], right[3], distance = 0;
  aabb_centre(box, centre);
  scene_camera camera = scene_look_at((double[]){0.35, 0.3, 1}, (double[]){0, 0, 0}, OBJECT_FOV);
  dvec_cross(camera.forward, camera.up, right);
  for (int corner = 0; corner < 8 && !aabb_is_empty(box); corner++) {
    double offset[3];
    aabb_corner(box, corner, offset);
    for (int i = 0; i < 3; i++) offset[i] -= centre[i];
    double reach = fmax(fabs(dvec_dot(offset, camera.up)), fabs(dvec_dot(offset, right)) / aspect);
    distance = fmax(distance, 1.08 * reach / tan(OBJECT_FOV / 2) - dvec_dot(offset, camera.forward));
  }
  for (int i = 0; i < 3; i++) camera.position[i] = centre[i] - distance * camera.forward[i];
  return camera;
}

// Moves a point to eye height over the floor beneath it. Returns the headroom in metres, or 0 if there is no floor.
static double stand(const search *s, double eye[3]) {
  sighting floor = sight_cast(&s->sight, eye, (double[]){0, -1, 0});
  if (fabs(floor.normal[1]) < 0.9) return 0;
  double headroom = floor.distance + sight_cast(&s->sight, eye, (double[]){0, 1, 0}).distance;
  eye[1] += fmin(EYE_HEIGHT * s->metre, 0.55 * headroom) - floor.distance;
  return headroom / s->metre;
}

static void heading_direction(int heading, double direction[3]) {
  double angle = 2 * M_PI * (heading + 0.5) / HEADINGS;
  memcpy(direction, (double[]){sin(angle), 0, cos(angle)}, 3 * sizeof *direction);
}

// In how many headings there is a wall; none in a cramped spot.
// The inside of a double-sided solid looks like a room too, so it must be taller than a door to count.
static int count_walls(const search *s, const double eye[3], double headroom) {
  int walls = 0;
  double reach = 0;
  for (int heading = 0; heading < HEADINGS; heading++) {
    double direction[3];
    heading_direction(heading, direction);
    sighting seen = sight_cast(&s->sight, eye, direction);
    if (isinf(seen.distance)) continue;
    if (seen.from_behind && !(s->sight.level->materials[seen.material].double_sided && headroom > 2.1)) continue;
    walls++;
    reach += seen.distance / s->metre;
  }
  return reach > walls * 0.4 * fmin(headroom, 2.5) ? walls : 0;
}

typedef struct outlook {
  scene_camera camera;
  double score;
  int materials;  ///< in sight
} outlook;

// Depth earns points, up to a large room's; things in the viewer's face lose them; variety multiplies them.
static outlook look(const search *s, const scene_camera *camera) {
  uint64_t materials = 0;
  double right[3], depth = 0, changes = 0;
  dvec_cross(camera->forward, camera->up, right);
  sighting last = {0};
  for (int at = 0; at < VIEW_COLUMNS * VIEW_ROWS; at++) {
    int column = at % VIEW_COLUMNS, row = at / VIEW_COLUMNS;
    double x = ((2 * column + 1.0) / VIEW_COLUMNS - 1) * s->aspect, y = (2 * row + 1.0) / VIEW_ROWS - 1, ray[3];
    for (int i = 0; i < 3; i++) ray[i] = camera->forward[i] + tan(camera->fov / 2) * (x * right[i] + y * camera->up[i]);
    dvec_normalize(ray);
    sighting seen = sight_cast(&s->sight, camera->position, ray);
    if (isinf(seen.distance)) continue;
    double metres = seen.distance / s->metre;
    depth += metres < 1 ? -2 : sqrt(fmin(metres, 12));
    changes += column && (seen.material != last.material || dvec_dot(seen.normal, last.normal) < 0.9);
    materials |= 1ull << seen.material % 64;
    last = seen;
  }
  int count = __builtin_popcountll(materials);
  return (outlook){*camera, depth * (changes + 4 * count), count};
}

static void try_views(const search *s, const double eye[3], outlook *best) {
  for (int heading = 0; heading < HEADINGS; heading++) {
    double direction[3];
    heading_direction(heading, direction);
    direction[1] = -DOWNWARD_GLANCE;
    scene_camera camera = scene_look_at((double[]){0, 0, 0}, direction, INTERIOR_FOV);
    memcpy(camera.position, eye, sizeof camera.position);
    outlook view = look(s, &camera);
    if (view.score > best->score) *best = view;
  }
}

// Spots alternate between the two boxes, and fill each evenly: multiples of irrational numbers, modulo 1.
static void choose_spot(const aabb boxes[2], int spot, double point[3]) {
  static const double steps[3] = {0.8191725134, 0.6710436067, 0.5497004779};
  const aabb *box = &boxes[spot % 2];
  for (int i = 0; i < 3; i++) point[i] = box->low[i] + (box->high[i] - box->low[i]) * fmod(0.5 + spot * steps[i], 1);
}

// Many models are in no particular unit. The viewer grows until most ceilings are of an ordinary height.
static void fit_viewer(search *s, const aabb boxes[2]) {
  for (int tall = 1, low = 0; tall > low;) {
    tall = low = 0;
    for (int spot = 0; spot < SPOTS; spot++) {
      double eye[3];
      choose_spot(boxes, spot, eye);
      double headroom = stand(s, eye);
      if (headroom > 0 && isfinite(headroom)) ++*(headroom > TALL_CEILING ? &tall : &low);
    }
    if (tall > low) s->metre *= 1.4;
  }
}

static bool frame_interior(search *s, const aabb boxes[2], scene_camera *camera) {
  fit_viewer(s, boxes);
  outlook best = {.score = -INFINITY};
  int indoor_spots = 0;
  for (int spot = 0; spot < SPOTS; spot++) {
    double eye[3];
    choose_spot(boxes, spot, eye);
    double headroom = stand(s, eye);
    int walls = headroom > 0 ? count_walls(s, eye, headroom) : 0;
    indoor_spots += walls >= HEADINGS - 1;
    // On a table or a bed there is less headroom, and no one stands there.
    if (walls > HEADINGS / 2 && (headroom > 2.1 || isinf(best.score))) try_views(s, eye, &best);
  }
  *camera = best.camera;
  return indoor_spots >= FEWEST_INDOOR_SPOTS || best.materials >= FURNISHED_MATERIALS;
}

scene_camera scene_default_camera(const scene *level, double aspect) {
  if (level->camera_count) return level->cameras[0];
  aabb boxes[2] = {extent_above_ground(level), extent_of_detail(level)};
  double centre[3];
  aabb_centre(&boxes[1], centre);
  search s = {.metre = scene_metre(level), .aspect = aspect};
  scene_camera camera;
  bool interior = level->instance_count && sight_open(level, centre, &s.sight) && frame_interior(&s, boxes, &camera);
  sight_close(&s.sight);
  return interior ? camera : frame_object(&boxes[0], aspect);
}
