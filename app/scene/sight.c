#include "scene/sight.h"

#include <math.h>
#include <stdlib.h>

static void attach(RTCScene parent, RTCGeometry geometry) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(parent, geometry);
  rtcReleaseGeometry(geometry);
}

static RTCScene share_mesh(RTCDevice device, const scene_mesh *mesh) {
  RTCGeometry triangles = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->vertices, 0,
                             sizeof *mesh->vertices, mesh->vertex_count);
  rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                             3 * sizeof *mesh->indices, mesh->index_count / 3);
  RTCScene shared = rtcNewScene(device);
  rtcSetSceneFlags(shared, RTC_SCENE_FLAG_COMPACT);
  attach(shared, triangles);
  rtcCommitScene(shared);
  return shared;
}

static void add_instance(sight *s, RTCDevice device, RTCScene mesh, const affine *transform) {
  float rows[3][4];
  for (int i = 0; i < 12; i++) {
    rows[i / 4][i % 4] = (float)(transform->m[i / 4][i % 4] - (i % 4 == 3 ? s->origin[i / 4] : 0));
  }
  RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(instance, mesh);
  rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows);
  attach(s->world, instance);
}

static bool build(sight *s, RTCDevice device) {
  const scene *level = s->level;
  RTCScene *meshes = calloc(level->mesh_count, sizeof(RTCScene));
  if (!meshes) return false;
  s->world = rtcNewScene(device);
  for (uint32_t i = 0; i < level->mesh_count; i++) meshes[i] = share_mesh(device, &level->meshes[i]);
  for (uint32_t i = 0; i < level->instance_count; i++) {
    add_instance(s, device, meshes[level->instances[i].mesh], &level->instances[i].transform);
  }
  rtcCommitScene(s->world);
  for (uint32_t i = 0; i < level->mesh_count; i++) rtcReleaseScene(meshes[i]);
  free(meshes);
  return rtcGetDeviceError(device) == RTC_ERROR_NONE;
}

bool sight_open(const scene *level, const double origin[3], sight *s) {
  *s = (sight){.level = level, .origin = {origin[0], origin[1], origin[2]}};
  RTCDevice device = rtcNewDevice(NULL);
  if (!device) return false;
  bool built = build(s, device);
  rtcReleaseDevice(device);
  if (!built) sight_close(s);
  return built;
}

void sight_close(sight *s) {
  if (s->world) rtcReleaseScene(s->world);
  *s = (sight){0};
}

sighting sight_cast(const sight *s, const double from[3], const double direction[3]) {
  struct RTCRayHit query = {.ray = {.org_x = (float)(from[0] - s->origin[0]),
                                    .org_y = (float)(from[1] - s->origin[1]),
                                    .org_z = (float)(from[2] - s->origin[2]),
                                    .dir_x = (float)direction[0],
                                    .dir_y = (float)direction[1],
                                    .dir_z = (float)direction[2],
                                    .tfar = INFINITY,
                                    .mask = UINT32_MAX},
                            .hit.geomID = RTC_INVALID_GEOMETRY_ID};
  struct RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(s->world, &context, &query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return (sighting){.distance = INFINITY};
  const scene_instance *instance = &s->level->instances[query.hit.instID[0]];
  sighting seen = {.distance = query.ray.tfar, .material = instance->material};
  affine_normal(&instance->transform, (double[]){query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}, seen.normal);
  seen.from_behind = dvec_dot(seen.normal, direction) > 0;
  return seen;
}
