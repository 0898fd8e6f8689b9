// What the pass refuses, and allocations that fail.
#include <string.h>

#include "reflect/lobe.h"
#include "vulkan/failing_device.h"

static spc_error error;

static void expect_refusal(spc_result result, spc_result expected, const char *words) {
  if (result != expected || !strstr(error.text, words))
    fail_msg("expected \"%s\", but got %d: %s", words, result, error.text);
  error.text[0] = 0;
}

/// Everything that a pass needs, on a device whose pipelines are empty and whose calls can be made to fail.
typedef struct parts {
  spc_vk *vk;
  spc_set *set;
  spc_proxy *proxy;
  spc_irradiance *volume;
  spc_vk_reflections_desc desc;
} parts;

static parts open_parts(void) {
  parts p = {.desc = spc_vk_default_reflections_desc()};
  faults = (injected_faults){.empty_shaders = true};
  const spc_vk_desc vk = failing_device_desc(&shared.g);
  const spc_set_desc set = spc_default_set_desc();
  const spc_proxy_desc proxy = spc_default_proxy_desc();
  const spc_irradiance_desc volume = spc_default_irradiance_desc();
  expect_ok(spc_vk_create(&vk, &p.vk, &error), &error);
  expect_ok(spc_create_set(&set, &p.set, &error), &error);
  expect_ok(spc_create_proxy(&proxy, &p.proxy, &error), &error);
  expect_ok(spc_create_irradiance(&volume, &p.volume, &error), &error);
  spc_vk_probes_desc probes = spc_vk_default_probes_desc();
  probes.set = p.set;
  expect_ok(spc_vk_create_probes(p.vk, &probes, &p.desc.probes, &error), &error);
  spc_vk_proxy_desc gpu_proxy = spc_vk_default_proxy_desc();
  gpu_proxy.probes = p.desc.probes, gpu_proxy.proxy = p.proxy;
  expect_ok(spc_vk_create_proxy(&gpu_proxy, &p.desc.proxy, &error), &error);
  spc_vk_irradiance_desc gpu_volume = spc_vk_default_irradiance_desc();
  gpu_volume.probes = p.desc.probes, gpu_volume.volume = p.volume;
  expect_ok(spc_vk_create_irradiance(&gpu_volume, &p.desc.volume, &error), &error);
  return p;
}

static void close_parts(const parts *p) {
  spc_vk_destroy_irradiance(p->desc.volume);
  spc_vk_destroy_proxy(p->desc.proxy);
  spc_vk_destroy_probes(p->desc.probes);
  spc_destroy_irradiance(p->volume);
  spc_destroy_proxy(p->proxy);
  spc_destroy_set(p->set);
  spc_vk_destroy(p->vk);
  assert_int_equal(faults.live, 0);
}

#define REFUSES_TO_CREATE(change, words)                                                        \
  do {                                                                                          \
    spc_vk_reflections_desc desc = p.desc;                                                      \
    (change);                                                                                   \
    expect_refusal(spc_vk_create_reflections(&desc, &made, &error), SPC_ERROR_ARGUMENT, words); \
  } while (0)

static void wrong_descriptions_are_refused_at_creation(void **state) {
  (void)state;
  const parts p = open_parts();
  spc_vk_reflections *made = NULL;
  expect_refusal(spc_vk_create_reflections(NULL, &made, &error), SPC_ERROR_ARGUMENT, "spc_vk_reflections_desc");
  expect_refusal(spc_vk_create_reflections(&p.desc, NULL, &error), SPC_ERROR_ARGUMENT, "nowhere");
  REFUSES_TO_CREATE(desc.size = 0, "spc_vk_reflections_desc");
  REFUSES_TO_CREATE(desc.probes = NULL, "probes is null");
  REFUSES_TO_CREATE(desc.proxy = shared.gpu_proxy, "the proxy follows other probes");
  REFUSES_TO_CREATE(desc.volume = shared.gpu_volume, "the volume follows other probes");
  REFUSES_TO_CREATE((desc.diffuse = true, desc.proxy = NULL), "needs a proxy and a volume");
  REFUSES_TO_CREATE((desc.diffuse = true, desc.volume = NULL), "needs a proxy and a volume");
  REFUSES_TO_CREATE(desc.max_views = 0, "max_views");
  REFUSES_TO_CREATE(desc.max_views = UINT32_MAX, "max_views");
  REFUSES_TO_CREATE(desc.max_passes = UINT32_MAX, "max_passes");
  REFUSES_TO_CREATE(desc.max_pools = SPC_MAX_POOLS + 1, "max_pools");
  REFUSES_TO_CREATE(desc.glossy_rays = 0, "glossy_rays");
  assert_null(made);
  spc_vk_destroy_reflections(NULL);
  close_parts(&p);
}

static void a_pass_waits_for_the_frame_the_proxy_and_the_volume(void **state) {
  (void)state;
  fault why;
  parts p = open_parts();
  const spc_frame_desc frame = spc_default_frame_desc();
  view *v = new_view(0);
  expect_ok(spc_vk_create_reflections(&p.desc, &v->pass, &error), &error);
  VkCommandBuffer commands = gpu_begin(&shared.g);
  expect_refusal(spc_vk_reflect(v->pass, commands, &v->desc, &v->reflected, &error), SPC_ERROR_ARGUMENT,
                 "spc_vk_begin_frame");
  expect_ok(spc_vk_begin_frame(p.desc.probes, commands, &frame, &error), &error);
  expect_refusal(spc_vk_reflect(v->pass, commands, &v->desc, &v->reflected, &error), SPC_ERROR_NOT_READY,
                 "spc_vk_update_proxy");
  expect_ok(spc_vk_update_proxy(p.desc.proxy, commands, frame.eyes[0], NULL, &error), &error);
  expect_refusal(spc_vk_reflect(v->pass, commands, &v->desc, &v->reflected, &error), SPC_ERROR_NOT_READY,
                 "spc_vk_update_irradiance");
  const spc_pool_desc pool = spc_default_pool_desc();
  for (int i = 0; i < 2; i++) expect_ok(spc_add_pool(p.set, &pool, NULL, &error), &error);
  expect_refusal(spc_vk_reflect(v->pass, commands, &v->desc, &v->reflected, &error), SPC_ERROR_ARGUMENT, "max_pools");
  expect(gpu_finish(&shared.g, &why), &why);
  spc_vk_destroy_reflections(v->pass);
  close_parts(&p);
}

// Fails the `call`th call that can fail, from the pass's creation to the end of its first frame. A pass that failed
// for want of its images must work at the next try.
static spc_result create_and_record(const parts *p, view *v, uint32_t call) {
  fault why;
  const spc_frame_desc frame = spc_default_frame_desc();
  const spc_view_desc table = spc_default_view_desc();
  VkCommandBuffer commands = gpu_begin(&shared.g);
  expect_ok(spc_vk_begin_frame(p->desc.probes, commands, &frame, &error), &error);
  expect_ok(spc_vk_update_proxy(p->desc.proxy, commands, frame.eyes[0], NULL, &error), &error);
  expect_ok(spc_vk_update_irradiance(p->desc.volume, commands, NULL, NULL, &error), &error);
  expect_ok(spc_vk_prepare_view(p->desc.probes, commands, &table, NULL, &v->probes, &error), &error);
  const int64_t live = faults.live;
  faults.fail_at = faults.calls + call;
  spc_vk_reflections *made = NULL;
  spc_result result = spc_vk_create_reflections(&p->desc, &made, &error);
  if (result == SPC_OK) result = spc_vk_reflect(made, commands, &v->desc, &v->reflected, &error);
  faults.fail_at = 0;
  if (made && result != SPC_OK) expect_ok(spc_vk_reflect(made, commands, &v->desc, &v->reflected, &error), &error);
  expect(gpu_finish(&shared.g, &why), &why);
  spc_vk_destroy_reflections(made);
  assert_int_equal(faults.live, live);
  return result;
}

static void each_allocation_fails_in_turn(void **state) {
  (void)state;
  parts p = open_parts();
  p.desc.history = true;
  view *v = new_view(0);
  resize(v, 8, 8);
  draw(v);
  uint32_t call = 1;
  for (spc_result result; (result = create_and_record(&p, v, call)) != SPC_OK; call++)
    assert_int_equal(result, faults.expected);
  assert_true(call > 40);
  close_parts(&p);
}

#define REFUSES_TO_RECORD(change, words)                                                                        \
  do {                                                                                                          \
    spc_vk_reflect_desc desc = v->desc;                                                                         \
    (change);                                                                                                   \
    expect_refusal(spc_vk_reflect(v->pass, commands, &desc, &v->reflected, &error), SPC_ERROR_ARGUMENT, words); \
  } while (0)

static void expect_wrong_inputs_refused(view *v, VkCommandBuffer commands) {
  expect_refusal(spc_vk_reflect(NULL, commands, &v->desc, &v->reflected, &error), SPC_ERROR_ARGUMENT,
                 "spc_vk_reflections");
  expect_refusal(spc_vk_reflect(v->pass, NULL, &v->desc, &v->reflected, &error), SPC_ERROR_ARGUMENT, "command");
  expect_refusal(spc_vk_reflect(v->pass, commands, NULL, &v->reflected, &error), SPC_ERROR_ARGUMENT,
                 "spc_vk_reflect_desc");
  expect_refusal(spc_vk_reflect(v->pass, commands, &v->desc, NULL, &error), SPC_ERROR_ARGUMENT, "result");
  REFUSES_TO_RECORD(desc.size = 0, "spc_vk_reflect_desc");
  REFUSES_TO_RECORD(desc.view_index = 1, "view_index");
  REFUSES_TO_RECORD(desc.view = NULL, "spc_vk_prepare_view");
  REFUSES_TO_RECORD(desc.view = &(spc_vk_view){0}, "spc_vk_prepare_view");
  REFUSES_TO_RECORD(desc.depth = VK_NULL_HANDLE, "depth");
  REFUSES_TO_RECORD(desc.normals = VK_NULL_HANDLE, "normals");
  REFUSES_TO_RECORD(desc.normal_encoding = SPC_NORMAL_OCTAHEDRAL_UNORM + 1, "encoding");
  REFUSES_TO_RECORD(desc.roughness_encoding = SPC_ROUGHNESS_SMOOTHNESS + 1, "encoding");
  REFUSES_TO_RECORD(desc.roughness_channel = 4, "channel");
  REFUSES_TO_RECORD(desc.exposure = 0, "exposure");
  REFUSES_TO_RECORD(desc.exposure = INFINITY, "exposure");
  REFUSES_TO_RECORD(desc.sky_luminance = -1, "sky_luminance");
  REFUSES_TO_RECORD(desc.sky_luminance = NAN, "sky_luminance");
  REFUSES_TO_RECORD(desc.volume_roughness = NAN, "volume_roughness");
  REFUSES_TO_RECORD(desc.clear_depth = NAN, "clear_depth");
  REFUSES_TO_RECORD(desc.max_roughness = NAN, "max_roughness");
  REFUSES_TO_RECORD(desc.motion_scale[1] = NAN, "motion_scale");
  REFUSES_TO_RECORD(desc.hits = desc.normals, "host_hits");
  REFUSES_TO_RECORD(desc.motion = desc.normals, "history");
}

static void expect_wrong_cameras_refused(view *v, VkCommandBuffer commands) {
  REFUSES_TO_RECORD(desc.camera.eye[2] = NAN, "eye");
  REFUSES_TO_RECORD(desc.camera.projection[0] = INFINITY, "not finite");
  REFUSES_TO_RECORD(desc.camera.projection[0] = 0, "no inverse");
  REFUSES_TO_RECORD(desc.camera = (spc_vk_camera){0}, "no inverse");
  REFUSES_TO_RECORD(desc.camera.view[3] = 1, "column-major");
  REFUSES_TO_RECORD(desc.viewport.width = 0, "viewport");
  REFUSES_TO_RECORD(desc.viewport.width = -8, "viewport");
  REFUSES_TO_RECORD(desc.viewport.height = NAN, "viewport");
  REFUSES_TO_RECORD(desc.viewport.y = NAN, "viewport");
  REFUSES_TO_RECORD(desc.viewport.x = -WIDTH, "viewport");
  REFUSES_TO_RECORD(desc.viewport.x = SPC_MAX_REFLECTION_SIZE, "viewport");
  REFUSES_TO_RECORD(desc.viewport.maxDepth = 0, "depth range");
  REFUSES_TO_RECORD(desc.viewport.maxDepth = NAN, "depth range");
  REFUSES_TO_RECORD(desc.viewport.maxDepth = INFINITY, "depth range");
}

static void refused_passes_change_nothing(void **state) {
  (void)state;
  fault why;
  set_gloss_scene();
  view *before = new_view(0), *v = new_view(1);
  before->pass = v->pass = shared.no_proxy;
  draw(before), draw(v);
  run_pass(before);
  v->desc.view = &before->probes;
  VkCommandBuffer commands = gpu_begin(&shared.g);
  begin_frame(commands);
  expect_wrong_inputs_refused(v, commands);
  expect_wrong_cameras_refused(v, commands);
  v->desc.view = &v->probes;
  expect_ok(record_pass(v, commands, &error), &error);
  expect_refusal(spc_vk_reflect(v->pass, commands, &v->desc, &v->reflected, &error), SPC_ERROR_FULL, "max_passes");
  expect(gpu_finish(&shared.g, &why), &why);
  collect(v);
  assert_under(largest_difference(before, v), 0);
}

int run_refusal_tests(void) {
  const struct CMUnitTest refusals[] = {SCENE_TEST(wrong_descriptions_are_refused_at_creation),
                                        SCENE_TEST(a_pass_waits_for_the_frame_the_proxy_and_the_volume),
                                        SCENE_TEST(each_allocation_fails_in_turn),
                                        SCENE_TEST(refused_passes_change_nothing)};
  return cmocka_run_group_tests(refusals, NULL, NULL);
}
