// The cheap ways to find how far a reflection goes: a probe's shape, or its smoothed distances.

// Metres along a ray to where it leaves a probe's shape. A point outside the shape looks from the
// nearest point on it, which keeps the result continuous through the blend zone.
float spc_project_shape(SpcProbe probe, vec3 position, vec3 direction) {
  vec3 from = spc_in_shape(probe.record, vec4(position, 1.0));
  vec3 along = spc_in_shape(probe.record, vec4(direction, 0.0));
  if ((probe.flags & SPC_RECORD_SPHERE) != 0u) {
    float radius = SPC_FIELD(probe.record, radius);
    float ahead = -dot(from, along);
    return ahead + sqrt(ahead * ahead + max(radius * radius - dot(from, from), 0.0));
  }
  vec3 extent = SPC_FIELD(probe.record, extent);
  vec3 side = 2.0 * step(vec3(0.0, 0.0, 0.0), along) - 1.0;
  vec3 exits = (extent - side * clamp(from, -extent, extent)) / max(abs(along), 1e-8);
  return min(exits.x, min(exits.y, exits.z));
}

// A ray in a probe's frame. Its parameter s is 0 where it comes nearest to the capture position.
struct SpcLine {
  vec3 nearest;
  vec3 along;
  float miss2;  // the square of that nearest distance
  float start;  // s at the ray's origin
};

SpcLine spc_line(SpcProbe probe, vec3 position, vec3 direction) {
  vec3 from = spc_in_probe(probe, position);
  SpcLine beam;
  beam.along = spc_turn(probe, direction);
  beam.start = dot(from, beam.along);
  beam.nearest = from - beam.start * beam.along;
  beam.miss2 = max(dot(beam.nearest, beam.nearest), 1e-14);
  return beam;
}

vec3 spc_point(SpcLine beam, float s) { return beam.nearest + s * beam.along; }
float spc_radius(SpcLine beam, float s) { return sqrt(beam.miss2 + s * s); }

// Where the line leaves a sphere about the capture position, or comes nearest to it.
float spc_leave(SpcLine beam, float radius) { return sqrt(max(radius * radius - beam.miss2, 0.0)); }

// The bounds mip whose texels are about as wide as a lobe of this GGX alpha. Mip 0's mean is a coarse one.
float spc_lobe_level(SpcProbe probe, float alpha) {
  float top = spc_top_level(probe);
  return clamp(top + log2(max(alpha, 1e-6) * 1.5), 1.0, top);
}

// x: metres along a ray to the probe's surroundings, blurred as widely as the lobe.
// y: how far the whole lobe is sky.
vec2 spc_project_distance(SpcProbe probe, vec3 position, vec3 direction, float alpha) {
  SpcLine beam = spc_line(probe, position, direction);
  float level = spc_lobe_level(probe, alpha);
  float coarse = max(spc_top_level(probe) - 2.0, 0.0);

  // Two guesses from spheres, then a secant: radius / distance is linear along a ray near a plane.
  float first = max(spc_leave(beam, spc_bounds(probe, beam.along, min(ceil(level), coarse)).z), beam.start);
  first += 0.1 * spc_radius(beam, first);
  vec4 at_first = spc_bounds(probe, spc_point(beam, first), min(ceil(level), coarse));
  float past_first = spc_radius(beam, first) / max(at_first.z, 1e-6) - 1.0;
  float second = max(first - clamp(past_first, -0.5, 0.5) * spc_radius(beam, first), beam.start);
  vec4 at_second = spc_bounds(probe, spc_point(beam, second), min(level, coarse));
  float past_second = spc_radius(beam, second) / max(at_second.z, 1e-6) - 1.0;

  // A slope held above a floor keeps the step short where the two guesses tell little.
  float gap = first - second;
  float slope = max((past_first - past_second) * gap / (gap * gap + 1e-10), 0.5 / spc_radius(beam, second));
  float hit = clamp(second - past_second / slope, beam.start, 1.0);
  return vec2((hit - beam.start) * probe.range, smoothstep(0.9, 1.0, at_second.y));
}
