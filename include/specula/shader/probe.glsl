// Reading one probe: its shape, its frame and its cubes.

// A key is a positive float with a record in its last bits, so that min and max sort both at once.
// Among equal values the lower record wins.
float spc_key(float value, uint record) { return uintBitsToFloat((floatBitsToUint(value) | 1023u) ^ record); }
uint spc_key_record(float key) { return ~floatBitsToUint(key) & 1023u; }
float spc_key_value(float key) { return uintBitsToFloat(floatBitsToUint(key) & ~1023u); }

// Puts a key among four that are in falling order, and returns the one that no longer fits.
float spc_insert(inout vec4 keys, float key) {
  float dropped = min(keys.w, key);
  keys = max(keys, vec4(key, min(keys.xyz, key)));
  return dropped;
}

// What a lookup needs of a record. Distances in its frame are in units of its range, as stored.
struct SpcProbe {
  uint record;
  uint flags;
  uint pool;
  float cube;
  vec3 capture;
  float range;
};

SpcProbe spc_probe(uint record) {
  SpcProbe probe;
  probe.record = record;
  probe.flags = SPC_FIELD(record, flags);
  probe.pool = uint(SPC_POOLS) > 1u ? SPC_FIELD(record, pool) : 0u;
  probe.cube = SPC_FIELD(record, cube);
  probe.capture = SPC_FIELD(record, capture);
  probe.range = SPC_FIELD(record, range);
  return probe;
}

// The mode that this probe is looked up in, in this view.
uint spc_parallax(uint flags) {
  uint most = (flags & SPC_RECORD_DISTANCE) != 0u ? SPC_PARALLAX_DISTANCE : SPC_PARALLAX_SHAPE;
  return min(min(flags & SPC_RECORD_PARALLAX, most), min(SPC_HEADER.parallax, uint(SPC_MAX_PARALLAX)));
}

// A point (w = 1) or a direction (w = 0) in the frame of a probe's shape.
vec3 spc_in_shape(uint record, vec4 world) {
  return vec3(dot(SPC_FIELD(record, to_shape[0]), world), dot(SPC_FIELD(record, to_shape[1]), world),
              dot(SPC_FIELD(record, to_shape[2]), world));
}

// Metres from a point to a probe's shape; not positive inside it.
float spc_outside(uint record, vec3 position) {
  vec3 beyond = abs(spc_in_shape(record, vec4(position, 1.0))) - SPC_FIELD(record, extent);
  return length(max(beyond, 0.0)) - SPC_FIELD(record, radius);
}

// A world direction as the cube has it, which differs once the probe has been carried.
vec3 spc_turn(SpcProbe probe, vec3 direction) {
  SPC_BRANCH if (int(SPC_TURNING) != 0 && (probe.flags & SPC_RECORD_TURNED) != 0u) {
    vec4 q = SPC_FIELD(probe.record, to_cube);
    direction += 2.0 * cross(q.xyz, cross(q.xyz, direction) + q.w * direction);
  }
  return direction;
}

// A world position in the probe's frame.
vec3 spc_in_probe(SpcProbe probe, vec3 position) { return spc_turn(probe, (position - probe.capture) / probe.range); }

// The angle that a distance texel spans at the middle of a face.
float spc_texel(SpcProbe probe) { return 2.0 / SPC_HEADER.pools[probe.pool].y; }

// The last mip of the bounds, which is 2 texels across.
float spc_top_level(SpcProbe probe) { return SPC_HEADER.pools[probe.pool].z; }

// The rest take directions in the probe's frame, of any length.

float spc_distance(SpcProbe probe, vec3 at) { return spc_sample_distance(probe.pool, vec4(at, probe.cube), 0.0).x; }

// x: the nearest edge that could hide something, and y: the nearest surface, both within about 1.5 texels.
// z: the harmonic mean distance. w: the envelope, which is the distance with the furniture taken out.
vec4 spc_bounds(SpcProbe probe, vec3 at, float level) {
  return spc_sample_bounds(probe.pool, vec4(at, probe.cube), level);
}

// Radiance or irradiance, across the fade from the probe's last cube, before its intensity.
vec3 spc_stored_light(SpcProbe probe, bool diffuse, vec3 at, float roughness) {
  float lod = roughness * SPC_HEADER.pools[probe.pool].x;
  float previous = SPC_FIELD(probe.record, previous_share);
  float weight = SPC_FIELD(probe.record, scale) * (1.0 - previous);
  vec4 texel = vec4(at, probe.cube);
  vec3 sum = vec3(0.0, 0.0, 0.0);
  // A loop, because some drivers run both sides of a branch.
  while (weight > 0.0 || previous > 0.0) {
    if (diffuse) sum += weight * spc_sample_irradiance(probe.pool, texel, 0.0).xyz;
    else sum += weight * spc_sample_radiance(probe.pool, texel, lod).xyz;
    weight = SPC_FIELD(probe.record, previous_scale) * previous;
    texel.w = SPC_FIELD(probe.record, previous_cube);
    previous = 0.0;
  }
  return sum;
}
