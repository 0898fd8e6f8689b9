// The cheap ways to find how far a reflection goes: a probe's shape, or its smoothed distances.

// Metres along a ray to where it leaves a probe's shape. A point outside the shape looks from the
// nearest point on it, which keeps the result continuous through the blend zone.
float spc_project_shape(SpcProbe probe, vec3 position, vec3 direction) {
  vec3 from = spc_in_shape(probe.record, vec4(position, 1.0));
  vec3 along = spc_in_shape(probe.record, vec4(direction, 0.0));
  if ((probe.flags & SPC_RECORD_SPHERE) != 0u) {
    float radius = SPC_FIELD(probe.record, radius);
    float ahead = -dot(from, along);
    return max(ahead + sqrt(ahead * ahead + max(radius * radius - dot(from, from), 0.0)), 0.0);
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

// The bounds mip whose texels are about as wide as a lobe of this GGX alpha.
float spc_lobe_level(SpcProbe probe, float alpha) {
  float top = spc_top_level(probe);
  return clamp(top + log2(max(alpha, 1e-6) * 1.5), 0.0, top);
}

// x: metres along a ray to the probe's smoothed surroundings.
// y: how far a lobe of this alpha is all sky.
vec2 spc_project_distance(SpcProbe probe, vec3 position, vec3 direction, float alpha) {
  SpcLine beam = spc_line(probe, position, direction);
  // Halfway between 16 and 8 texels a face. Coarser mips shrink the room, and finer ones fold the picture.
  float level = spc_top_level(probe) - 2.5;

  // Two guesses, then a secant: radius / distance is linear along a ray near a plane.
  float first = max(spc_leave(beam, spc_bounds(probe, beam.along, level + 1.0).z), beam.start);
  first += 0.1 * spc_radius(beam, first);
  float past_first = spc_radius(beam, first) / max(spc_bounds(probe, spc_point(beam, first), level).z, 1e-6) - 1.0;
  float second = max(first - clamp(past_first, -0.5, 0.5) * spc_radius(beam, first), beam.start);
  vec4 at_second = spc_bounds(probe, spc_point(beam, second), level);
  float radius = spc_radius(beam, second);
  float past_second = radius / max(at_second.z, 1e-6) - 1.0;

  // Where the two guesses tell little, the slope leans towards that of a surface met head on.
  float gap = (first - second) / radius;
  float slope = max(((past_first - past_second) * gap + 0.1) / (gap * gap + 0.1), 1.0) / radius;
  // Smoothing moves surfaces a little, so the ray gets a little way before it can meet one.
  float hit = max(min(second - past_second / slope, 1.0), beam.start + 0.03 * radius);

  float sky = 0.0;
  SPC_BRANCH if (at_second.y > 0.9) {
    float nearest = spc_bounds(probe, spc_point(beam, second), spc_lobe_level(probe, alpha)).y;
    sky = smoothstep(0.9, 1.0, min(nearest, at_second.y));
  }
  return vec2((hit - beam.start) * probe.range, sky);
}

// For a ray that reaches the sky. x: metres along it to where it passes the edge that it comes
// closest to, such as a window's frame. y: how far a lobe of this alpha takes that edge in.
vec2 spc_project_edge(SpcProbe probe, vec3 position, vec3 direction, float alpha) {
  SpcLine beam = spc_line(probe, position, direction);
  float top = spc_top_level(probe), finest = spc_lobe_level(probe, 2.0 * alpha);
  float s = beam.start + spc_radius(beam, beam.start);
  float edge = 0.0, present = 1.0;
  for (int i = 0; i < 5; i++) {
    float found = spc_bounds(probe, spc_point(beam, s), mix(top, finest, min(float(i) / 3.0, 1.0))).x;
    // Where the edge leaves the footprint, its distance blends with the code for none.
    present = 1.0 - smoothstep(0.0, 0.9, (found - edge) / max(1.0 - edge, 1e-3));
    edge = i == 0 ? found : mix(edge, found, 1.0 - smoothstep(1.3, 2.0, found / max(edge, 1e-6)));
    s = max(spc_leave(beam, edge), beam.start);
  }
  return vec2((s - beam.start) * probe.range, present * (1.0 - smoothstep(0.5, 0.9, edge)));
}
