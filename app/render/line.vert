#version 450
// The 12 edges of the unit box, or three circles of the unit sphere.
#extension GL_GOOGLE_include_directive : require
#include "render/blocks.h"

layout(push_constant) uniform Line { line_block line; };

layout(location = 0) out vec3 v_colour;

void main() {
  bool sphere = line.colour.w != 0.0;
  int segments = sphere ? LINE_SEGMENTS : 4;
  int end = gl_VertexIndex & 1, segment = gl_VertexIndex / 2 % segments, axis = gl_VertexIndex / 2 / segments;
  float angle = radians(360.0) * float(segment + end) / LINE_SEGMENTS;
  vec3 p = sphere ? vec3(cos(angle), sin(angle), 0) : 2.0 * vec3(segment & 1, segment >> 1, end) - 1.0;
  p = axis == 0 ? p : axis == 1 ? p.yzx : p.zxy;
  gl_Position = vec4(p, 1) * mat4(line.to_clip[0], line.to_clip[1], line.to_clip[2], line.to_clip[3]);
  gl_Position.z *= 1.01;  // a shape often lies in the walls
  v_colour = line.colour.rgb;
}
