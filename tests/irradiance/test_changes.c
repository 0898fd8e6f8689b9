// A volume that is streamed, or that follows changes, against one filled afresh; and relit probes.
#include <malloc.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "core/proxy/proxy.h"
#include "irradiance/fixture.h"

// A lit room and a dark one, with a doorway between them. The door is last.
static const solid HOUSE[] = {{{0, 0, 0}, {8, 2.5F, 3}, .albedo = 0.6F},
                              {{4, 0, 0}, {4.1F, 2.5F, 0.9F}, .albedo = 0.6F},
                              {{4, 0, 2.1F}, {4.1F, 2.5F, 3}, .albedo = 0.6F},
                              {{4, -0.1F, 0.8F}, {4.1F, 2.6F, 2.2F}, .albedo = 0.6F, .dynamic = true}};
static const spc_light LAMP = {SPC_LIGHT_POINT, {10, 10, 10}, .position = {2, 1.5, 1.5}};
static const double LIT_EYE[3] = {2, 1.6, 1.5}, DARK_EYE[3] = {6, 1.6, 1.5};

static fixture *build_house(void **state) {
  fixture *f = fixture_build(state, HOUSE, COUNT(HOUSE), IN_PLACE);
  assert_int_equal(spc_set_lights(f->r.proxy, &LAMP, 1, NULL), SPC_OK);
  f->r.filling.rays = 256;
  f->r.filling.bounce_rays = 64;
  return f;
}

static void a_door_that_opens_lets_the_light_through(void **state) {
  fixture *f = build_house(state);
  fixture_fill(f);
  fixture_add_floor(f, 4.2, 0.1, 7.9, 2.9, 16, DARK_EYE);
  expect_between(fixture_sample(f).most, 0, 1e-3);
  assert_int_equal(spc_hide_instance(f->r.proxy, f->last_box, true, NULL), SPC_OK);
  EXPECT(volume_host_settle, &f->r);
  const double followed = fixture_sample(f).mean;
  assert_int_equal(spc_hide_instance(f->r.proxy, f->last_box, false, NULL), SPC_OK);
  EXPECT(volume_host_settle, &f->r);
  expect_between(fixture_sample(f).most, 0, 1e-3);
  f->r.lighting.static_only = true;
  fixture_fill(f);
  expect_between(followed, 0.02, 1);
  expect_between(followed / fixture_sample(f).mean, 0.97, 1.03);
}

static void a_moving_box_shades_the_floor_and_leaves_no_ghost(void **state) {
  const solid boxes[] = {{{0, 0, 0}, {8, 2.5F, 3}, .albedo = 0.6F},
                         {{0.5F, 0.4F, 0.8F}, {2, 0.8F, 2.2F}, .albedo = 0.1F, .dynamic = true}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  const spc_light lamp = {SPC_LIGHT_POINT, {10, 10, 10}, .position = {4, 2, 1.5}};
  assert_int_equal(spc_set_lights(f->r.proxy, &lamp, 1, NULL), SPC_OK);
  f->r.filling.rays = 256;
  f->r.filling.bounce_rays = 64;
  f->r.lighting.static_only = true;
  fixture_fill(f);
  fixture_add_floor(f, 1, 1.3, 1.5, 1.7, 3, (double[]){4, 0.2, 1.5});
  const double open = fixture_sample(f).mean;
  f->r.lighting.static_only = false;
  EXPECT(volume_host_settle, &f->r);
  expect_between(fixture_sample(f).mean / open, 0.02, 0.5);
  const spc_transform away = pose_transform((pose){0, 1, {5.5, 0, 0}});
  assert_int_equal(spc_move_instance(f->r.proxy, f->last_box, &away, NULL), SPC_OK);
  f->r.frame.max_rays = 100000;
  for (int frame = 0; frame < 15; frame++) EXPECT(volume_host_frame, &f->r);
  expect_between(fixture_sample(f).mean / open, 0.85, 1.1);
}

// The room's walls give off 1 and reflect nothing, so that is the light anywhere on a convex body.
static void a_dynamic_ball_is_lit_evenly(void **state) {
  enum { BANDS = 12, CORNERS = 6 * BANDS * BANDS };
  fixture *f = fixture_build(state, &(solid){{-4, -4, -4}, {4, 4, 4}, .emission = 1}, 1, IN_PLACE);
  float corners[CORNERS][3];
  for (int i = 0; i < CORNERS; i++) {
    const int band = i / 6 / BANDS + (0x34 >> i % 6 & 1), step = i / 6 % BANDS + (0x16 >> i % 6 & 1);
    const double down = M_PI * band / BANDS, around = 2 * M_PI * step / BANDS;
    const double at[3] = {cos(around) * sin(down), cos(down), sin(around) * sin(down)};
    for (int k = 0; k < 3; k++) corners[i][k] = (float)(1.2 * at[k]);
    if (i % 6 == 0)
      fixture_add(f, (double[]){corners[i][0], corners[i][1], corners[i][2]}, at,
                  (double[]){3 * at[0], 3 * at[1], 3 * at[2]});
  }
  spc_mesh_desc mesh = spc_default_mesh_desc();
  mesh.positions = corners[0];
  mesh.triangle_count = (mesh.vertex_count = CORNERS) / 3;
  spc_instance_desc ball = spc_default_instance_desc();
  ball.dynamic = true;
  spc_allocation bytes;
  assert_int_equal(spc_build_mesh(&mesh, &bytes, NULL), SPC_OK);
  assert_int_equal(spc_add_mesh(f->r.proxy, bytes.data, bytes.size, &ball.mesh, NULL), SPC_OK);
  spc_free_allocation(&bytes);
  assert_int_equal(spc_add_instance(f->r.proxy, &ball, &(spc_instance_id){0}, NULL), SPC_OK);
  f->r.filling.rays = 128;
  fixture_fill(f);
  const light_range light = fixture_sample(f);
  expect_between(light.least, 0.85, 1.05);
  expect_between(light.most, 0.85, 1.05);
}

static void a_sudden_change_fades_in_within_the_budget(void **state) {
  fixture *f = build_house(state);
  fixture_fill(f);
  fixture_add_floor(f, 0.1, 0.1, 3.9, 2.9, 8, LIT_EYE);
  const double before = fixture_sample(f).mean;
  spc_light brighter = LAMP;
  brighter.colour[1] *= 3;
  assert_int_equal(spc_set_lights(f->r.proxy, &brighter, 1, NULL), SPC_OK);
  f->r.frame.max_rays = 0;
  EXPECT(volume_host_frame, &f->r);
  expect_between(fixture_sample(f).mean, before, before);
  f->r.frame.max_rays = 100000;
  double last = before;
  for (int frame = 0; frame < 30; frame++) {
    EXPECT(volume_host_frame, &f->r);
    const double now = fixture_sample(f).mean;
    expect_between((now - last) / before, -0.02, 0.4);
    last = now;
  }
  expect_between(last / before, 0.9 * 3, 1.1 * 3);
  EXPECT(volume_host_settle, &f->r);
  expect_between(fixture_sample(f).mean / before, 0.98 * 3, 1.02 * 3);
}

static void expect_same_light(fixture *f, const point *expected) {
  fixture_sample(f);
  for (uint32_t i = 0; i < f->count; i++)
    assert_memory_equal(f->points[i].result, expected[i].result, 4 * sizeof(float));
}

static void a_bake_repeats_and_streams_by_region(void **state) {
  fixture *f = build_house(state);
  f->r.lighting.static_only = true;
  gpu_buffer memory[2] = {0};
  spc_bytes baked[2];
  for (int i = 0; i < 2; i++) {
    fixture_fill(f);
    EXPECT(volume_host_read_back, &f->r, &memory[i], &baked[i]);
  }
  assert_memory_equal(baked[0].data, baked[1].data, baked[0].size);
  fixture_add_floor(f, 0.1, 0.1, 3, 2.9, 8, LIT_EYE);
  fixture_sample(f);
  point filled[64];
  memcpy(filled, f->points, sizeof filled);

  spc_allocation near, far;
  assert_int_equal(
      spc_cut_region(baked[0].data, baked[0].size, (double[]){0, 0, 0}, (double[]){3, 3, 3}, NULL, &near, NULL),
      SPC_OK);
  assert_int_equal(
      spc_cut_region(baked[0].data, baked[0].size, (double[]){3, 0, 0}, (double[]){8, 3, 3}, NULL, &far, NULL), SPC_OK);
  assert_true(near.size < baked[0].size * 2 / 3);
  f->r.filling.proxy = NULL;
  EXPECT(volume_host_load, &f->r, baked[0], 2);
  assert_int_equal(spc_remove_region(f->r.volume, f->r.region, NULL), SPC_OK);
  spc_region_id id;
  assert_int_equal(spc_add_region(f->r.volume, near.data, near.size, NULL, NULL), SPC_OK);
  EXPECT(volume_host_frame, &f->r);
  expect_same_light(f, filled);
  assert_int_equal(spc_add_region(f->r.volume, far.data, far.size, &id, NULL), SPC_OK);
  EXPECT(volume_host_frame, &f->r);
  expect_same_light(f, filled);
  assert_int_equal(spc_remove_region(f->r.volume, id, NULL), SPC_OK);
  EXPECT(volume_host_frame, &f->r);
  expect_same_light(f, filled);
  spc_free_allocation(&near);
  spc_free_allocation(&far);
  for (int i = 0; i < 2; i++) gpu_destroy_buffer(&f->g, &memory[i]);
}

enum { FACE_SIZE = 32, MINUS_Y = 3 };

static double half_to_double(uint16_t half) { return ldexp(1024 + (half & 1023), (half >> 10) - 25); }

// Of the texel nearest to straight down.
static void expect_floor(fixture *f, spc_probe_id probe, double radiance, double distance) {
  gpu_buffer memory = {0};
  spc_baked baked = spc_default_baked();
  host reader = {.g = &f->g, .set = f->r.set, .probes = f->r.probes, .frame = f->r.frame};
  EXPECT(host_read_back, &reader, probe, &memory, &baked);
  const size_t texel = ((size_t)MINUS_Y * FACE_SIZE + FACE_SIZE / 2) * FACE_SIZE + FACE_SIZE / 2;
  const uint16_t *colours = baked.parts[SPC_PART_RADIANCE].levels[0], *codes = baked.parts[SPC_PART_DISTANCE].levels[0];
  expect_between(half_to_double(colours[4 * texel + 1]) / radiance, 0.97, 1.03);
  expect_between(codes[texel] / 65535.0 * baked.probe.range / distance, 0.995, 1.005);
  gpu_destroy_buffer(&f->g, &memory);
}

static spc_probe_id add_relit_probe(fixture *f, double x, double z) {
  spc_pool_desc pool = spc_default_pool_desc();
  pool.face_size = FACE_SIZE;
  pool.max_resident = 1;
  spc_probe_desc desc = spc_default_probe_desc();
  memcpy(desc.position, (double[]){x, 1.5, z}, sizeof desc.position);
  desc.box_size[0] = desc.box_size[1] = desc.box_size[2] = 4;
  spc_probe_id probe;
  assert_int_equal(spc_add_pool(f->r.set, &pool, NULL, NULL), SPC_OK);
  assert_int_equal(spc_add_probe(f->r.set, &desc, &probe, NULL), SPC_OK);
  f->r.filling.can_relight = f->r.lighting.relight_probes = true;
  return probe;
}

// The ground under a probe gets the sky, and the lights that the small black roof does not hide.
static void probes_are_relit_with_no_face_drawn(void **state) {
  const solid boxes[] = {{{-20, 0, -20}, {20, 0, 20}, .albedo = 0.5F},
                         {{2.7F, 4, -0.3F}, {3.3F, 4, 0.3F}, .albedo = 0}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  const spc_probe_id probe = add_relit_probe(f, 0, 0);
  f->r.layout.spacing = 2;
  f->r.filling.rays = 1024;
  f->r.lighting.sky_colour[1] = 1;
  fixture_fill(f);
  expect_floor(f, probe, 0.5, 1.5);

  spc_light lights[6] = {{SPC_LIGHT_DIRECTIONAL, {10, 10, 10}, .direction = {0.6F, -0.8F, 0}},
                         {SPC_LIGHT_DIRECTIONAL, {50, 50, 50}, .direction = {-0.6F, -0.8F, 0}}};
  assert_int_equal(spc_set_lights(f->r.proxy, lights, 2, NULL), SPC_OK);
  EXPECT(volume_host_settle, &f->r);
  expect_floor(f, probe, 0.5 * (1 + 8 / M_PI), 1.5);

  for (int i = 1; i < 6; i++) lights[i] = (spc_light){SPC_LIGHT_POINT, {4, 4, 4}, .position = {0, i + 1, 0}};
  assert_int_equal(spc_set_lights(f->r.proxy, lights, 6, NULL), SPC_OK);
  f->r.lighting.sky_colour[1] = 0;
  EXPECT(volume_host_settle, &f->r);
  expect_floor(f, probe, 0.5 * (8 + 1 + 4 / 9.0 + 4 / 16.0 + 4 / 25.0 + 4 / 36.0) / M_PI, 1.5);

  // Three lamps behind the roof have two thirds of the unshadowed light, and so six of the nine shared rays.
  for (int i = 0; i < 6; i++) {
    lights[i] = (spc_light){SPC_LIGHT_POINT, {4, 4, 4}, .position = {0, 2, 0}};
    if (i % 2) lights[i] = (spc_light){SPC_LIGHT_POINT, {250, 250, 250}, .position = {6, 8, 0}};
  }
  assert_int_equal(spc_set_lights(f->r.proxy, lights, 6, NULL), SPC_OK);
  EXPECT(volume_host_settle, &f->r);
  expect_floor(f, probe, 0.5 * 3 / M_PI, 1.5);
}

// A dynamic roof hides the ground under the probe from the brighter of two suns.
static void relit_probes_have_the_shadows_of_what_stands_still(void **state) {
  const solid boxes[] = {{{-20, 0, -20}, {20, 0, 20}, .albedo = 0.5F},
                         {{2.7F, 4, -0.3F}, {3.3F, 4, 0.3F}, .albedo = 0, .dynamic = true}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  const spc_probe_id probe = add_relit_probe(f, 0, 0);
  const spc_light suns[] = {{SPC_LIGHT_DIRECTIONAL, {10, 10, 10}, .direction = {0.6F, -0.8F, 0}},
                            {SPC_LIGHT_DIRECTIONAL, {50, 50, 50}, .direction = {-0.6F, -0.8F, 0}}};
  assert_int_equal(spc_set_lights(f->r.proxy, suns, COUNT(suns), NULL), SPC_OK);
  f->r.layout.spacing = 4;
  f->r.filling.rays = 128;
  f->r.lighting.sky_colour[1] = 0;
  fixture_fill(f);
  expect_floor(f, probe, 0.5 * 8 / M_PI, 1.5);

  f->r.frame.seconds = 1;
  f->r.frame.max_faces = 6;
  f->r.frame.max_update_steps = SPC_UPDATE_STEPS;
  for (int moves = 1; moves >= 0; moves--) {
    for (int frame = -3; frame <= 0; frame++) {
      const spc_transform place = pose_transform((pose){0, 1, {0.01 * frame * moves, 0, 0}});
      assert_int_equal(spc_move_instance(f->r.proxy, f->last_box, &place, NULL), SPC_OK);
      EXPECT(volume_host_frame, &f->r);
    }
    expect_floor(f, probe, 0.5 * (moves ? 48 : 8) / M_PI, 1.5);
  }
}

static bool have_same_bounds(const spc_baked *a, const spc_baked *b) {
  const spc_cube *first = &a->parts[SPC_PART_BOUNDS], *second = &b->parts[SPC_PART_BOUNDS];
  bool same = true;
  for (uint32_t mip = 0; mip < first->mips; mip++) {
    const size_t side = first->face_size >> mip;
    same &= !memcmp(first->levels[mip], second->levels[mip], 6 * side * side * sizeof(uint16_t[4]));
  }
  return same;
}

// The light, a static box, the light, and the box back again. Only changes of the box make the bounds afresh.
static void relit_bounds_follow_the_static_geometry(void **state) {
  const solid boxes[] = {{{-3, 0, -3}, {3, 3, 3}, .albedo = 0.5F}, {{1, 0, 1}, {2, 2, 2}, .albedo = 0.5F}};
  fixture *f = fixture_build(state, boxes, COUNT(boxes), IN_PLACE);
  const spc_probe_id probe = add_relit_probe(f, 0, 0);
  f->r.layout.spacing = 2;
  f->r.filling.rays = 128;
  fixture_fill(f);
  gpu_buffer memory[5] = {0};
  spc_baked baked[5];
  host reader = {.g = &f->g, .set = f->r.set, .probes = f->r.probes, .frame = f->r.frame};
  for (int i = 0; i < 5; i++) {
    const spc_transform place = pose_transform((pose){0, 1, {i == 2 ? -3 : 0, 0, 0}});
    if (i % 2) f->r.lighting.sky_colour[0] += 1;
    if (i && i % 2 == 0) assert_int_equal(spc_move_instance(f->r.proxy, f->last_box, &place, NULL), SPC_OK);
    EXPECT(volume_host_settle, &f->r);
    baked[i] = spc_default_baked();
    EXPECT(host_read_back, &reader, probe, &memory[i], &baked[i]);
  }
  assert_true(have_same_bounds(&baked[0], &baked[1]) && have_same_bounds(&baked[0], &baked[4]));
  assert_true(have_same_bounds(&baked[2], &baked[3]) && !have_same_bounds(&baked[0], &baked[2]));
  for (int i = 0; i < 5; i++) gpu_destroy_buffer(&f->g, &memory[i]);
}

// The file is of version 1: a white room of albedo 0.8 and emission 1, 4 m wide and centred on the origin.
static void a_file_of_version_1_gives_its_light(void **state) {
  fixture *f = fixture_build(state, NULL, 0, IN_PLACE);
  file_bytes file;
  EXPECT(file_map, FIXTURES "/white_room.spci", &file);
  f->r.filling.proxy = NULL;
  EXPECT(volume_host_load, &f->r, ((spc_bytes){file.data, file.size}), 1);
  file_unmap(&file);
  EXPECT(volume_host_frame, &f->r);
  fixture_add_floor(f, -1.9, -1.9, 1.9, 1.9, 8, (double[]){0, 1.6, 0});
  const light_range light = fixture_sample(f);
  expect_between(light.least, 0.95 * 5, 5 * 1.05);
  expect_between(light.most, 0.95 * 5, 5 * 1.05);
}

static double next_random(uint32_t *seed) { return (*seed = *seed * 1664525 + 1013904223) / 4294967296.0; }

static void change_at_random(fixture *f, const spc_allocation *region, spc_instance_desc *door, uint32_t *seed) {
  spc_proxy *proxy = f->r.proxy;
  spc_light lamp = LAMP;
  lamp.position[0] = 8 * next_random(seed);
  assert_int_equal(spc_set_lights(proxy, &lamp, next_random(seed) < 0.8, NULL), SPC_OK);
  door->transform = pose_transform((pose){next_random(seed), 1, {next_random(seed), 0, 0}});
  assert_int_equal(spc_move_instance(proxy, f->last_box, &door->transform, NULL), SPC_OK);
  assert_int_equal(spc_hide_instance(proxy, f->last_box, next_random(seed) < 0.2, NULL), SPC_OK);
  if (next_random(seed) < 0.2) {
    door->dynamic = next_random(seed) < 0.5;
    assert_int_equal(spc_remove_instance(proxy, f->last_box, NULL), SPC_OK);
    assert_int_equal(spc_add_instance(proxy, door, &f->last_box, NULL), SPC_OK);
  }
  if (next_random(seed) < 0.002) {
    assert_int_equal(spc_remove_region(f->r.volume, f->r.region, NULL), SPC_OK);
    assert_int_equal(spc_add_region(f->r.volume, region->data, region->size, &f->r.region, NULL), SPC_OK);
  }
}

// Every frame has changes. To be quick, only some have rays to follow them with.
static void ten_thousand_random_frames_leave_no_trace(void **state) {
  // lavapipe holds either one or two upload buffers of 1 MiB.
  enum { FRAMES = 10000, SETTLED = 2000, SLACK_BYTES = (1 << 20) + (1 << 17) };
  fixture *f = build_house(state);
  add_relit_probe(f, 2, 1.5);
  spc_instance_desc door = spc_default_instance_desc();
  const uint32_t mesh = f->r.proxy->instances[f->last_box.index].mesh;
  door.mesh = (spc_mesh_id){mesh, f->r.proxy->meshes[mesh].generation};
  f->r.layout.spacing = 1;
  f->r.filling.rays = 128;
  spc_allocation region;
  assert_int_equal(spc_lay_out_region(&f->r.layout, &region, NULL), SPC_OK);
  EXPECT(volume_host_load, &f->r, ((spc_bytes){region.data, region.size}), 3);
  EXPECT(volume_host_settle, &f->r);
  fixture_add_floor(f, 0.1, 0.1, 3.9, 2.9, 8, LIT_EYE);
  const double before = fixture_sample(f).mean;
  uint32_t seed = 1;
  size_t settled_bytes = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    if (frame == SETTLED) settled_bytes = mallinfo2().uordblks;
    change_at_random(f, &region, &door, &seed);
    f->r.frame.max_rays = next_random(&seed) < 0.02 ? (uint64_t)(20000 * next_random(&seed)) : 0;
    EXPECT(volume_host_frame, &f->r);
  }
  assert_in_range(mallinfo2().uordblks, 0, settled_bytes + SLACK_BYTES);
  assert_int_equal(spc_hide_instance(f->r.proxy, f->last_box, false, NULL), SPC_OK);
  const spc_transform shut = pose_transform(IN_PLACE);
  assert_int_equal(spc_move_instance(f->r.proxy, f->last_box, &shut, NULL), SPC_OK);
  assert_int_equal(spc_set_lights(f->r.proxy, &LAMP, 1, NULL), SPC_OK);
  EXPECT(volume_host_settle, &f->r);
  expect_between(fixture_sample(f).mean / before, 0.98, 1.02);
  spc_free_allocation(&region);
}

static void misuse_is_refused(void **state) {
  fixture *f = build_house(state);
  fault why;
  f->r.filling.rays = 100;
  assert_false(volume_host_lay_out(&f->r, NULL, &why));
  assert_non_null(strstr(why.text, "multiple of 128"));
  f->r.filling.rays = 128;
  EXPECT(volume_host_lay_out, &f->r, NULL);
  f->r.lighting.sky_colour[2] = NAN;
  assert_false(volume_host_frame(&f->r, &why));
  assert_non_null(strstr(why.text, "sky_colour[2]"));
  f->r.lighting.sky_colour[2] = 0;
  f->r.lighting.relight_probes = true;
  assert_false(volume_host_frame(&f->r, &why));
  assert_non_null(strstr(why.text, "can_relight"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_door_that_opens_lets_the_light_through),
                                     cmocka_unit_test(a_moving_box_shades_the_floor_and_leaves_no_ghost),
                                     cmocka_unit_test(a_dynamic_ball_is_lit_evenly),
                                     cmocka_unit_test(a_sudden_change_fades_in_within_the_budget),
                                     cmocka_unit_test(a_bake_repeats_and_streams_by_region),
                                     cmocka_unit_test(probes_are_relit_with_no_face_drawn),
                                     cmocka_unit_test(relit_probes_have_the_shadows_of_what_stands_still),
                                     cmocka_unit_test(relit_bounds_follow_the_static_geometry),
                                     cmocka_unit_test(a_file_of_version_1_gives_its_light),
                                     cmocka_unit_test(ten_thousand_random_frames_leave_no_trace),
                                     cmocka_unit_test(misuse_is_refused)};
  return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
