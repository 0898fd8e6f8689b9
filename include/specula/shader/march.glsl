// Following a ray through the space that one probe sees, to where it goes behind something.
//
// Where the probe sees no convex edge, what it sees is convex, and a step of any length that ends
// in view was in view all along. So the bounds keep the nearest such edge, not the nearest surface,
// and floors and walls cost no steps however closely the ray skims them.

#define SPC_FAR 0.9999  // between the farthest surface and the sky

// How much distance changes across four texels, in texel widths. Up to the first they show a
// surface that faces the probe, and past the second a silhouette. Between, it may be either.
#define SPC_FACING_SLOPE 2.2
#define SPC_EDGE_SLOPE 6.0

// The nearest and farthest of the four distance texels around a direction.
vec2 spc_spread(SpcProbe probe, vec3 at) {
  vec4 four = spc_gather_distance(probe.pool, vec4(at, probe.cube));
  return vec2(min(min(four.x, four.y), min(four.z, four.w)), max(max(four.x, four.y), max(four.z, four.w)));
}

bool spc_steeper(SpcProbe probe, vec2 spread, float slope) {
  return spread.y > spread.x * (1.0 + slope * spc_texel(probe));
}

// A distance with room for its rounding, so that a ray does not meet the surface that it starts on.
float spc_with_slack(float distance) { return 1.0015 * distance + 1.5 / 65535.0; }

// How far a probe saw, as far as a point is concerned: to a surface's farthest texel, so that the
// point gets the benefit of the doubt, but only to the near side of a silhouette.
float spc_reach(SpcProbe probe, vec2 spread) {
  return spc_with_slack(spc_steeper(probe, spread, SPC_EDGE_SLOPE) ? spread.x : spread.y);
}

// Two places on a line: one in view and one hidden, with the texels at the second.
struct SpcBracket {
  float seen;
  float hidden;
  vec2 spread;
  bool plain;  // no edge lies between them
  bool over;   // a silhouette does, and the spread is that of its two sides
};

// From a point whose largest coordinate is `major`, the step that crosses texels at this rate.
float spc_stride(float major, float s, float rate) {
  // The floor carries a ray through the capture position itself.
  return max(major * min(major * rate, s < 0.0 ? 0.5 : 1.0), 1e-4);
}

float spc_major(vec3 at) { return max(abs(at.x), max(abs(at.y), abs(at.z))); }

// Marches from `s`, which is in view. False if the ray reaches the sky.
bool spc_march(SpcProbe probe, SpcLine beam, float s, inout uint steps, out SpcBracket bracket) {
  float per_texel = spc_texel(probe) * inversesqrt(beam.miss2);
  float end = spc_leave(beam, SPC_FAR);
  float top = spc_top_level(probe) - 1.0;
  float level = max(top - 1.0, 0.0);
  float rate = 5.4 * per_texel * exp2(level);  // a little under the three texels that bounds vouch for
  float least_rate = 1.25 * per_texel;
  float own_surface = beam.start + 2.0 * spc_texel(probe) * spc_radius(beam, beam.start);
  float behind = 3.0 * spc_texel(probe);
  uint hurry = SPC_HEADER.max_steps - min(SPC_HEADER.max_steps, 6u);

  vec3 at = spc_point(beam, s);
  float major = spc_major(at);
  float stride = spc_stride(major, s, rate);
  float edge = spc_bounds(probe, at + 0.45 * stride * beam.along, level).x;
  bracket.seen = s;
  bracket.spread = vec2(0.0, 0.0);
  float from = s, beyond = 0.0;
  bracket.plain = false;
  bool hidden = false, climb = false, going = s < end;
  while (going) {
    float clear = beam.miss2 + s * s < edge * edge ? spc_leave(beam, edge) : s;
    bool whole = clear >= s + stride;
    // As the budget runs out, the least step doubles, so that the ray still gets to its end.
    steps++;
    least_rate *= steps > hurry ? 2.0 : 1.0;
    float least = s + spc_stride(major, s, least_rate);
    // A ray that comes to an edge's distance looks just behind it, however few texels that crosses.
    float close = clear > s && steps <= hurry ? clear + behind * major : end;
    float next = steps < SPC_HEADER.max_steps ? min(max(min(clear, s + stride), min(least, close)), end) : end;
    bracket.plain = next <= min(clear, s + stride);

    // Two whole steps earn a coarser mip, and a blocked one drops to a finer.
    float change = whole ? (climb && level < top ? 1.0 : 0.0) : (level > 0.0 ? -1.0 : 0.0);
    rate *= 1.0 + change * (0.75 + 0.25 * change);
    level += change;
    climb = whole && !climb;

    // The next step's bounds are asked for along with this step's distance, to wait only once.
    at = spc_point(beam, next);
    beyond = bracket.spread.y;
    from = s;
    bracket.spread = spc_spread(probe, at);
    major = spc_major(at);
    stride = spc_stride(major, next, rate);
    edge = spc_bounds(probe, at + 0.45 * stride * beam.along, level).x;

    float radius2 = beam.miss2 + next * next;
    float reach = spc_with_slack(bracket.spread.y);
    bool within = radius2 > bracket.spread.x * bracket.spread.x && radius2 < reach * reach;
    SPC_BRANCH if (within && !bracket.plain && next > own_surface) {
      // By an edge, filtering decides. It shaves corners and thin things, so it is leaned against,
      // though not before the ray is clear of the surface that it starts on.
      float filtered = spc_distance(probe, at);
      bool near_side = spc_steeper(probe, bracket.spread, SPC_EDGE_SLOPE) && filtered < mix(bracket.spread.x, reach, 0.85);
      reach = spc_with_slack(mix(filtered, bracket.spread.x, near_side ? 1.0 : bracket.seen > beam.start ? 0.7 : 0.0));
    }
    hidden = radius2 > reach * reach;
    bracket.seen = radius2 < bracket.spread.x * bracket.spread.x ? next : bracket.seen;
    going = !hidden && next < end && next > s;
    s = next;
  }
  bracket.hidden = s;
  bool sky = !hidden && !(bracket.spread.y < 1.0);

  // A step may pass right over a silhouette. Then it began on something farther than it ends on.
  float before = max(beyond, spc_radius(beam, clamp(0.0, from, s)));
  float allowed = bracket.spread.y + 2.0 * (bracket.spread.y - bracket.spread.x) + behind * bracket.spread.y;
  bracket.over = !bracket.plain && before > allowed;
  if (bracket.over) bracket.spread.y = before;
  return !sky;
}

// Where a line meets the surface within a bracket. Near a plane, radius / distance is linear along
// the line, so a secant through two samples of the plane lands on it.
float spc_refine(SpcProbe probe, SpcLine beam, SpcBracket bracket) {
  float mean = 0.5 * (bracket.spread.x + bracket.spread.y);
  float last = bracket.hidden;
  float last_past = spc_radius(beam, last) / max(mean, 1e-6) - 1.0;
  float s = mix(bracket.seen, bracket.hidden, 0.6);
  int left = 6;
  while (left > 0) {
    float radius = spc_radius(beam, s);
    float past = radius / max(spc_distance(probe, spc_point(beam, s)), 1e-6) - 1.0;
    bracket.hidden = past > 0.0 ? s : bracket.hidden;
    bracket.seen = past > 0.0 ? bracket.seen : s;
    float secant = s - past * (s - last) / (past - last_past);
    bool inside = (secant - bracket.seen) * (secant - bracket.hidden) <= 0.0;
    bool settled = inside && abs(secant - s) < 0.003 * radius && abs(past) < 0.003;
    last = s;
    last_past = past;
    s = inside ? secant : 0.5 * (bracket.seen + bracket.hidden);
    left = settled ? 0 : left - 1;
  }
  return s;
}
