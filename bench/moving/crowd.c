#include "crowd.h"

#include <math.h>

#include "host/random.h"

enum { AROUND = 50, RINGS = CROWD_TRIANGLES / (2 * AROUND), VERTICES = (RINGS + 1) * AROUND };
static const float TUBE_HEIGHT = 2, TUBE_RADIUS = 0.2F, SWAY = 0.3F;  // metres
static const double SKINNED_CIRCLE = 2.5;                             // its radius, in metres
static const double METRES_A_SECOND = 3;

// The radius of the circle that an instance runs round, as a share of the crowd's width.
static const double LEAST_CIRCLE = 0.025, GREATEST_CIRCLE = 0.125;

typedef struct vertex {
  float position[3], normal[3], uv[2];
} vertex;

static void pose_tube(vertex *vertices, double seconds) {
  for (int i = 0; i < VERTICES; i++) {
    const int ring = i / AROUND;
    const float height = TUBE_HEIGHT * (float)ring / RINGS, turn = (float)(2 * M_PI * (i % AROUND) / AROUND);
    const float sway = SWAY * (float)sin(3 * height + 4 * seconds);
    vertices[i] = (vertex){.position = {sway + TUBE_RADIUS * cosf(turn), height, TUBE_RADIUS * sinf(turn)}};
  }
}

spc_result crowd_build_mesh(const crowd *c, bool deformable, spc_allocation *mesh, spc_error *error) {
  uint32_t indices[CROWD_TRIANGLES][3];
  for (uint32_t i = 0; i < CROWD_TRIANGLES; i++) {
    const uint32_t a = i / 2, b = a - a % AROUND + (a + 1) % AROUND;
    indices[i][0] = a;
    indices[i][1] = i % 2 ? b + AROUND : a + AROUND;
    indices[i][2] = i % 2 ? b : b + AROUND;
  }
  spc_mesh_desc desc = spc_default_mesh_desc();
  desc.positions = c->staging.mapped;
  desc.position_stride = sizeof(vertex);
  desc.vertex_count = VERTICES;
  desc.indices = *indices;
  desc.triangle_count = CROWD_TRIANGLES;
  desc.deformable = deformable;
  return spc_build_mesh(&desc, mesh, error);
}

static spc_result add_tube(const crowd *c, spc_proxy *proxy, bool deformable, spc_mesh_id *id, spc_error *error) {
  spc_allocation bytes = {0};
  spc_result result = crowd_build_mesh(c, deformable, &bytes, error);
  if (result == SPC_OK) result = spc_add_mesh(proxy, bytes.data, bytes.size, id, error);
  spc_free_allocation(&bytes);
  return result;
}

static spc_result add_instances(crowd *c, spc_proxy *proxy, spc_error *error) {
  spc_instance_desc desc = spc_default_instance_desc();
  desc.dynamic = true;
  spc_result result = add_tube(c, proxy, false, &desc.mesh, error);
  for (int i = 0; result == SPC_OK && i < CROWD_MOVING; i++) {
    c->instances[i] = desc;
    result = spc_add_instance(proxy, &desc, &c->ids[i], error);
  }
  for (int i = 0; result == SPC_OK && i < CROWD_SKINNED; i++) {
    const double turn = 2 * M_PI * i / CROWD_SKINNED, offset[3] = {cos(turn), 0, sin(turn)};
    for (int k = 0; k < 3; k++) desc.transform.position[k] = c->layout.centre[k] + SKINNED_CIRCLE * offset[k];
    result = add_tube(c, proxy, true, &desc.mesh, error);
    if (result == SPC_OK) result = spc_add_instance(proxy, &desc, &(spc_instance_id){0}, error);
    c->poses[i] = (spc_vk_deformation){desc.mesh,
                                       c->vertices.buffer,
                                       (VkDeviceSize)i * VERTICES * sizeof(vertex),
                                       sizeof(vertex),
                                       {-SWAY - TUBE_RADIUS, 0, -TUBE_RADIUS},
                                       {SWAY + TUBE_RADIUS, TUBE_HEIGHT, TUBE_RADIUS}};
  }
  return result;
}

bool crowd_open(crowd *c, gpu *g, spc_proxy *proxy, const crowd_layout *layout, fault *why) {
  *c = (crowd){.layout = *layout};
  const VkDeviceSize bytes = (VkDeviceSize)CROWD_SKINNED * VERTICES * sizeof(vertex);
  if (!gpu_create_buffer(g, bytes, 0, GPU_HOST, &c->staging, why) ||
      !gpu_create_buffer(g, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_DEVICE, &c->vertices, why)) {
    return false;
  }
  pose_tube(c->staging.mapped, 0);
  spc_error error;
  return add_instances(c, proxy, &error) == SPC_OK || fault_set(why, "%s", error.text);
}

void crowd_close(crowd *c, gpu *g) {
  gpu_destroy_buffer(g, &c->staging);
  gpu_destroy_buffer(g, &c->vertices);
}

void crowd_animate(crowd *c, VkCommandBuffer commands, double seconds) {
  const crowd_layout *layout = &c->layout;
  uint64_t seed = 1;
  for (int i = 0; i < CROWD_MOVING; i++) {
    const double radius = layout->width * host_random(&seed, LEAST_CIRCLE, GREATEST_CIRCLE);
    const double angle = host_random(&seed, 0, 2 * M_PI) + seconds * METRES_A_SECOND / radius;
    const double x = layout->centre[0] + layout->width * host_random(&seed, -0.5, 0.5) + radius * cos(angle);
    const double y = layout->centre[1] + layout->height * host_random(&seed, 0, 1);
    const double z = layout->centre[2] + layout->width * host_random(&seed, -0.5, 0.5) + radius * sin(angle);
    const float cosine = layout->scale * (float)cos(angle), sine = layout->scale * (float)sin(angle);
    c->instances[i].transform =
        (spc_transform){{{cosine, 0, sine}, {0, layout->scale, 0}, {-sine, 0, cosine}}, {x, y, z}};
  }
  for (size_t i = 0; i < CROWD_SKINNED; i++) pose_tube((vertex *)c->staging.mapped + i * VERTICES, seconds + (double)i);
  vkCmdCopyBuffer(commands, c->staging.buffer, c->vertices.buffer, 1, &(VkBufferCopy){.size = c->vertices.size});
  gpu_barrier(commands);
}

spc_result crowd_move(const crowd *c, spc_proxy *proxy, spc_error *error) {
  spc_result result = SPC_OK;
  for (int i = 0; result == SPC_OK && i < CROWD_MOVING; i++) {
    result = spc_move_instance(proxy, c->ids[i], &c->instances[i].transform, error);
  }
  return result;
}
