#include "bake/source.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "image/harmonics.h"

_Static_assert(HARMONIC_COUNT == BAKE_SKY_HARMONICS, "the record holds every harmonic");

// Skies differ if a harmonic does, by this share of their mean. Saving an EXR sky as Radiance HDR changes it by less.
static const double SKY_TOLERANCE = 0.01;
// Positions and directions are rounded to this before they are hashed, which hides most rounding noise.
static const double HASH_STEP = 1.0 / 8192;

void bake_source_set_sky(bake_source *source, const render_sky *sky) {
  harmonics light = {0};
  if (sky->kind == RENDER_SKY_CUBE) light = harmonics_project(&sky->cube, 0);
  for (int c = 0; c < 3; c++) {
    if (sky->kind == RENDER_SKY_COLOUR) light.rgb[0][c] = sky->colour[c] * sqrt(4 * M_PI);
    for (int i = 0; i < HARMONIC_COUNT; i++) {
      source->sky[i][c] = (float)fmax(-FLT_MAX / 2, fmin(light.rgb[i][c], FLT_MAX / 2));  // finite when printed short
    }
  }
  source->default_sky = sky->kind == RENDER_SKY_DEFAULT;
}

// The hashes of things are added together, so that their order does not matter. Bakes store the sums, so a change
// to anything below makes every earlier bake seem stale.

// The finaliser of SplitMix64.
static uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

static uint64_t hash_number(uint64_t hash, double value) {
  const double steps = rint(value / HASH_STEP) + 0.0;  // the sum turns -0 into 0
  uint64_t bits;
  memcpy(&bits, &steps, sizeof bits);
  return mix(hash + bits + 1);
}

static uint64_t hash_light(const scene_light *light) {
  uint64_t hash = hash_number(0, light->type);
  for (int k = 0; k < 3; k++) {
    hash = hash_number(hash, log1p((double)light->intensity[k]));
    if (light->type != SCENE_LIGHT_DIRECTIONAL) hash = hash_number(hash, light->position[k]);
    if (light->type != SCENE_LIGHT_POINT) hash = hash_number(hash, light->direction[k]);
  }
  if (light->type != SCENE_LIGHT_DIRECTIONAL) hash = hash_number(hash, light->range);
  if (light->type == SCENE_LIGHT_SPOT) hash = hash_number(hash_number(hash, light->inner_angle), light->outer_angle);
  return hash;
}

static uint64_t hash_vertex(const scene_vertex *vertex, const affine *transform) {
  double point[3] = {vertex->position[0], vertex->position[1], vertex->position[2]};
  affine_point(transform, point, point);
  return hash_number(hash_number(hash_number(0, point[0]), point[1]), point[2]);
}

// Triangle by triangle, since a change of material may split a mesh or reorder its vertices.
static uint64_t hash_instance(const scene_mesh *mesh, const affine *transform) {
  uint64_t sum = 0;
  for (uint32_t first = 0; first < mesh->index_count; first += 3) {
    uint64_t corners = 0;
    for (uint32_t i = first; i < first + 3; i++) corners += hash_vertex(&mesh->vertices[mesh->indices[i]], transform);
    sum += mix(corners);
  }
  return sum;
}

void bake_source_set_scene(bake_source *source, const scene *level) {
  source->lights = source->geometry = 0;
  for (uint32_t i = 0; i < level->light_count; i++) source->lights += hash_light(&level->lights[i]);
  for (uint32_t i = 0; i < level->instance_count; i++) {
    const scene_instance *instance = &level->instances[i];
    if (!instance->dynamic) source->geometry += hash_instance(&level->meshes[instance->mesh], &instance->transform);
  }
}

static bool same_sky(const bake_source *a, const bake_source *b) {
  double mean = 0, difference = 0;
  for (int c = 0; c < 3; c++) {
    mean += ((double)a->sky[0][c] + b->sky[0][c]) / 6;
    for (int i = 0; i < HARMONIC_COUNT; i++) difference = fmax(difference, fabs((double)a->sky[i][c] - b->sky[i][c]));
  }
  return a->default_sky == b->default_sky && difference <= SKY_TOLERANCE * mean;
}

void bake_source_warn_if_changed(const char *folder, const bake_record *record, const bake_source *now, bool relit) {
  if (!record->present) return;
  const char *changes[3] = {"", "", ""};
  int count = 0;
  if (!relit && !same_sky(&record->source, now)) changes[count++] = "another sky";
  if (!relit && record->source.lights != now->lights) changes[count++] = "other lights";
  const bool same_geometry = record->source.geometry == now->geometry;
  if (!same_geometry) changes[count++] = "other static geometry";
  if (!count) return;
  const char *const separators[][2] = {{"", ""}, {" and ", ""}, {", ", " and "}};
  fault_warn("%s: it was baked with %s%s%s%s%s, so its light is out of date; bake again%s", folder, changes[0],
             separators[count - 1][0], changes[1], separators[count - 1][1], changes[2],
             same_geometry ? ", or use --relight" : "");
}
