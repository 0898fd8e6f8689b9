#version 450
// One triangle over the whole target, at the depth given as the instance: DEPTH_SKY or DEPTH_MASKED.

void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, gl_InstanceIndex, 1); }
