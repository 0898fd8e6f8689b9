#version 450
// Masks, by depth, the pixels that edges.comp did not note.

layout(set = 2, binding = 6, r32f) uniform readonly image2D note_image;

void main() {
  if (imageLoad(note_image, ivec2(gl_FragCoord.xy)).r != 0.0) discard;
}
