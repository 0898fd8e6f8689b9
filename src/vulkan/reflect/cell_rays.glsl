// The main function of a shader that traces the listed cells' rays. It needs trace_cell_ray.

layout(local_size_x = REFLECT_GROUP_SIZE) in;

// Rays from this share of the lobe on are its tail, which the filter may blur more widely. Less takes a reflection's
// own edge for a speck; more leaves specks near it.
const float TAIL_START = 0.8;

// The weighted mean of `count` earlier rays and one more.
CellLight add_ray(CellLight earlier, float count, CellLight ray) {
  float weight = earlier.weight * count;
  return mean_light(CellLight(weight * earlier.light + ray.weight * ray.light, weight + ray.weight,
                              weight * earlier.radius + ray.weight * ray.radius,
                              weight * earlier.distance + ray.weight * ray.distance),
                    count + 1.0);
}

// One invocation traces all of a cell's rays. Their mean waits in memory, where it costs no registers along a ray.
void main() {
  if (list_invocation() >= counts.lists[REFLECT_CELL_LIST].entries) return;
  for (uint ray = 0u; ray < view.rays; ray++) {
    uvec2 entry = cells[push.source + list_invocation()].xy;
    ivec2 cell = entry_position(entry.x);
    // Cells that share rays are stratified among themselves.
    vec2 point = spc_stratified_point(entry_extra(entry.x) != 0u ? cell / 2 : cell, ray, view.rays, view.seed);
    vec2 slope = unpack_surface(cells[cell_index(cell)]).slope;
    CellLight light = trace_cell_ray(cell_pixel(cell), slope, point, uintBitsToFloat(entry.y));
    float tail = step(TAIL_START, point.x);
    if (ray > 0u) {
      uvec4 stored = cells[push.target + cell_index(cell)];
      CellLight earlier = unpack_light(stored);
      float brought = light.weight * shown_level(light.light);
      float held = float(ray) * earlier.weight * shown_level(earlier.light);
      tail = mix(unpack_tail(stored), tail, brought / (brought + held));
      light = add_ray(earlier, float(ray), light);
    }
    for (uint served = entry_extra(entry.x) | 1u; served != 0u; served &= served - 1u) {
      int corner = findLSB(served);
      cells[push.target + cell_index(cell + ivec2(corner % 2, corner / 2))] = with_tail(pack_light(light), tail);
    }
  }
}
