#include "reflect/fixture.h"

#include <stdlib.h>

#include "lookup/cpu_host.h"

enum { FACE_SIZE = 64, MAX_SAMPLES = 1024, MAX_FILL_FRAMES = 200, BOX_TRIANGLES = 12 };

fixture shared;

void expect(bool ok, const fault *why) {
  if (!ok) fail_msg("%s", why->text);
}

void expect_ok(spc_result result, const spc_error *error) {
  if (result != SPC_OK) fail_msg("%s", error->text);
}

void check_between(double value, double low, double high, const char *text, const char *file, int line) {
  const bool within = value >= low && value <= high;
  if (within && !getenv("SPECULA_FIGURES")) return;
  print_message("line %d: %s is %g; from %g to %g is allowed\n", line, text, value, low, high);
  if (!within) _fail(file, line);
}

void to_absolute(vec position, double absolute[3]) {
  const vec sum = vec_along(shared.origin, position, 1);
  absolute[0] = sum.x, absolute[1] = sum.y, absolute[2] = sum.z;
}

static double trace_world(void *user, const double from[3], const double direction[3], float radiance[3]) {
  const sighting found = world_cast(user, vec_minus((vec){from[0], from[1], from[2]}, shared.origin),
                                    (vec){direction[0], direction[1], direction[2]});
  vec_to_floats(found.colour, radiance);
  return found.distance;
}

static void *count_allocation(void *user, size_t size) {
  ++*(uint32_t *)user;
  return malloc(size);
}

static void release_allocation(void *user, void *memory) {
  (void)user;
  free(memory);
}

static void open_probes(void) {
  fault why;
  spc_error error;
  expect(gpu_open(&shared.g, NULL, &why), &why);
  shared.heap = (host_heap){.g = &shared.g, .poison = true};
  spc_vk_desc vk = gpu_specula_desc(&shared.g);
  vk.device_allocator = host_heap_allocator(&shared.heap);
  vk.allocator = (spc_allocator){count_allocation, release_allocation, &shared.host_allocations};
  expect_ok(spc_vk_create(&vk, &shared.vk, &error), &error);
  spc_set_desc set = spc_default_set_desc();
  set.bounces = 1;
  expect_ok(spc_create_set(&set, &shared.set, &error), &error);
  spc_pool_desc pool = spc_default_pool_desc();
  pool.face_size = FACE_SIZE;
  pool.max_resident = 4;
  expect_ok(spc_add_pool(shared.set, &pool, NULL, &error), &error);
  shared.h = (host){.scene = {.trace = trace_world, .user = &shared.w}, .vk = shared.vk};
  expect(host_open(&shared.h, &shared.g, shared.set, &why), &why);
}

static void open_proxy_and_volume(void) {
  spc_error error;
  const spc_proxy_desc proxy = spc_default_proxy_desc();
  expect_ok(spc_create_proxy(&proxy, &shared.proxy, &error), &error);
  spc_vk_proxy_desc gpu_proxy = spc_vk_default_proxy_desc();
  gpu_proxy.probes = shared.h.probes;
  gpu_proxy.proxy = shared.proxy;
  expect_ok(spc_vk_create_proxy(&gpu_proxy, &shared.gpu_proxy, &error), &error);
  spc_irradiance_desc volume = spc_default_irradiance_desc();
  volume.max_samples = MAX_SAMPLES;
  expect_ok(spc_create_irradiance(&volume, &shared.volume, &error), &error);
  spc_vk_irradiance_desc gpu_volume = spc_vk_default_irradiance_desc();
  gpu_volume.probes = shared.h.probes;
  gpu_volume.volume = shared.volume;
  gpu_volume.proxy = shared.gpu_proxy;
  gpu_volume.rays = 128;
  gpu_volume.bounce_rays = 64;
  expect_ok(spc_vk_create_irradiance(&gpu_volume, &shared.gpu_volume, &error), &error);
}

void open_fixture(void) {
  open_probes();
  open_proxy_and_volume();
  spc_error error;
  spc_vk_reflections_desc desc = spc_vk_default_reflections_desc();
  desc.probes = shared.h.probes;
  desc.glossy_rays = WIDTH * HEIGHT;
  expect_ok(spc_vk_create_reflections(&desc, &shared.no_proxy, &error), &error);
  desc.proxy = shared.gpu_proxy;
  desc.volume = shared.gpu_volume;
  desc.max_views = 2;
  desc.host_hits = desc.history = desc.distances = desc.diffuse = true;
  expect_ok(spc_vk_create_reflections(&desc, &shared.full, &error), &error);
}

void close_fixture(void) {
  spc_vk_destroy_reflections(shared.full);
  spc_vk_destroy_reflections(shared.no_proxy);
  spc_vk_destroy_irradiance(shared.gpu_volume);
  spc_destroy_irradiance(shared.volume);
  spc_vk_destroy_proxy(shared.gpu_proxy);
  spc_destroy_proxy(shared.proxy);
  host_close(&shared.h);
  spc_destroy_set(shared.set);
  spc_vk_destroy(shared.vk);
  gpu_close(&shared.g);
  assert_int_equal(shared.heap.live, 0);
}

int clear_scene(void **state) {
  (void)state;
  spc_error error;
  while (shared.probe_count)
    expect_ok(spc_remove_probe(shared.set, shared.probes[--shared.probe_count], &error), &error);
  while (shared.instance_count) {
    expect_ok(spc_remove_instance(shared.proxy, shared.instances[--shared.instance_count], &error), &error);
    expect_ok(spc_remove_mesh(shared.proxy, shared.meshes[shared.instance_count], &error), &error);
  }
  if (shared.region.generation) expect_ok(spc_remove_region(shared.volume, shared.region, &error), &error);
  expect_ok(spc_set_lights(shared.proxy, NULL, 0, &error), &error);
  shared.region = (spc_region_id){0};
  shared.w = (world){0};
  shared.origin = (vec){0};
  return 0;
}

void add_room(paint finish, vec colour) {
  shared.w.paint = finish;
  world_add_box(&shared.w, (vec){-3, 0, -3}, (vec){3, 3, 3}, colour);
}

// Bit k of a corner's number says which end of axis k it is at.
static vec box_corner(const proxy_box *box, uint32_t corner) {
  return (vec){(corner & 1 ? box->high : box->low).x, (corner & 2 ? box->high : box->low).y,
               (corner & 4 ? box->high : box->low).z};
}

static spc_instance_id add_box(const proxy_box *box, bool emits_position) {
  static const uint32_t indices[3 * BOX_TRIANGLES] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                                      2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
  float positions[8][3], texels[4 * BOX_TRIANGLES][4] = {{0}};
  spc_triangle_surface surfaces[BOX_TRIANGLES];
  for (uint32_t i = 0; i < 8; i++) vec_to_floats(box_corner(box, i), positions[i]);
  for (uint32_t i = 0; i < BOX_TRIANGLES; i++) {
    surfaces[i] = (spc_triangle_surface){.emission = {4 * i, 2, 2}, .layers = UINT32_MAX};
    for (uint32_t k = 0; k < 3; k++) vec_to_floats(world_code(box_corner(box, indices[3 * i + k])), texels[4 * i + k]);
  }
  spc_mesh_desc mesh = spc_default_mesh_desc();
  mesh.vertex_count = 8;
  mesh.positions = positions[0];
  mesh.triangle_count = BOX_TRIANGLES;
  mesh.indices = indices;
  mesh.error = box->error;
  vec_to_floats(box->colour, mesh.colour);
  mesh.colour[3] = 1 - box->clearness;
  vec_to_floats(box->emission, mesh.emission);
  if (emits_position) mesh.surfaces = surfaces, mesh.texels = texels[0], mesh.texel_count = 4 * BOX_TRIANGLES;

  spc_error error;
  spc_allocation bytes;
  spc_instance_desc instance = spc_default_instance_desc();
  expect_ok(spc_build_mesh(&mesh, &bytes, &error), &error);
  expect_ok(spc_add_mesh(shared.proxy, bytes.data, bytes.size, &instance.mesh, &error), &error);
  spc_free_allocation(&bytes);
  instance.dynamic = box->dynamic;
  if (box->layers) instance.layers = box->layers;
  to_absolute((vec){0}, instance.transform.position);
  shared.meshes[shared.instance_count] = instance.mesh;
  expect_ok(spc_add_instance(shared.proxy, &instance, &shared.instances[shared.instance_count], &error), &error);
  return shared.instances[shared.instance_count++];
}

spc_instance_id add_proxy_box(proxy_box box) { return add_box(&box, false); }

void add_world_to_proxy(void) {
  for (const solid *s = shared.w.solids; s < shared.w.solids + shared.w.count; s++) {
    add_box(&(proxy_box){s->low, s->high, .emission = s->colour}, shared.w.paint == PAINT_POSITION);
  }
}

void add_probe(vec capture) {
  fault why;
  spc_error error;
  spc_probe_desc probe = cpu_host_box(shared.w.solids[0].low, shared.w.solids[0].high, capture);
  to_absolute((vec){probe.position[0], probe.position[1], probe.position[2]}, probe.position);
  expect_ok(spc_add_probe(shared.set, &probe, &shared.probes[shared.probe_count], &error), &error);
  shared.probe_count++;
  to_absolute(capture, shared.h.frame.eyes[0]);
  expect(host_settle(&shared.h, &why), &why);
}

static void begin_lit_frame(VkCommandBuffer commands, const spc_vk_lighting *lighting) {
  fault why;
  spc_error error;
  to_absolute((vec){0}, shared.h.frame.eyes[0]);
  expect(host_begin(&shared.h, commands, &why), &why);
  expect_ok(spc_vk_update_proxy(shared.gpu_proxy, commands, shared.h.frame.eyes[0], NULL, &error), &error);
  expect_ok(spc_vk_update_irradiance(shared.gpu_volume, commands, lighting, NULL, &error), &error);
}

void begin_frame(VkCommandBuffer commands) { begin_lit_frame(commands, NULL); }

void fill_volume(float sky) {
  fault why;
  spc_error error;
  spc_allocation bytes;
  spc_region_desc region = spc_default_region_desc();
  region.proxy = shared.proxy;
  region.spacing = 0.5F;
  region.max_samples = MAX_SAMPLES;
  expect_ok(spc_lay_out_region(&region, &bytes, &error), &error);
  expect_ok(spc_add_region(shared.volume, bytes.data, bytes.size, &shared.region, &error), &error);
  spc_free_allocation(&bytes);
  spc_vk_lighting lighting = spc_vk_default_lighting();
  lighting.static_only = true;
  for (int k = 0; k < 3; k++) lighting.sky_colour[k] = sky;
  for (int frame = 0; frame == 0 || spc_vk_irradiance_backlog(shared.gpu_volume) > 0; frame++) {
    assert_true(frame < MAX_FILL_FRAMES);
    begin_lit_frame(gpu_begin(&shared.g), &lighting);
    expect(gpu_finish(&shared.g, &why), &why);
  }
}
