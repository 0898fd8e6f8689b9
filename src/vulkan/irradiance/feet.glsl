// Where a sample's rays start. The light that it gives to a surface should be the light at that surface, which can be a
// cell away. So a ray that leaves one of the sample's planes starts at its foot: the point just over that plane.

// The unit normals of a sample's planes, as columns; 0 for one that is unused.
mat4x3 plane_normals(uvec4 planes) {
  mat4x3 normals = transpose(mat3x4(spc_bytes(planes.x), spc_bytes(planes.y), spc_bytes(planes.z)));
  return (normals - SPC_SIGNED_BYTE_ZERO) / SPC_SIGNED_BYTE_SCALE;
}

// In metres from the sample. Where planes meet, a ray chooses among their feet by how squarely it leaves each.
vec3 ray_start(Sample s, vec3 direction, float random) {
  mat4x3 normals = plane_normals(volume_vectors[record_of(s.index)]);
  vec4 feet = uintBitsToFloat(work[WORK_FEET(push.capacity) + s.index]);
  vec4 leaving = max(-direction * normals, 0.0) * step(0.0, feet), chances = leaving * leaving;
  float left = random * dot(chances, vec4(1));
  vec3 offset = vec3(0);
  for (int i = 0; i < 4; i++) {
    offset = left >= 0.0 && chances[i] > 0.0 ? normals[i] * feet[i] : offset;
    left -= chances[i];
  }
  return offset * s.cell;
}
