// A grid about the eye that lists the eight probes most likely to have seen a hit in each of its cells. Along each axis
// the cells grow with their distance from the eye, so it reaches any hit, on screen or off.

// Cells for each doubling of that distance. The grid reaches 2 ^ (12 / this) of its units, and its last cells go on.
const float GRID_CELLS_PER_OCTAVE = 2.0;

uint grid_index(vec3 position) {
  vec3 place = sign(position) * log2(1.0 + abs(position) / counts.grid_unit) * GRID_CELLS_PER_OCTAVE;
  uvec3 cell = uvec3(clamp(place + float(REFLECT_GRID_SIDE / 2), 0.0, float(REFLECT_GRID_SIDE - 1)));
  return (cell.z * REFLECT_GRID_SIDE + cell.y) * REFLECT_GRID_SIDE + cell.x;
}

// `place` is in cells from the grid's corner.
vec3 grid_position(vec3 place, float unit) {
  place -= float(REFLECT_GRID_SIDE / 2);
  return sign(place) * (exp2(abs(place) / GRID_CELLS_PER_OCTAVE) - 1.0) * unit;
}
