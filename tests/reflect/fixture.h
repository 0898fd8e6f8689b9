// The device, probes, proxy, volume and passes that all the tests share, since lavapipe compiles a pass slowly.
#ifndef TESTS_REFLECT_FIXTURE_H
#define TESTS_REFLECT_FIXTURE_H

#include <math.h>
#include <setjmp.h>
#include <specula/reflect.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
// clang-format off
#include <cmocka.h>
// clang-format on

#include "host/heap.h"
#include "host/host.h"
#include "lookup/world.h"

/// A view of this size has one glossy ray for each pixel. At twice the width and height, the rays are 2 pixels apart.
/// No side of an image is a power of two, since lavapipe would compile its shaders again.
enum { WIDTH = 96, HEIGHT = 60 };

typedef struct fixture {
  gpu g;
  host_heap heap;
  uint32_t host_allocations;
  spc_vk *vk;
  spc_set *set;
  host h;
  spc_proxy *proxy;
  spc_vk_proxy *gpu_proxy;
  spc_irradiance *volume;
  spc_vk_irradiance *gpu_volume;
  spc_vk_reflections *full;      ///< has every option, and two views
  spc_vk_reflections *no_proxy;  ///< has only probes

  world w;     ///< what the probes capture and the views draw
  vec origin;  ///< of the world's positions
  spc_probe_id probes[4];
  spc_mesh_id meshes[32];
  spc_instance_id instances[32];
  uint32_t probe_count, instance_count;
  spc_region_id region;
} fixture;

extern fixture shared;

void open_fixture(void);
void close_fixture(void);

/// A cmocka set-up that empties the world, the probes, the proxy and the volume.
int clear_scene(void **state);
#define SCENE_TEST(function) cmocka_unit_test_setup(function, clear_scene)

/// How a box appears in the proxy.
typedef struct proxy_box {
  vec low, high;
  vec colour, emission;
  float error;
  uint32_t layers;  ///< 0 for all
  bool dynamic;
  float clearness;  ///< 1 less its opacity
} proxy_box;

spc_instance_id add_proxy_box(proxy_box box);

/// Adds each of the world's boxes to the proxy. They reflect nothing, and emit what the world shows.
void add_world_to_proxy(void);

/// Adds a probe that fills the world's first box, and captures every probe that is due.
void add_probe(vec capture);

/// Lays out the volume over the proxy's static instances, and fills it under a sky of this radiance.
void fill_volume(float sky);

/// Starts a frame in which passes can be recorded.
void begin_frame(VkCommandBuffer commands);

/// Starts the world with a sealed room of 6 by 3 by 6 m, whose floor's centre is the origin.
void add_room(paint finish, vec colour);

void to_absolute(vec position, double absolute[3]);
void expect(bool ok, const fault *why);
void expect_ok(spc_result result, const spc_error *error);

/// These fail on NaN too. With SPECULA_FIGURES=1 they print each value.
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_under(value, limit) assert_between(value, -INFINITY, limit)
#define assert_over(value, limit) assert_between(value, limit, INFINITY)
void check_between(double value, double low, double high, const char *text, const char *file, int line);

// Each file of tests is a cmocka group, and returns how many failed.
int run_mirror_tests(void);
int run_checkerboard_tests(void);
int run_gloss_tests(void);
int run_hit_tests(void);
int run_host_input_tests(void);
int run_view_tests(void);
int run_refusal_tests(void);

#endif
