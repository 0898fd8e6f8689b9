#include "image/layouts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FLIP_X = 1, FLIP_Y = 2 };

typedef struct face_cell {
  uint32_t column, row, flips;
} face_cell;

typedef struct grid_layout {
  const char *name;
  uint32_t columns, rows;
  face_cell faces[6];
} grid_layout;

static const grid_layout layouts[] = {
    [LAYOUT_PANORAMA] = {.name = "a panorama"},
    [LAYOUT_HORIZONTAL_CROSS] = {"a horizontal cross",
                                 4,
                                 3,
                                 {{2, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 2, 0}, {1, 1, 0}, {3, 1, 0}}},
    [LAYOUT_VERTICAL_CROSS] = {"a vertical cross",
                               3,
                               4,
                               {{2, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 2, 0}, {1, 1, 0}, {1, 3, FLIP_X | FLIP_Y}}},
    [LAYOUT_HORIZONTAL_STRIP] = {"a horizontal strip",
                                 6,
                                 1,
                                 {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {5, 0, 0}}},
    [LAYOUT_VERTICAL_STRIP] = {"a vertical strip",
                               1,
                               6,
                               {{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 3, 0}, {0, 4, 0}, {0, 5, 0}}},
    [LAYOUT_OPENEXR_CUBE] =
        {"OpenEXR's cube layout",
         1,
         6,
         {{0, 0, FLIP_X}, {0, 1, FLIP_X}, {0, 2, FLIP_Y}, {0, 3, FLIP_Y}, {0, 4, FLIP_X}, {0, 5, FLIP_X}}},
};

const char *layout_name(image_layout layout) { return layouts[layout].name; }

static bool fits(const float_image *image, const grid_layout *grid) {
  return image->width % grid->columns == 0 && image->height == image->width / grid->columns * grid->rows;
}

bool layout_of(const float_image *image, bool openexr_cube, image_layout *layout, fault *why) {
  for (*layout = LAYOUT_HORIZONTAL_CROSS; *layout <= LAYOUT_VERTICAL_STRIP; ++*layout) {
    if (!fits(image, &layouts[*layout])) continue;
    if (openexr_cube && *layout == LAYOUT_VERTICAL_STRIP) *layout = LAYOUT_OPENEXR_CUBE;
    return true;
  }
  *layout = LAYOUT_PANORAMA;  // stitching and resizing often leave one a pixel or two from 2:1
  if (100 * labs((long)image->width - 2 * (long)image->height) <= image->width) return true;
  return fault_set(why,
                   "%ux%u is no known layout; use a panorama (2:1), a cross (4:3 or 3:4), a strip (6:1 or 1:6), "
                   "or a folder of six square faces",
                   image->width, image->height);
}

static const float *pixel_at(const float_image *image, size_t x, size_t y) {
  return image->rgb + 3 * (y * image->width + x);
}

static bool holds_face(const grid_layout *grid, uint32_t column, uint32_t row) {
  for (int face = 0; face < 6; face++) {
    if (grid->faces[face].column == column && grid->faces[face].row == row) return true;
  }
  return false;
}

bool layout_has_stray_picture(const float_image *image, image_layout layout) {
  const grid_layout *grid = &layouts[layout];
  if (grid->columns * grid->rows <= 6) return false;
  const float *background = image->rgb;
  uint32_t size = image->width / grid->columns;
  size_t stray = 0;
  for (uint32_t y = 0; y < image->height; y++) {
    for (uint32_t x = 0; x < image->width; x++) {
      if (holds_face(grid, x / size, y / size)) continue;
      const float *pixel = pixel_at(image, x, y);
      float difference = 0;
      for (int c = 0; c < 3; c++) difference += fabsf(pixel[c] - background[c]);
      stray += difference > 0.01f + 0.05f * background[1];
    }
  }
  return stray > cube_texel_count(size) / 2;
}

bool layout_unfold(const float_image *image, image_layout layout, float_cube *cube, fault *why) {
  const grid_layout *grid = &layouts[layout];
  uint32_t size = image->width / grid->columns;
  if (!float_cube_create(size, cube, why)) return false;
  for (uint32_t face = 0; face < 6; face++) {
    face_cell cell = grid->faces[face];
    for (uint32_t y = 0; y < size; y++) {
      uint32_t row = cell.row * size + (cell.flips & FLIP_Y ? size - 1 - y : y);
      for (uint32_t x = 0; x < size; x++) {
        uint32_t column = cell.column * size + (cell.flips & FLIP_X ? size - 1 - x : x);
        memcpy(cube_texel(cube, face, x, y), pixel_at(image, column, row), 3 * sizeof(float));
      }
    }
  }
  return true;
}

// Texel x lies a quarter of the way from pixel (x + 1) / 2 towards the other pixel beside it.
static void blend_quarters(const float_cube *edged, uint32_t face, uint32_t x, uint32_t y, float rgb[3]) {
  for (uint32_t tap = 0; tap < 4; tap++) {
    uint32_t right = tap & 1, down = tap >> 1;
    float weight = (right == x % 2 ? 0.75f : 0.25f) * (down == y % 2 ? 0.75f : 0.25f);
    for (int c = 0; c < 3; c++) rgb[c] += weight * cube_texel(edged, face, x / 2 + right, y / 2 + down)[c];
  }
}

bool layout_centre_texels(const float_cube *edged, float_cube *cube, fault *why) {
  uint32_t size = 2 * (edged->size - 1);
  // At the largest sizes half a texel is not worth four times the memory.
  if (size == 0 || size > CUBE_MAX_SIZE) return cube_resize(edged, edged->size, cube, why);
  if (!float_cube_create(size, cube, why)) return false;
  for (uint32_t face = 0; face < 6; face++) {
    for (uint32_t y = 0; y < size; y++) {
      for (uint32_t x = 0; x < size; x++) blend_quarters(edged, face, x, y, cube_texel(cube, face, x, y));
    }
  }
  return true;
}
