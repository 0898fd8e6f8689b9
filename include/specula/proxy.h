// The proxy: a simplified copy of the scene, which rays are traced against. No Vulkan, no files.
//
// A mesh is a block of bytes that holds triangles, their colours and a bounding volume hierarchy (BVH).
// It is the same in memory, in a file and on the GPU. A proxy holds meshes, instances of them, and lights.
// Calls on one proxy need the host's own synchronisation. Meshes may be built on any thread.
#ifndef SPECULA_PROXY_H
#define SPECULA_PROXY_H

#include "specula.h"

#ifdef __cplusplus
extern "C" {
#endif

// Meshes

#define SPC_MESH_VERSION 1
#define SPC_MAX_MESH_TRIANGLES 4194304
#define SPC_MAX_MAP_SIZE 1024  // columns or rows

/// A grid of colours over one triangle (a, b, c). The texel at `first + row * columns + column` is the colour at
/// `a + (b - a) * column / (columns - 1) + (c - a) * row / (rows - 1)`. Each cell is interpolated as two triangles, so
/// a 2 by 2 map holds the colours at a, b and c, and then one that is never read. A 1 by 1 map is one flat colour.
typedef struct spc_colour_map {
  uint32_t first;
  uint16_t columns;  ///< 0 for no map: the mesh's own colour or emission is used
  uint16_t rows;
} spc_colour_map;

/// What one triangle looks like.
typedef struct spc_triangle_surface {
  spc_colour_map colour;    ///< linear reflectance, then opacity
  spc_colour_map emission;  ///< radiance; the fourth value is ignored
  uint32_t layers;
} spc_triangle_surface;

typedef struct spc_mesh_desc {
  uint32_t size;
  uint32_t vertex_count;
  const float *positions;    ///< in the mesh's own frame
  uint32_t position_stride;  ///< in bytes; default 12
  uint32_t triangle_count;
  const uint32_t *indices;  ///< three for each triangle; null takes the vertices in order
  /// Reflectance from 0 to 1, then opacity, which is the share of rays that it stops. Default 0.5, 0.5, 0.5, 1.
  float colour[4];
  float emission[3];                     ///< radiance
  uint32_t layers;                       ///< default all
  const spc_triangle_surface *surfaces;  ///< optional: one for each triangle, in place of the three fields above
  const float *texels;                   ///< four floats each, for the maps of `surfaces`
  uint32_t texel_count;
  /// How far the triangles may lie from the surface that the host draws, in the mesh's units. A ray that leaves a
  /// drawn surface ignores that surface's own triangles within this distance.
  float error;
  bool deformable;  ///< keep the indices, so that the GPU can move the vertices
  bool shadowless;  ///< shadow rays pass through it, as they should through a sky dome or a bulb
  spc_allocator allocator;
} spc_mesh_desc;

SPC_DEFAULTS(spc_mesh_desc, spc_default_mesh_desc, spc_init_mesh_desc);

/// Bytes that the library allocated for the host.
typedef struct spc_allocation {
  void *data;
  size_t size;
  spc_allocator allocator;
} spc_allocation;

/// Accepts zeroed bytes, and leaves them so.
SPC_API void spc_free_allocation(spc_allocation *bytes);

/// Builds a mesh and its BVH. A position that is not finite is refused. Triangles with no area are left out, unless the
/// mesh is deformable. Maps with equal texels are stored once.
SPC_API spc_result spc_build_mesh(const spc_mesh_desc *desc, spc_allocation *mesh, spc_error *error);

typedef struct spc_mesh_info {
  uint32_t size;
  uint32_t triangle_count;  ///< as stored: a rigid mesh keeps some long triangles more than once, for speed
  uint32_t node_count;
  uint32_t vertex_count;  ///< 0 unless the mesh is deformable
  float error;
  float low[3], high[3];  ///< its bounds
} spc_mesh_info;

/// Checks every index and number in a mesh, whose bytes need no alignment. Tracing a mesh that passes always ends,
/// and reads nothing outside it. `info` is optional, and its `size` must be set.
SPC_API spc_result spc_check_mesh(const void *data, size_t size, spc_mesh_info *info, spc_error *error);

// The proxy

typedef struct spc_proxy spc_proxy;

/// All zero is no mesh, or no instance. An id is stale once what it names has been removed.
typedef struct spc_mesh_id {
  uint32_t index, generation;
} spc_mesh_id;

typedef struct spc_instance_id {
  uint32_t index, generation;
} spc_instance_id;

#define SPC_MAX_INSTANCES 1048576
#define SPC_MAX_LIGHTS 1024

/// A proxy allocates all its memory when it is created.
typedef struct spc_proxy_desc {
  uint32_t size;
  uint32_t max_meshes;     ///< default 256
  uint32_t max_instances;  ///< default 1,024
  uint32_t max_lights;     ///< default 32; with 0, the passes that trace the proxy compile more quickly
  uint64_t mesh_bytes;     ///< for all meshes together, at most 2 GiB; default 4 MiB
  spc_allocator allocator;
} spc_proxy_desc;

SPC_DEFAULTS(spc_proxy_desc, spc_default_proxy_desc, spc_init_proxy_desc);
SPC_API spc_result spc_create_proxy(const spc_proxy_desc *desc, spc_proxy **proxy, spc_error *error);
SPC_API void spc_destroy_proxy(spc_proxy *proxy);

/// Checks a mesh as spc_check_mesh does, and copies it. It takes `size` of the proxy's mesh_bytes.
SPC_API spc_result spc_add_mesh(spc_proxy *proxy, const void *data, size_t size, spc_mesh_id *id, spc_error *error);

/// Refuses a mesh that still has instances.
SPC_API spc_result spc_remove_mesh(spc_proxy *proxy, spc_mesh_id id, spc_error *error);

/// Takes a point p of a mesh to `axes[0] * p.x + axes[1] * p.y + axes[2] * p.z + position`. It may scale, shear and
/// mirror, but must be finite and have an inverse.
typedef struct spc_transform {
  float axes[3][3];
  double position[3];
} spc_transform;

typedef struct spc_instance_desc {
  uint32_t size;
  spc_mesh_id mesh;
  uint32_t layers;          ///< a ray needs a layer in common with this and with the triangle; default all
  spc_transform transform;  ///< default the identity
  bool dynamic;             ///< it is left out of the probes' captures, so it is always shaded from its own colours
  bool hidden;
} spc_instance_desc;

SPC_DEFAULTS(spc_instance_desc, spc_default_instance_desc, spc_init_instance_desc);
SPC_API spc_result spc_add_instance(spc_proxy *proxy, const spc_instance_desc *desc, spc_instance_id *id,
                                    spc_error *error);
SPC_API spc_result spc_move_instance(spc_proxy *proxy, spc_instance_id id, const spc_transform *transform,
                                     spc_error *error);
SPC_API spc_result spc_hide_instance(spc_proxy *proxy, spc_instance_id id, bool hidden, spc_error *error);
SPC_API spc_result spc_remove_instance(spc_proxy *proxy, spc_instance_id id, spc_error *error);

// Lights

typedef enum spc_light_type { SPC_LIGHT_DIRECTIONAL = 0, SPC_LIGHT_POINT = 1, SPC_LIGHT_SPOT = 2 } spc_light_type;

/// A light as KHR_lights_punctual defines it, in the units of the host's radiance.
typedef struct spc_light {
  spc_light_type type;
  float colour[3];  ///< times its intensity: lux for a directional light, and candela for the others
  double position[3];
  float direction[3];  ///< in which the light travels; of any length but 0, and ignored for a point light
  float range;         ///< metres at which it has faded to nothing; 0 for no limit
  float inner_angle;   ///< of a spot, in radians from its axis
  float outer_angle;
  float radius;  ///< triangles within this distance of the light, such as its own bulb, cast no shadow
  uint32_t reserved[3];
} spc_light;

/// Replaces the lights that shade the proxy's own colours.
SPC_API spc_result spc_set_lights(spc_proxy *proxy, const spc_light *lights, uint32_t count, spc_error *error);

/// The bytes that proxy.glsl reads, with positions measured from `origin`, for a host that uploads them itself. They
/// last until the next call on the proxy, which must have no spc_vk_proxy.
SPC_API spc_result spc_get_proxy_bytes(spc_proxy *proxy, const double origin[3], spc_bytes *bytes, spc_error *error);

#ifdef __cplusplus
}
#endif

#endif
