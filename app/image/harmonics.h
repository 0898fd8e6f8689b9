// The first nine real spherical harmonics, in the order and with the signs of Ramamoorthi and
// Hanrahan 2001, "An Efficient Representation for Irradiance Environment Maps":
// 1, y, z, x, xy, yz, 3z^2 - 1, xz, x^2 - y^2, each normalised over the sphere.
#ifndef APP_IMAGE_HARMONICS_H
#define APP_IMAGE_HARMONICS_H

#include "image/flip.h"

#define HARMONIC_COUNT 9

typedef struct harmonics {
  double rgb[HARMONIC_COUNT][3];
} harmonics;

/// The coefficients of the cube's radiance, for directions mirrored as given.
harmonics harmonics_project(const float_cube *cube, cube_mirror mirror);

/// Those of irradiance / pi.
harmonics harmonics_irradiance(harmonics radiance);

#endif
