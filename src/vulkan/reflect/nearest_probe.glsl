// The nearest probe makes up the irradiance that the volume lacks, as under a moving object, or else the sky would show
// indoors. `light` is multiplied by its coverage, which is in w.
vec4 complete_from_nearest_probe(vec4 light, vec3 position, vec3 normal) {
  for (uint record = grid[grid_index(position)].x & 0xffffu; light.a < 1.0 && record != SPC_NO_RECORD; light.a = 1.0) {
    light.rgb += (1.0 - light.a) * spc_probe_light(spc_probe(record), true, normal, 0.0);
  }
  return light;
}
