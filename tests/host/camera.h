// Cameras in the conventions that engines use.
#ifndef TESTS_HOST_CAMERA_H
#define TESTS_HOST_CAMERA_H

#include <specula/vulkan.h>

/// All zero is right-handed, Y down, forward depth, and 90 degrees both ways.
typedef struct host_lens {
  bool left_handed;
  bool y_up;  ///< in clip space, as in OpenGL
  bool reversed;
  bool infinite;
  double tangents[2];  ///< of half the field of view, across and up; an orthographic view's half extents
  double shift[2];     ///< of the picture's centre, in clip space
  double roll;         ///< radians
  double near, far;    ///< 0 means 0.05 and 1,000
  bool orthographic;
} host_lens;

typedef struct host_camera {
  spc_vk_camera matrices;
  /// The point at clip (x, y) and distance t ahead is `eye + t * (x * across + y * down + ahead)`.
  double across[3], down[3], ahead[3];
  double depth_terms[2];  ///< its depth is `depth_terms[0] + depth_terms[1] / t`
} host_camera;

host_camera host_aim(const host_lens *lens, const double eye[3], const float forward[3], const float up[3]);

#endif
