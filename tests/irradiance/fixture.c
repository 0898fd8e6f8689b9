#include "irradiance/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample_points.comp.h"

static void create_kernel(fixture *f, const uint32_t *code, size_t bytes, gpu_kernel *kernel) {
  const gpu_binding bindings[] = {gpu_storage_buffer(&f->buffer), gpu_storage_buffer(&f->buffer)};
  const gpu_kernel_desc desc = {code, bytes, bindings, .binding_count = 2};
  EXPECT(gpu_create_kernel, &f->g, &desc, kernel);
}

int fixture_open(void **state) {
  fixture *f = *state = calloc(1, sizeof *f);
  EXPECT(gpu_open, &f->g, NULL);
  EXPECT(gpu_create_buffer, &f->g, MAX_POINTS * sizeof(point), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_HOST,
         &f->buffer);
  f->points = memset(f->buffer.mapped, 0, MAX_POINTS * sizeof(point));
  create_kernel(f, sample_points_comp_spv, sizeof sample_points_comp_spv, &f->kernel);
  return 0;
}

int fixture_close(void **state) {
  fixture *f = *state;
  volume_host_close(&f->r);
  gpu_destroy_kernel(&f->g, &f->kernel);
  gpu_destroy_buffer(&f->g, &f->buffer);
  gpu_close(&f->g);
  free(f);
  return 0;
}

fixture *fixture_build(void **state, const solid *boxes, uint32_t count, pose where) {
  fixture *f = *state;
  volume_host_close(&f->r);
  EXPECT(volume_host_open, &f->r, &f->g, NULL);
  f->where = where;
  f->count = 0;
  f->r.layout.spacing = (float)(where.scale / 2);
  memcpy(f->r.frame.eyes[0], where.position, sizeof where.position);
  assert_int_equal(boxes_add(f->r.proxy, boxes, count, where, &f->last_box, NULL), SPC_OK);
  return f;
}

void fixture_fill(fixture *f) {
  EXPECT(volume_host_lay_out, &f->r, NULL);
  EXPECT(volume_host_settle, &f->r);
}

static void turn(const fixture *f, const double v[3], double scale, float to[4]) {
  const double c = cos(f->where.yaw), s = sin(f->where.yaw);
  to[0] = (float)(scale * (c * v[0] + s * v[2]));
  to[1] = (float)(scale * v[1]);
  to[2] = (float)(scale * (c * v[2] - s * v[0]));
}

static double inverse_length(const double v[3]) { return 1 / sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

void fixture_add(fixture *f, const double position[3], const double normal[3], const double eye[3]) {
  assert_true(f->count < MAX_POINTS);
  point *p = memset(&f->points[f->count++], 0, sizeof *p);
  turn(f, position, f->where.scale, p->position);
  for (int k = 0; k < 3; k++) p->position[k] += (float)(f->where.position[k] - f->r.view.origin[k]);
  turn(f, normal, inverse_length(normal), p->normal);
  if (!eye) return;
  const double to_eye[3] = {eye[0] - position[0], eye[1] - position[1], eye[2] - position[2]};
  turn(f, normal, inverse_length(normal), p->geometric_normal);
  turn(f, to_eye, inverse_length(to_eye), p->to_eye);
}

void fixture_add_floor(fixture *f, double x0, double z0, double x1, double z1, uint32_t side, const double eye[3]) {
  for (uint32_t row = 0; row < side; row++) {
    for (uint32_t column = 0; column < side; column++) {
      const double at[3] = {x0 + (x1 - x0) * column / (side - 1), 0, z0 + (z1 - z0) * row / (side - 1)};
      fixture_add(f, at, (double[]){0, 1, 0}, eye);
    }
  }
}

static void run_kernel(fixture *f, gpu_kernel *kernel) {
  const gpu_binding bindings[] = {{.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = f->r.view.buffer},
                                  gpu_storage_buffer(&f->buffer)};
  gpu_write_set(&f->g, kernel->set, bindings, 2);
  gpu_dispatch(gpu_begin(&f->g), kernel, NULL, NULL, (f->count + 63) / 64, 1, 1);
  EXPECT(gpu_finish, &f->g);
}

void fixture_run(fixture *f) { run_kernel(f, &f->kernel); }

void fixture_run_shader(fixture *f, const uint32_t *code, size_t bytes) {
  gpu_kernel kernel = {0};
  create_kernel(f, code, bytes, &kernel);
  run_kernel(f, &kernel);
  gpu_destroy_kernel(&f->g, &kernel);
}

light_range fixture_sample(fixture *f) {
  fixture_run(f);
  light_range all = {INFINITY, 0, 0};
  for (const point *p = f->points; p < f->points + f->count; p++) {
    expect_between(p->result[3], 1, 1);
    all = (light_range){fmin(all.least, p->result[1]), all.mean + p->result[1] / (double)f->count,
                        fmax(all.most, p->result[1])};
  }
  return all;
}

void expect_between(double value, double least, double most) {
  if (!(value >= least && value <= most)) fail_msg("%g is not from %g to %g", value, least, most);
}
