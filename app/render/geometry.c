#include "render/geometry.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "demo/builder.h"

enum { BALL_RINGS = 16, MEDIAN_BISECTIONS = 20 };

typedef struct upload {
  gpu_buffer vertices, indices;
  uint64_t vertex_count, index_count, chunk_count;
} upload;

static void count_mesh(upload *to, const scene_mesh *mesh) {
  to->vertex_count += mesh->vertex_count;
  to->index_count += mesh->index_count;
  to->chunk_count += geometry_chunk_count(mesh->index_count);
}

// Returns the triangle's area.
static double bound_triangle(const scene_mesh *mesh, const uint32_t corners[3], aabb *chunk) {
  double p[3][3];
  for (int i = 0; i < 3; i++) {
    for (int k = 0; k < 3; k++) p[i][k] = mesh->vertices[corners[i]].position[k];
    aabb_add_point(chunk, p[i]);
    for (int k = 0; k < 3 && i > 0; k++) p[i][k] -= p[0][k];
  }
  dvec_cross(p[1], p[2], p[0]);
  return dvec_normalize(p[0]) / 2;
}

static geometry_mesh add_mesh(upload *to, const scene_mesh *mesh, aabb *chunks) {
  geometry_mesh added = {(uint32_t)to->vertex_count, (uint32_t)to->index_count, mesh->index_count,
                         (uint32_t)to->chunk_count, 0};
  uint32_t *indices = (uint32_t *)to->indices.mapped + added.first_index;
  memcpy((scene_vertex *)to->vertices.mapped + added.first_vertex, mesh->vertices,
         mesh->vertex_count * sizeof(scene_vertex));
  if (mesh->index_count <= CHUNK_INDICES) {
    memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
  } else {
    meshopt_spatialSortTriangles(indices, mesh->indices, mesh->index_count, mesh->vertices->position,
                                 mesh->vertex_count, sizeof(scene_vertex));
  }
  for (uint32_t i = 0; i < mesh->index_count; i += 3) {
    aabb *chunk = &chunks[added.first_chunk + i / CHUNK_INDICES];
    if (i % CHUNK_INDICES == 0) *chunk = aabb_empty();
    added.area += bound_triangle(mesh, indices + i, chunk);
  }
  count_mesh(to, mesh);
  return added;
}

static bool allocate(gpu *g, uint32_t mesh_count, upload *staging, geometry *made, fault *why) {
  if (staging->vertex_count > INT32_MAX || staging->index_count > UINT32_MAX) {
    return fault_set(why, "the scene has too many vertices to draw");
  }
  made->meshes = calloc(mesh_count, sizeof *made->meshes);
  made->chunks = calloc(staging->chunk_count, sizeof *made->chunks);
  if (!made->meshes || !made->chunks) return fault_set(why, "out of memory for the scene's triangles");
  const VkDeviceSize vertex_bytes = staging->vertex_count * sizeof(scene_vertex);
  const VkDeviceSize index_bytes = staging->index_count * sizeof(uint32_t);
  return gpu_create_buffer(g, vertex_bytes, 0, GPU_HOST, &staging->vertices, why) &&
         gpu_create_buffer(g, index_bytes, 0, GPU_HOST, &staging->indices, why) &&
         gpu_create_buffer(g, vertex_bytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                           GPU_DEVICE, &made->vertices, why) &&
         gpu_create_buffer(g, index_bytes, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, GPU_DEVICE, &made->indices, why);
}

static bool upload_meshes(gpu *g, const scene *level, const scene_mesh *ball, geometry *made, fault *why) {
  upload staging = {0};
  for (uint32_t i = 0; i < level->mesh_count; i++) count_mesh(&staging, &level->meshes[i]);
  count_mesh(&staging, ball);
  bool ok = allocate(g, level->mesh_count + 1, &staging, made, why);
  if (ok && staging.vertices.mapped && staging.indices.mapped) {
    staging.vertex_count = staging.index_count = staging.chunk_count = 0;
    for (uint32_t i = 0; i <= level->mesh_count; i++) {
      made->meshes[i] = add_mesh(&staging, i < level->mesh_count ? &level->meshes[i] : ball, made->chunks);
    }
    VkCommandBuffer commands = gpu_begin(g);
    vkCmdCopyBuffer(commands, staging.vertices.buffer, made->vertices.buffer, 1,
                    &(VkBufferCopy){.size = made->vertices.size});
    vkCmdCopyBuffer(commands, staging.indices.buffer, made->indices.buffer, 1,
                    &(VkBufferCopy){.size = made->indices.size});
    ok = gpu_finish(g, why);
  }
  gpu_destroy_buffer(g, &staging.vertices);
  gpu_destroy_buffer(g, &staging.indices);
  return ok;
}

bool geometry_create(gpu *g, const scene *level, geometry *made, fault *why) {
  builder b = {0};
  scene ball = {0};
  builder_sphere(&b, (double[]){0, 0, 0}, 1, BALL_RINGS, builder_material(&b, scene_default_material()));
  const bool ok = builder_finish(&b, &ball, why) && upload_meshes(g, level, &ball.meshes[0], made, why);
  scene_free(&ball);
  return ok;
}

void geometry_destroy(gpu *g, geometry *all) {
  gpu_destroy_buffer(g, &all->vertices);
  gpu_destroy_buffer(g, &all->indices);
  free(all->meshes);
  free(all->chunks);
  *all = (geometry){0};
}

void geometry_upload_pose(VkCommandBuffer commands, const scene *level, geometry *all) {
  if (!all->posed) return;
  all->posed = false;
  all->pose_serial++;
  for (uint32_t i = 0; i < level->mesh_count; i++) {
    const scene_mesh *mesh = &level->meshes[i];
    if (!mesh->deforms) continue;
    gpu_update_buffer(commands, &all->vertices, all->meshes[i].first_vertex * sizeof(scene_vertex), mesh->vertices,
                      mesh->vertex_count * sizeof(scene_vertex));
    aabb *chunks = all->chunks + all->meshes[i].first_chunk;
    for (uint32_t k = 0; k < geometry_chunk_count(mesh->index_count); k++) chunks[k] = mesh->bounds;
  }
  gpu_barrier(commands);
}

// How many more triangles lie beyond `at`, on one axis, than before it.
static double imbalance(const geometry *all, const scene *level, int axis, double at) {
  double more = 0;
  for (uint32_t i = 0; i < level->instance_count; i++) {
    double centre[3];
    aabb_centre(&level->instances[i].bounds, centre);
    more += (centre[axis] > at ? 1.0 : -1.0) * all->meshes[level->instances[i].mesh].index_count;
  }
  return more;
}

void geometry_densest_point(const geometry *all, const scene *level, double focus[3]) {
  for (int axis = 0; axis < 3; axis++) {
    double span[2] = {level->bounds.low[axis], level->bounds.high[axis]};
    for (int step = 0; step < MEDIAN_BISECTIONS; step++) {
      focus[axis] = (span[0] + span[1]) / 2;
      span[imbalance(all, level, axis, focus[axis]) <= 0] = focus[axis];
    }
  }
}
