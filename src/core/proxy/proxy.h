// What a proxy holds, and what a GPU backend needs to copy it.
#ifndef SPECULA_CORE_PROXY_PROXY_H
#define SPECULA_CORE_PROXY_PROXY_H

#include "core/proxy/mesh.h"

#define SPCI_NO_SLOT UINT32_MAX

/// What each instance tells shaders of its mesh.
typedef struct spci_mesh_record {
  float grid_origin[3];
  uint32_t nodes;  ///< the index of a vector
  float grid_step[3];
  uint32_t triangles;  ///< the same
  uint32_t maps;       ///< the index of a word, with the instance's flags
  float error;         ///< in the mesh's units
  float emission_scale;
  uint32_t moving;  ///< 1 if the instance is dynamic, and has moved or changed its pose since the last update
} spci_mesh_record;

/// A slot is in use while its generation is odd.
typedef struct spci_mesh_slot {
  uint32_t generation;
  uint32_t next;  ///< the mesh at the next higher address or, if unused, the next unused slot
  uint32_t instance_count;
  uint32_t static_count;  ///< of those instances
  uint32_t pose;          ///< counts its deformations
  bool needs_upload;
  bool bounds_changed;  ///< since its instances were last placed
  uint64_t offset;      ///< bytes from the start of the proxy's meshes
  uint64_t part;        ///< the serial of the part that it came with, or 0
  spci_mesh_header header;
  float centre[3], half[3];  ///< of header.bounds, which follow a deformable mesh's pose
  spci_mesh_record record;   ///< its grid is over those bounds
} spci_mesh_slot;

/// An instance as shaders read it.
typedef struct spci_instance_record {
  float to_mesh[3][4];  ///< rows, for positions from the table's origin
  spci_mesh_record mesh;
} spci_instance_record;

/// A box from the table's origin, padded so that each corner is read at once.
typedef struct spci_padded_box {
  float low[4], high[4];
} spci_padded_box;

/// One that holds nothing has no layers.
typedef struct spci_instance_side {
  float centre[3];
  uint32_t child;
  float half[3];
  uint32_t layers;
} spci_instance_side;

/// A node of the tree over instances.
typedef struct spci_instance_node {
  spci_instance_side sides[2];
} spci_instance_node;

/// A light as shaders read it.
typedef struct spci_light_record {
  float position[3];
  uint32_t type;
  float direction[3];
  float inverse_range;
  float colour[3];
  float radius;
  float cone_scale, cone_offset;  ///< take the cosine from its axis to 0 at the cone's rim, and 1 at its inner angle
  uint32_t reserved[2];
} spci_light_record;

_Static_assert(sizeof(spci_instance_record) == (size_t)SPC_INSTANCE_VECTORS * SPCI_VECTOR_BYTES &&
                   sizeof(spci_instance_node) == (size_t)SPC_INSTANCE_NODE_VECTORS * SPCI_VECTOR_BYTES &&
                   sizeof(spci_light_record) == (size_t)SPC_LIGHT_VECTORS * SPCI_VECTOR_BYTES,
               "shaders know these sizes");

typedef struct spci_instance_slot {
  uint32_t generation;
  uint32_t next;  ///< the next unused slot
  uint32_t mesh;
  uint32_t layers;
  bool dynamic, hidden;
  bool outdated;  ///< its record and box are
  bool moved;     ///< since the last update
  spc_transform transform;
} spci_instance_slot;

/// A span of the bytes that shaders read.
typedef struct spci_span {
  uint64_t offset, size;
} spci_span;

struct spc_proxy {
  spc_proxy_desc desc;
  char *bytes;  ///< what shaders read: the table, then the meshes from `meshes_offset`
  uint64_t instances_offset, lights_offset, meshes_offset;

  spci_mesh_slot *meshes;
  uint32_t first_mesh, unused_mesh;  ///< the heads of the two lists
  uint32_t *packed;                  ///< a link of the first list, before which no gap lies between meshes
  uint64_t packed_bytes;             ///< what those meshes take
  uint64_t last_part;                ///< the last serial given
  spci_instance_slot *instances;
  uint32_t instance_slots;  ///< how many have ever been used
  uint32_t unused_instance;
  spc_light *lights;
  uint32_t light_count;

  double origin[3];        ///< of the table
  uint64_t *keys;          ///< scratch for sorting: two for each instance
  spci_padded_box *boxes;  ///< one for each instance, and then one for each node
  uint32_t node_count;
  float built_area;  ///< the nodes' areas summed, when the tree was last built

  /// What has changed since the table was last written.
  struct {
    bool meshes, membership, transforms, lights;
  } changed;
  bool has_moving;  ///< the table marks an instance as moving, which the next update must undo if it has stopped

  /// These count changes, for whoever keeps something that was worked out from the proxy.
  struct {
    uint64_t static_instances, dynamic_instances, lights;
  } revisions;
  bool has_backend;
};

static inline uint64_t spci_proxy_size(const spc_proxy *proxy) { return proxy->meshes_offset + proxy->desc.mesh_bytes; }

static inline const char *spci_mesh_bytes(const spc_proxy *proxy, const spci_mesh_slot *mesh) {
  return proxy->bytes + proxy->meshes_offset + mesh->offset;
}

static inline bool spci_is_visible(const spci_instance_slot *slot) { return slot->generation % 2 && !slot->hidden; }

/// From the table's origin, as of the last update in which it was visible.
static inline spci_box spci_instance_box(const spc_proxy *proxy, uint32_t index) {
  const spci_padded_box *box = &proxy->boxes[index];
  return (spci_box){{box->low[0], box->low[1], box->low[2]}, {box->high[0], box->high[1], box->high[2]}};
}

// meshes.c

spc_result spci_find_mesh(const spc_proxy *proxy, spc_mesh_id id, spci_mesh_slot **mesh, spc_error *error);

/// As spc_add_mesh, for bytes that spc_check_mesh has passed.
spc_result spci_add_checked_mesh(spc_proxy *proxy, const void *data, size_t size, spc_mesh_id *id, spc_error *error);

/// Removes the mesh that a link of the list by address names. It must have no instances.
void spci_unlink_mesh(spc_proxy *proxy, uint32_t *link);

/// Gives a deformable mesh the bounds of its new pose.
void spci_set_mesh_bounds(spc_proxy *proxy, spci_mesh_slot *mesh, const spci_box *bounds);

// instances.c

spc_result spci_check_transform(const spc_transform *transform, spc_error *error);

// instance_tree.c

/// Fits the tree to the visible instances' boxes, and builds it again if `rebuild` is set or it has become loose.
void spci_update_instance_tree(spc_proxy *proxy, bool rebuild);

// lights.c

void spci_write_lights(spc_proxy *proxy);

// proxy_table.c

#define SPCI_TABLE_SPANS 3

/// Brings the table up to date, with its origin near `eye`. Returns how many spans of `bytes` changed.
uint32_t spci_write_proxy_table(spc_proxy *proxy, const double eye[3], spci_span spans[SPCI_TABLE_SPANS]);

#endif
