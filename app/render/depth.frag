#version 450
// Cuts holes in a surface's depth, for the prepass and for shadows.
#extension GL_GOOGLE_include_directive : require
#include "render/material.glsl"

void main() {
  float alpha = base_colour().a;
  if (HAS(FEATURE_DITHER)) {
    // The shadow filter turns one texel in every 2x2 into half a shadow.
    float threshold = (uvec2(gl_FragCoord.xy) & 1u) == uvec2(0) ? 0.35 : 0.85;
    float opacity = material_is(MATERIAL_BLEND) ? alpha : float(is_solid(alpha));
    if (opacity * (1.0 - transmission()) < threshold) discard;
  } else if (!is_solid(alpha)) {
    discard;
  }
}
