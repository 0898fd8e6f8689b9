// The shoulder of the Khronos PBR Neutral curve, written so that it is both C and GLSL. Its toe is
// left out: it takes 4% from every channel, which crushes and tints the dim parts of a room.

// One channel of a colour whose largest channel is `peak`. Linear in and out.
float tone_compress(float channel, float peak) {
  if (peak < 0.76F) return channel;
  float top = 1.0F - 0.24F * 0.24F / (peak - 0.52F);
  float colourful = 1.0F / (0.15F * (peak - top) + 1.0F);
  return top * (channel / peak * colourful + 1.0F - colourful);
}

#ifndef __STDC__
vec3 tone_map(vec3 exposed) {
  float peak = max(exposed.r, max(exposed.g, exposed.b));
  return vec3(tone_compress(exposed.r, peak), tone_compress(exposed.g, peak), tone_compress(exposed.b, peak));
}
#endif
