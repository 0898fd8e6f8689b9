// 1,000 moving instances and ten skinned meshes, all swaying tubes of 5,000 triangles that are 2 m tall at full size.
#ifndef BENCH_MOVING_CROWD_H
#define BENCH_MOVING_CROWD_H

#include <specula/vulkan_proxy.h>

#include "gpu/resource.h"

enum { CROWD_MOVING = 1000, CROWD_SKINNED = 10, CROWD_TRIANGLES = 5000, CROWD_MESH_BYTES = 8 << 20 };

/// Where the crowd is, in metres. The skinned meshes stand on a circle around `centre`, at full size.
typedef struct crowd_layout {
  double centre[3];  ///< on the floor
  double width;      ///< of the square that the moving instances are spread over
  double height;     ///< up to which they fly
  float scale;       ///< of each of them
} crowd_layout;

typedef struct crowd {
  crowd_layout layout;
  gpu_buffer staging, vertices;
  spc_instance_desc instances[CROWD_MOVING];
  spc_instance_id ids[CROWD_MOVING];
  spc_vk_deformation poses[CROWD_SKINNED];
} crowd;

/// Call crowd_close afterwards, even on failure.
bool crowd_open(crowd *c, gpu *g, spc_proxy *proxy, const crowd_layout *layout, fault *why);
void crowd_close(crowd *c, gpu *g);

/// The host's own work: sets the transforms of `instances`, and records the upload of the vertices that `poses` name.
void crowd_animate(crowd *c, VkCommandBuffer commands, double seconds);

/// Gives the proxy those transforms.
spc_result crowd_move(const crowd *c, spc_proxy *proxy, spc_error *error);

/// Builds a tube in the first skinned mesh's present pose.
spc_result crowd_build_mesh(const crowd *c, bool deformable, spc_allocation *mesh, spc_error *error);

#endif
