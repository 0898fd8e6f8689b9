#version 450
// Cuts holes in a surface's depth, for the prepass and for shadows.
#extension GL_GOOGLE_include_directive : require
#include "render/material.glsl"

void main() {
  float alpha = base_colour().a;
  if (HAS(FEATURE_DITHER)) {
    // The shadow filter averages a 2x2 pattern exactly, so glass casts its shadow in quarters.
    uvec2 cell = uvec2(gl_FragCoord.xy) & 1u;
    float threshold = (float(2u * (cell.x ^ cell.y) + cell.y) + 0.5) / 4.0;
    float opacity = material_is(MATERIAL_BLEND) ? alpha : float(is_solid(alpha));
    if (opacity * (1.0 - transmission()) < threshold) discard;
  } else if (!is_solid(alpha)) {
    discard;
  }
}
