// Time and accuracy of one reflection a pixel in a pillared hall with four overlapping probes,
// where every surface is a mirror.
//   lookup                       the table; 1920x1080 on a GPU and 640x360 on a CPU
//   lookup FILE.ppm [ROUGHNESS]  box projection, tracing and the truth, side by side
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "filter/texels.h"
#include "shot.h"

static const vec eye = {6.2, 1.6, 0.4}, target = {-3, 0, -0.6};
static const double tolerance = 0.15;  // metres

static const method box = {.name = "box projection", .parallax = SPC_PARALLAX_SHAPE};
static const method traced = {.name = "traced", .parallax = SPC_PARALLAX_DISTANCE, .visibility = true};

static host capture_hall(gpu *g, const world *hall, uint32_t face_size) {
  host s = stage_open(g, face_size, 4, 4);
  for (int i = 0; i < 4; i++) stage_add(&s, stage_box(hall_low, hall_high, hall_captures[i]));
  stage_capture(&s, hall);
  return s;
}

static bool on_cpu(const gpu *g) { return g->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }

static double measure(shot *s, host *probes, method how) {
  const double microseconds = shot_shade(s, probes, &how, on_cpu(s->gpu) ? 3 : 31);
  const size_t count = (size_t)s->width * s->height;
  double right = 0, steps = 0;
  for (size_t i = 0; i < count; i++) {
    right += vec_distance(world_decode(shot_colour(s, i)), world_decode(s->truth[i])) < tolerance;
    steps += half_to_double(s->pixels[i][3]);
  }
  printf("  %-36s %9.3f ms", how.name, microseconds / 1000);
  if (how.roughness == 0) printf("  %5.1f%% within 15 cm", 100 * right / (double)count);
  if (steps > 0) printf("  %4.1f steps", steps / (double)count);
  printf("\n");
  return microseconds;
}

static method varied(method how, const char *name, float roughness, uint32_t max_steps, uint32_t pools) {
  how.name = name, how.roughness = roughness, how.max_steps = max_steps, how.pools = pools;
  return how;
}

static void compare_methods(shot *s, const world *hall, uint32_t face_size) {
  host probes = capture_hall(s->gpu, hall, face_size);
  spc_pool_info pool = {.size = sizeof pool};
  spc_get_pool(probes.set, 0, &pool, NULL);
  printf("%u-pixel probes, %.2f MiB each\n", face_size, (double)pool.bytes_per_probe / 1048576);
  if (!on_cpu(s->gpu)) shot_shade(s, &probes, &traced, 100);  // brings the clocks up
  measure(s, &probes, box);
  measure(s, &probes,
          (method){.name = "32 steps and 6 bisections a probe", .parallax = SPC_PARALLAX_DISTANCE, .baseline = true});
  measure(s, &probes, traced);
  measure(s, &probes, varied(traced, "traced, at most 24 steps", 0, 24, 0));
  measure(
      s, &probes,
      (method){"traced, records in a storage buffer", SPC_PARALLAX_DISTANCE, .visibility = true, .large_table = true});
  measure(s, &probes, varied(traced, "traced, compiled for four pools", 0, 0, SPC_MAX_POOLS));
  measure(s, &probes, varied(traced, "roughness 0.25, traced and projected", 0.25f, 0, 0));
  const double rough = measure(s, &probes, varied(traced, "roughness 0.6", 0.6f, 0, 0));
  const double rough_box = measure(s, &probes, varied(box, "roughness 0.6, box projection", 0.6f, 0, 0));
  printf("  roughness 0.6 costs %.2f times box projection\n", rough / rough_box);
  stage_close(&probes);
}

// The hall is one of 2,500 on a grid, of which 64 are resident.
static void compare_set_sizes(shot *s, const world *hall) {
  enum { ROWS = 50, FACE_SIZE = 64 };
  host few = capture_hall(s->gpu, hall, FACE_SIZE), many = stage_open(s->gpu, FACE_SIZE, 4 * ROWS * ROWS, 256);
  for (int i = 0; i < 4 * ROWS * ROWS; i++) {
    const int column = i / 4 % ROWS - ROWS / 2, row = i / 4 / ROWS - ROWS / 2;
    spc_probe_desc desc = stage_box(hall_low, hall_high, hall_captures[i % 4]);
    desc.position[0] += 15 * column, desc.position[2] += 11 * row;
    stage_add(&many, desc);
  }
  stage_capture(&many, hall);
  printf("%d-pixel probes\n", FACE_SIZE);
  method how = traced;
  how.large_table = true;
  const double with_few = measure(s, &few, varied(how, "4 probes in the set", 0, 0, 0));
  const double with_many = measure(s, &many, varied(how, "10,000 in the set, 256 resident", 0, 0, 0));
  printf("  10,000 probes cost %.2f times 4\n", with_many / with_few);
  stage_close(&few);
  stage_close(&many);
}

static void print_table(gpu *g) {
  const world hall = world_hall(PAINT_POSITION);
  shot s = shot_take(g, &hall, eye, target, on_cpu(g) ? 640 : 1920, on_cpu(g) ? 360 : 1080);
  printf("lookup on %s, %ux%u\n", g->properties.deviceName, s.width, s.height);
  compare_methods(&s, &hall, 128);
  compare_methods(&s, &hall, 256);
  compare_set_sizes(&s, &hall);
  shot_free(&s);
}

// The floor is a mirror, and the rest is shown as painted.
static void write_panel(FILE *file, const shot *s, const world *hall, bool truth) {
  for (uint32_t i = 0; i < s->width * s->height; i++) {
    const uint32_t x = i % s->width, y = i / s->width;
    const sighting first = world_cast(hall, eye, vec_unit(vec_along(vec_along(s->corner, s->right, x), s->down, y)));
    const vec colour = first.normal.y < 1 ? first.colour : truth ? s->truth[i] : shot_colour(s, i);
    const double channels[3] = {colour.x, colour.y, colour.z};
    for (int c = 0; c < 3; c++) fputc((int)(255 * pow(fmin(channels[c], 1), 1 / 2.2)), file);
  }
}

static bool write_picture(gpu *g, const char *path, float roughness) {
  FILE *file = fopen(path, "wb");
  if (!file) return false;
  const world hall = world_hall(PAINT_CHECKED);
  shot s = shot_take(g, &hall, eye, (vec){-3, -1.6, -0.6}, 960, 540);
  host probes = capture_hall(g, &hall, 256);
  const method methods[2] = {varied(box, NULL, roughness, 0, 0), varied(traced, NULL, roughness, 0, 0)};
  fprintf(file, "P6 %u %u 255\n", s.width, 3 * s.height);
  for (int panel = 0; panel < 3; panel++) {
    if (panel < 2) shot_shade(&s, &probes, &methods[panel], 1);
    write_panel(file, &s, &hall, panel == 2);
  }
  stage_close(&probes);
  shot_free(&s);
  return fclose(file) == 0;
}

int main(int argc, char **argv) {
  gpu g;
  fault why;
  stage_require(gpu_open(&g, NULL, &why), &why);
  if (argc < 2) {
    print_table(&g);
  } else if (!write_picture(&g, argv[1], argc > 2 ? strtof(argv[2], NULL) : 0)) {
    perror(argv[1]);
    return 1;
  }
  gpu_close(&g);
  return 0;
}
