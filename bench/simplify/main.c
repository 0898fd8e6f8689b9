// What the proxy costs to build and to keep, and how far it lies from its scene, beside meshoptimizer's simplifier.
//   simplify [--tenfold] [SCENE...]    the demo by default; --tenfold also times ten times the triangles
//   simplify SCENE FILE.ppm X Y Z      panoramas from a point: the scene's own colours above the proxy's
#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "demo/demo.h"
#include "gltf/load.h"
#include "host/random.h"
#include "proxy/colours.h"
#include "proxy/meshes.h"
#include "proxy/stored_mesh.h"
#include "soup.h"
#include "subdivide.h"

enum { RAYS = 200000 };
static const float BLEMISH = 0.15f, DARK = 0.02f;

typedef struct subject {
  scene level;
  scene_colours colours;
  proxy_meshes proxy;
  soup source, simplified;
  double seconds;
} subject;

static void require(bool ok, const fault *why) {
  if (ok) return;
  fprintf(stderr, "%s\n", why->text);
  exit(1);
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void load(const char *path, scene *level) {
  fault why;
  require(path ? scene_load(path, NULL, level, &why) : demo_showpiece(level, &why), &why);
}

static double build(const scene *level, proxy_meshes *proxy) {
  fault why;
  const double start = cpu_seconds();
  require(proxy_meshes_build(level, &(proxy_options){0}, false, proxy, &why), &why);
  return cpu_seconds() - start;
}

static void list_source(subject *s) {
  for (uint32_t i = 0; i < s->level.instance_count; i++) {
    const scene_instance *instance = &s->level.instances[i];
    const scene_mesh *mesh = &s->level.meshes[instance->mesh];
    if (instance->dynamic || !instance->layers || !colours_stop_rays(&s->level.materials[instance->material])) continue;
    if (!colours_describe(&s->colours, instance, &(spc_source_material){0})) abort();
    for (uint32_t j = 0; j < mesh->index_count / 3; j++) {
      float corners[3][3];
      for (int k = 0; k < 3; k++)
        memcpy(corners[k], mesh->vertices[mesh->indices[3 * j + k]].position, sizeof *corners);
      soup_add(&s->source, &instance->transform, corners, (soup_triangle){i, j});
    }
  }
}

static void list_proxy(subject *s) {
  for (uint32_t i = 0; i < s->proxy.mesh_count; i++) {
    const spc_part_mesh *mesh = &s->proxy.meshes[i];
    for (const spc_part_instance *at = mesh->instances; at < mesh->instances + mesh->instance_count; at++) {
      affine transform;
      for (int k = 0; k < 12; k++) {
        transform.m[k / 4][k % 4] = k % 4 < 3 ? at->transform.axes[k % 4][k / 4] : at->transform.position[k / 4];
      }
      for (uint32_t j = 0; j < stored_header(mesh->data)->triangle_count; j++) {
        float corners[3][3];
        stored_corners(mesh->data, j, corners);
        soup_add(&s->simplified, &transform, corners, (soup_triangle){i, j});
      }
    }
  }
}

static void open_subject(const char *path, RTCDevice device, subject *s) {
  *s = (subject){0};
  load(path, &s->level);
  s->seconds = build(&s->level, &s->proxy);
  if (!colours_create(&s->level, &s->colours)) abort();
  list_source(s);
  list_proxy(s);
  soup_finish(&s->source, device);
  soup_finish(&s->simplified, device);
}

static void close_subject(subject *s) {
  soup_free(&s->source);
  soup_free(&s->simplified);
  colours_free(&s->colours);
  proxy_meshes_free(&s->proxy);
  scene_free(&s->level);
}

// Reflectance plus emission. Returns the hit's distance, or 0 for a miss.
static float look(const subject *s, bool proxy, float3 from, float3 direction, float rgb[3]) {
  soup_triangle hit;
  float at[2], distance = 0;
  spc_appearance seen = {0};
  if (soup_cast(proxy ? &s->simplified : &s->source, from, direction, &hit, at, &distance)) {
    seen = proxy ? stored_appearance(s->proxy.meshes[hit.owner].data, hit.index, at)
                 : colours_sample(&s->colours, &s->level.instances[hit.owner], hit.index, at, 0);
  }
  for (int k = 0; k < 3; k++) rgb[k] = seen.colour[k] + seen.emission[k];
  return distance;
}

static float3 direction_at(double turn, double height) {
  const double across = sqrt(1 - height * height);
  return (float3){(float)(across * cos(2 * M_PI * turn)), (float)height, (float)(across * sin(2 * M_PI * turn))};
}

// Rays start between two of the scene's triangles, which is mostly within its rooms.
static void print_colour_error(const subject *s) {
  uint64_t seed = 1;
  double sum = 0, hits = 0, blemishes = 0;
  for (int i = 0; i < RAYS; i++) {
    float truth[3], seen[3], apart = 0, level = 0;
    const float3 a = s->source.corners[(uint32_t)host_random(&seed, 0, s->source.count)][0];
    const float3 b = s->source.corners[(uint32_t)host_random(&seed, 0, s->source.count)][0];
    const float3 from = step3(a, subtract3(b, a), (float)host_random(&seed, 0.25, 0.75));
    const double turn = host_random(&seed, 0, 1);
    const float3 direction = direction_at(turn, host_random(&seed, -1, 1));
    if (look(s, false, from, direction, truth) + look(s, true, from, direction, seen) == 0) continue;
    for (int k = 0; k < 3; k++) apart += fabsf(seen[k] - truth[k]), level += truth[k] + DARK;
    sum += lesser(apart / level, 1);
    blemishes += apart > BLEMISH * level;
    hits++;
  }
  if (hits == 0) return;
  printf("  colour at random rays' hits: %.2f%% wrong on average, %.2f%% of them over 15%%\n", 100 * sum / hits,
         100 * blemishes / hits);
}

static void print_distances(const char *name, const subject *s, const soup *simplified, double seconds) {
  const double millimetres = 1000 / scene_metre(&s->level);
  printf("  %-14s %7u triangles, %5.2f s; the scene is within %.1f mm of it, and it within %.1f mm of the scene\n",
         name, simplified->count, seconds, millimetres * soup_farthest(&s->source, simplified),
         millimetres * soup_farthest(simplified, &s->source));
}

// It is given the same error, joined corners and locked borders. It makes no colours and no tree.
static void compare_with_meshoptimizer(const subject *s, RTCDevice device) {
  const size_t count = (size_t)3 * s->source.count;
  uint32_t *indices = malloc(count * sizeof *indices);
  float(*positions)[3] = malloc(count * sizeof *positions);
  if (!indices || !positions) abort();
  const double start = cpu_seconds();
  const size_t vertices = meshopt_generateVertexRemap(indices, NULL, count, s->source.corners, count, sizeof(float3));
  meshopt_remapVertexBuffer(positions, s->source.corners, count, sizeof(float3), indices);
  const float error = spc_default_simplify_desc().error * (float)scene_metre(&s->level) /
                      meshopt_simplifyScale(*positions, vertices, sizeof *positions);
  const size_t kept = meshopt_simplify(indices, indices, count, *positions, vertices, sizeof *positions, 0, error,
                                       meshopt_SimplifyLockBorder, NULL);
  const double seconds = cpu_seconds() - start;
  const affine identity = affine_identity();
  soup simplified = {0};
  for (size_t i = 0; i < kept; i += 3) {
    float corners[3][3];
    for (size_t k = 0; k < 3; k++) memcpy(corners[k], positions[indices[i + k]], sizeof *corners);
    soup_add(&simplified, &identity, corners, (soup_triangle){0});
  }
  soup_finish(&simplified, device);
  print_distances("meshoptimizer", s, &simplified, seconds);
  soup_free(&simplified);
  free(indices);
  free(positions);
}

static void print_size(const proxy_meshes *proxy) {
  double bytes = 0, map_bytes = 0, triangles = 0;
  for (const spc_part_mesh *mesh = proxy->meshes; mesh < proxy->meshes + proxy->mesh_count; mesh++) {
    bytes += (double)mesh->size;
    map_bytes += (double)sizeof(uint32_t) * stored_header(mesh->data)->map_words;
    triangles += stored_header(mesh->data)->triangle_count;
  }
  printf("%.0f triangles in %u meshes and %u instances, %.2f MiB of which maps are %.2f\n", triangles,
         proxy->mesh_count, proxy->instance_count, bytes / (1 << 20), map_bytes / (1 << 20));
}

static void time_tenfold(const char *path, double ripple, double plain_seconds) {
  scene level;
  proxy_meshes proxy;
  load(path, &level);
  subdivide_tenfold(&level, ripple);
  const double seconds = build(&level, &proxy);
  printf("  ten times the triangles%s: %.2f s, %.1f times as long; ", ripple > 0 ? ", rippled" : "", seconds,
         seconds / plain_seconds);
  print_size(&proxy);
  proxy_meshes_free(&proxy);
  scene_free(&level);
}

static void measure(const char *path, RTCDevice device, bool tenfold) {
  subject s;
  open_subject(path, device, &s);
  printf("%s: %u triangles become ", path ? path : "the demo", s.source.count);
  print_size(&s.proxy);
  print_distances("Specula", &s, &s.simplified, s.seconds);
  compare_with_meshoptimizer(&s, device);
  print_colour_error(&s);
  const double seconds = s.seconds;
  close_subject(&s);
  for (int rippled = 0; tenfold && rippled < 2; rippled++)
    time_tenfold(path, rippled * SUBDIVIDE_RIPPLE_METRES, seconds);
}

static bool write_panoramas(char **arguments, RTCDevice device) {
  enum { WIDTH = 1600, HEIGHT = 600 };
  FILE *file = fopen(arguments[1], "wb");
  if (!file) return false;
  subject s;
  open_subject(arguments[0], device, &s);
  const float3 eye = {strtof(arguments[2], NULL), strtof(arguments[3], NULL), strtof(arguments[4], NULL)};
  fprintf(file, "P6 %d %d 255\n", WIDTH, 2 * HEIGHT);
  for (int y = 0; y < 2 * HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      float rgb[3];
      look(&s, y >= HEIGHT, eye, direction_at((double)x / WIDTH, sin(2.4 * (0.5 - (double)(y % HEIGHT) / HEIGHT))),
           rgb);
      for (int k = 0; k < 3; k++) fputc((int)(255 * sqrtf(lesser(rgb[k], 1))), file);
    }
  }
  close_subject(&s);
  return fclose(file) == 0;
}

int main(int argc, char **argv) {
  RTCDevice device = rtcNewDevice(NULL);
  if (argc == 6 && strstr(argv[2], ".ppm")) return !write_panoramas(argv + 1, device);
  const bool tenfold = argc > 1 && !strcmp(argv[1], "--tenfold");
  puts("Times are CPU seconds, over all threads.");
  if (argc == 1 + tenfold) measure(NULL, device, true);
  for (int i = 1 + tenfold; i < argc; i++) measure(argv[i], device, tenfold);
  rtcReleaseDevice(device);
  return 0;
}
