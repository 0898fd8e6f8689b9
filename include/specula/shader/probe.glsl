// Reading one probe: its shape, its frame and its cubes. All reads of the table and the cubes go
// through the accessors of bindings.glsl.

#define SPC_HUGE 3e38                      // more than any distance
#define SPC_TINY 1e-20                     // keeps a divisor from 0
#define SPC_DISTANCE_STEP (1.0 / 65535.0)  // one code of a distance cube, in units of the probe's range
#define SPC_LEAST_DISTANCE 1e-6            // stands for a stored distance of 0 in a divisor
#define SPC_FAR 0.9999                     // a stored distance between the farthest surface and the sky
// A cube has no texel for a zero vector, so a lookup is moved this many metres along the ray.
#define SPC_LEAST_LOOKUP 1e-12

// A sort key is a positive float with a record in its last ten bits, so that min and max sort both
// at once. Among equal values the lower record wins. A key of 0 stands for no record.
#define SPC_KEY_BITS uint(SPC_MAX_RECORDS - 1)
#define SPC_LEAST_KEY 1e-30  // the least value that survives on a GPU that flushes denormals
float spc_key(float value, uint record) { return uintBitsToFloat((floatBitsToUint(value) | SPC_KEY_BITS) ^ record); }
uint spc_key_record(float key) { return ~floatBitsToUint(key) & SPC_KEY_BITS; }
float spc_key_value(float key) { return uintBitsToFloat(floatBitsToUint(key) & ~SPC_KEY_BITS); }

// Puts a key among four that are in falling order, and returns the one that no longer fits.
float spc_insert(inout vec4 keys, float key) {
  float dropped = min(keys.w, key);
  keys = max(keys, vec4(key, min(keys.xyz, key)));
  return dropped;
}

float spc_largest_coordinate(vec3 at) { return max(abs(at.x), max(abs(at.y), abs(at.z))); }

// What a lookup needs of a record. The probe's frame has its origin at the capture position, the
// cube's axes, and the range as its unit of length, so stored distances need no scaling there.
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

bool spc_receives(uint record, uint layers) { return (SPC_FIELD(record, receive_mask) & layers) != 0u; }

// The mode that a probe with these flags is looked up in, in this view.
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

// A world direction along the cube's axes, which differ once spc_carry_probe has turned the probe.
vec3 spc_turn(SpcProbe probe, vec3 direction) {
  SPC_BRANCH if (int(SPC_TURNING) != 0 && (probe.flags & SPC_RECORD_TURNED) != 0u) {
    vec4 q = SPC_FIELD(probe.record, to_cube);
    // direction + 2 cross(q.xyz, inner), written out so that it takes fewer registers.
    vec3 inner = 2.0 * (cross(q.xyz, direction) + q.w * direction);
    direction += q.yzx * inner.zxy;
    direction -= q.zxy * inner.yzx;
  }
  return direction;
}

// A world position in the probe's frame.
vec3 spc_in_probe(SpcProbe probe, vec3 position) { return spc_turn(probe, (position - probe.capture) / probe.range); }

// The radians that a distance texel spans at the middle of a face. A "texel width" is this times a distance.
float spc_texel_angle(SpcProbe probe) { return 2.0 / SPC_HEADER.pools[probe.pool].y; }

// The last mip of the bounds, which is 2 texels across.
float spc_top_level(SpcProbe probe) { return SPC_HEADER.pools[probe.pool].z; }

// The texels across a face of the radiance cube.
float spc_radiance_size(SpcProbe probe) { return SPC_HEADER.pools[probe.pool].w; }

// The rest take directions in the probe's frame, of any length.

// The bilinear distance.
float spc_distance(SpcProbe probe, vec3 at) { return spc_sample_distance(probe.pool, vec4(at, probe.cube), 0.0).x; }

// The nearest and the farthest of the four distance texels around a direction.
vec2 spc_near_far(SpcProbe probe, vec3 at) {
  vec4 four = spc_gather_distance(probe.pool, vec4(at, probe.cube));
  return vec2(min(min(four.x, four.y), min(four.z, four.w)), max(max(four.x, four.y), max(four.z, four.w)));
}

// One sample of the bounds cube, which src/vulkan/capture/bounds.comp makes from the distances.
struct SpcBounds {
  float edge;      // no silhouette or convex edge within 1.5 texels of this mip is nearer; 1 if there is none
  float nearest;   // no surface within 1.5 texels of this mip is nearer
  float mean;      // the harmonic mean distance, which leaves a plane where it is
  float envelope;  // the distance to the room's walls, with the furniture taken out
};

SpcBounds spc_bounds(SpcProbe probe, vec3 at, float level) {
  vec4 texel = spc_sample_bounds(probe.pool, vec4(at, probe.cube), level);
  SpcBounds bounds;
  bounds.edge = texel.x;
  bounds.nearest = texel.y;
  bounds.mean = texel.z;
  bounds.envelope = texel.w;
  return bounds;
}

// Adds `share` times the radiance or irradiance, across the fade from the probe's last cube, before its intensity.
void spc_add_stored_light(inout vec3 sum, SpcProbe probe, bool diffuse, vec3 at, float roughness, float share) {
  float lod = roughness * SPC_HEADER.pools[probe.pool].x;
  float previous = share * SPC_FIELD(probe.record, previous_share);
  float weight = SPC_FIELD(probe.record, scale) * (share - previous);
  vec4 texel = vec4(at, probe.cube);
  // A loop, because some drivers run both sides of a branch.
  while (weight > 0.0 || previous > 0.0) {
    if (diffuse) sum += weight * spc_sample_irradiance(probe.pool, texel, 0.0).xyz;
    else sum += weight * spc_sample_radiance(probe.pool, texel, lod).xyz;
    weight = SPC_FIELD(probe.record, previous_scale) * previous;
    texel.w = SPC_FIELD(probe.record, previous_cube);
    previous = 0.0;
  }
}

vec3 spc_stored_light(SpcProbe probe, bool diffuse, vec3 at, float roughness) {
  vec3 sum = vec3(0.0, 0.0, 0.0);
  spc_add_stored_light(sum, probe, diffuse, at, roughness, 1.0);
  return sum;
}

// The same in a direction along the world's axes, with the probe's intensity. A dark probe has no cube.
vec3 spc_probe_light(SpcProbe probe, bool diffuse, vec3 direction, float roughness) {
  vec3 light = vec3(0.0, 0.0, 0.0);
  if ((probe.flags & SPC_RECORD_DARK) == 0u) {
    vec3 at = spc_turn(probe, direction);
    light = SPC_FIELD(probe.record, intensity) * spc_stored_light(probe, diffuse, at, roughness);
  }
  return light;
}
