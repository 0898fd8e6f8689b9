#include "render/brdf.h"

#include <math.h>

enum { SAMPLES = 512 };

// Smith's Lambda for GGX.
static float shadowing(float cosine, float alpha) {
  return 0.5F * (sqrtf(1 + alpha * alpha * (1 - cosine * cosine) / (cosine * cosine)) - 1);
}

// Half vectors are drawn from the visible normals, as a spherical cap (Dupuy and Benyoub 2023).
// All of the estimator then cancels but Fresnel and G2 / G1, which are both at most 1.
void brdf_integrate(float n_dot_v, float roughness, float terms[2]) {
  const float alpha = roughness * roughness;
  const float vz = fminf(fmaxf(n_dot_v, 1e-4F), 1);
  const float vx = sqrtf(1 - vz * vz);
  const float stretch = 1 / hypotf(alpha * vx, vz);
  const float masked = 1 + shadowing(vz, alpha);
  float turn[2] = {1, 0};
  float total = 0;
  float grazing = 0;
  for (int i = 0; i < SAMPLES; i++) {
    const float height = (1 - ((float)i + 0.5F) / SAMPLES) * (1 + vz * stretch);
    const float z = height - vz * stretch;
    const float ring = sqrtf(fmaxf(1 - z * z, 0));
    const float h[3] = {alpha * (ring * turn[0] + alpha * vx * stretch), alpha * ring * turn[1], height};
    const float unit = 1 / sqrtf(h[0] * h[0] + h[1] * h[1] + h[2] * h[2]);
    const float v_dot_h = (vx * h[0] + vz * h[2]) * unit;
    const float lz = fminf(2 * v_dot_h * h[2] * unit - vz, 1);
    if (lz > 0) {
      const float weight = masked / (masked + shadowing(lz, alpha));
      const float edge = fmaxf(1 - v_dot_h, 0);
      total += weight;
      grazing += weight * edge * edge * edge * edge * edge;
    }
    const float x = -0.73736888F * turn[0] - 0.67549029F * turn[1];  // on by the golden angle
    turn[1] = 0.67549029F * turn[0] - 0.73736888F * turn[1];
    turn[0] = x;
  }
  terms[0] = (total - grazing) / SAMPLES;
  terms[1] = grazing / SAMPLES;
}

void brdf_table(uint32_t size, float *terms) {
  for (uint32_t y = 0; y < size; y++) {
    for (uint32_t x = 0; x < size; x++, terms += 2) {
      brdf_integrate(((float)x + 0.5F) / (float)size, ((float)y + 0.5F) / (float)size, terms);
    }
  }
}
