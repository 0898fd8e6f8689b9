// What a point of a surface sees, and so what it should reflect.
#ifndef APP_CHECK_SURROUNDINGS_H
#define APP_CHECK_SURROUNDINGS_H

#include "scene/scene.h"

// It is odd, so that one pixel is the mirror ray's. With half as many, a window's bars make the truth noisy.
enum { TRUE_PICTURE_SIDE = 99 };

typedef struct true_picture {
  scene_camera camera;
  double right[3], half_width;  ///< the second at unit depth
  float rgb[TRUE_PICTURE_SIDE * TRUE_PICTURE_SIDE * 3];
} true_picture;

/// The picture along the mirror ray holds 98% of a glossy lobe. The rest still matters where it meets a window that is
/// a hundred times as bright as the room, so a wide picture along the geometric normal supplies it.
typedef struct surroundings {
  true_picture along_mirror, wide;
  double to_eye[3];
} surroundings;

/// The colours that count as exact: all between `low` and `high`.
typedef struct colour_range {
  double low[3], high[3];
} colour_range;

/// Sets both cameras from unit vectors. The caller then draws their pictures, from the surface.
void surroundings_aim(surroundings *seen, const double to_eye[3], const float mirror[3], const float normal[3]);

colour_range surroundings_in_mirror(const surroundings *seen);

/// The GGX lobe's mean about the mirror ray, and about four rays that are off by as much as a mirror's may be.
colour_range surroundings_in_gloss(const surroundings *seen, double roughness);

/// The mean of the picture along the mirror ray.
double surroundings_brightness(const surroundings *seen);

#endif
