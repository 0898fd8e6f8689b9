// The split-sum table of the GGX specular lobe (Karis 2013), with height-correlated Smith masking.
#ifndef APP_RENDER_BRDF_H
#define APP_RENDER_BRDF_H

#include <stdint.h>

/// Single-scattered reflectance is `f0 * terms[0] + terms[1]`. Alpha is roughness squared.
void brdf_integrate(float n_dot_v, float roughness, float terms[2]);

/// Writes size x size pairs of terms, at texel centres: N.V rises along a row, and roughness from row to row.
void brdf_table(uint32_t size, float *terms);

#endif
