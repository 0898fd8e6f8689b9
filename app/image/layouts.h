// The ways in which one flat image holds the whole sphere.
#ifndef APP_IMAGE_LAYOUTS_H
#define APP_IMAGE_LAYOUTS_H

#include "image/cube.h"

typedef enum image_layout {
  LAYOUT_PANORAMA,
  LAYOUT_HORIZONTAL_CROSS,
  LAYOUT_VERTICAL_CROSS,
  LAYOUT_HORIZONTAL_STRIP,
  LAYOUT_VERTICAL_STRIP,
  LAYOUT_OPENEXR_CUBE,
} image_layout;

/// Tells by the shape, and for a cross by the content. `openexr_cube` is an EXR header's claim. The fault lists the
/// layouts.
bool layout_of(const float_image *image, bool openexr_cube, image_layout *layout, fault *why);

/// Such as "a horizontal cross".
const char *layout_name(image_layout layout);

/// Copies the faces out of any layout but a panorama.
bool layout_unfold(const float_image *image, image_layout layout, float_cube *cube, fault *why);

/// The outer pixels of OpenEXR's faces lie on the cube's edges. This makes a cube, about twice as
/// fine, whose texels lie where a GPU's do.
bool layout_centre_texels(const float_cube *edged, float_cube *cube, fault *why);

#endif
