// The main function of a shader that traces the listed cells' rays. It needs trace_cell_ray.

layout(local_size_x = REFLECT_GROUP_SIZE) in;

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
    uvec3 entry = cells[push.source + list_invocation()].xyz;
    ivec2 cell = entry_position(entry.x);
    // Cells that share rays are stratified among themselves.
    int halvings = int(entry.z != 1u) + int(entry.z == LARGE_BLOCK_BITS);
    vec2 point = spc_stratified_point(cell >> halvings, ray, view.rays, view.seed);
    vec2 slope = unpack_surface(cells[cell_index(cell)]).slope;
    CellLight light = trace_cell_ray(cell_pixel(cell), slope, point, uintBitsToFloat(entry.y));
    if (ray > 0u) light = add_ray(unpack_light(cells[push.target + cell_index(cell)]), float(ray), light);
    entry = cells[push.source + list_invocation()].xyz;
    for (uint served = entry.z; served != 0u; served &= served - 1u) {
      cells[push.target + cell_index(entry_position(entry.x) + served_offset(findLSB(served)))] = pack_light(light);
    }
  }
}
