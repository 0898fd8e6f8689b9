// The Khronos PBR Neutral curve, written so that it is both C and GLSL. Linear in and out.

// What is taken from all channels, for the 4% that a dielectric reflects.
float tone_offset(float least) { return least < 0.08F ? least - 6.25F * least * least : 0.04F; }

// One channel, after the offset, of a colour whose largest channel is `peak`.
float tone_compress(float channel, float peak) {
  if (peak < 0.76F) return channel;
  float top = 1.0F - 0.24F * 0.24F / (peak - 0.52F);
  float colourful = 1.0F / (0.15F * (peak - top) + 1.0F);
  return top * (channel / peak * colourful + 1.0F - colourful);
}

#ifndef __STDC__
vec3 tone_map(vec3 exposed) {
  vec3 c = exposed - tone_offset(min(exposed.r, min(exposed.g, exposed.b)));
  float peak = max(c.r, max(c.g, c.b));
  return vec3(tone_compress(c.r, peak), tone_compress(c.g, peak), tone_compress(c.b, peak));
}
#endif
