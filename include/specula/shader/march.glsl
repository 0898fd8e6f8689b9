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

#define SPC_JUST_BEHIND 3.0  // texel widths, in depth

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

// A march along one line.
struct SpcMarch {
  float s, from;     // the ends of its last step
  float beyond;      // the farthest texel at `from`
  float major;       // of the point at s
  float stride;      // the next step, if no edge is in the way
  float edge;        // the nearest edge along that step
  float level;       // of the bounds
  float rate;        // for a step at that level
  float least_rate;  // for a step among edges
  bool climb;
};

void spc_look_ahead(SpcProbe probe, SpcLine beam, inout SpcMarch march) {
  vec3 at = spc_point(beam, march.s);
  march.major = spc_major(at);
  march.stride = spc_stride(march.major, march.s, march.rate);
  march.edge = spc_bounds(probe, at + 0.45 * march.stride * beam.along, march.level).x;
}

SpcMarch spc_begin_march(SpcProbe probe, SpcLine beam, float s) {
  float per_texel = spc_texel(probe) * inversesqrt(beam.miss2);
  SpcMarch march;
  march.s = march.from = s;
  march.beyond = 0.0;
  march.level = max(spc_top_level(probe) - 3.0, 0.0);
  march.rate = 5.4 * per_texel * exp2(march.level);  // a little under the three texels that bounds vouch for
  march.least_rate = 1.25 * per_texel;
  march.climb = false;
  spc_look_ahead(probe, beam, march);
  return march;
}

// Takes one step, no farther than `end`, with `left` more in the budget. True if it passed no edge.
bool spc_advance(SpcProbe probe, SpcLine beam, float end, uint left, inout SpcMarch march) {
  float s = march.s;
  float clear = beam.miss2 + s * s < march.edge * march.edge ? spc_leave(beam, march.edge) : s;
  float safe = min(clear, s + march.stride);
  // As the budget runs out, the least step doubles, so that the ray still gets to its end.
  march.least_rate *= left < 6u ? 2.0 : 1.0;
  float least = s + spc_stride(march.major, s, march.least_rate);
  // A ray that comes to an edge's distance looks just behind it, however few texels that crosses.
  float close = clear > s && left >= 6u ? clear + SPC_JUST_BEHIND * spc_texel(probe) * march.major : end;
  march.from = s;
  march.s = left > 0u ? min(max(safe, min(least, close)), end) : end;

  // Two whole steps earn a coarser mip, and a blocked one drops to a finer.
  bool whole = clear >= s + march.stride;
  bool rise = march.climb && march.level < spc_top_level(probe) - 1.0;
  float change = whole ? (rise ? 1.0 : 0.0) : (march.level > 0.0 ? -1.0 : 0.0);
  march.rate *= 1.0 + change * (0.75 + 0.25 * change);
  march.level += change;
  march.climb = whole && !march.climb;
  return march.s <= safe;
}

// For a point between the nearest and farthest of its four texels, filtering decides. That shaves
// corners and thin things, so it is leaned against, once the ray is `clear` of its own surface.
bool spc_hidden_among(SpcProbe probe, SpcLine beam, float s, vec2 spread, bool clear) {
  float filtered = spc_distance(probe, spc_point(beam, s));
  bool near_side = spc_steeper(probe, spread, SPC_EDGE_SLOPE) && filtered < mix(spread.x, spread.y, 0.85);
  return spc_radius(beam, s) > spc_with_slack(mix(filtered, spread.x, near_side ? 1.0 : clear ? 0.7 : 0.0));
}

// Marches from `s`, which is in view. False if the ray reaches the sky.
bool spc_march(SpcProbe probe, SpcLine beam, float s, inout uint steps, out SpcBracket bracket) {
  float end = spc_leave(beam, SPC_FAR);
  float own_surface = beam.start + 2.0 * spc_texel(probe) * spc_radius(beam, beam.start);
  SpcMarch march = spc_begin_march(probe, beam, s);
  bracket.seen = s;
  bracket.spread = vec2(0.0, 0.0);
  bracket.plain = false;
  bool hidden = false;
  while (!hidden && march.s < end) {
    // Doubtful points are judged outside the inner loop, where lanes come together again.
    bool doubtful = false;
    while (!hidden && !doubtful && march.s < end) {
      steps++;
      bracket.plain = spc_advance(probe, beam, end, SPC_HEADER.max_steps - min(steps, SPC_HEADER.max_steps), march);
      march.beyond = bracket.spread.y;
      // The next step's bounds are asked for along with this step's distance, to wait only once.
      bracket.spread = spc_spread(probe, spc_point(beam, march.s));
      spc_look_ahead(probe, beam, march);

      float radius2 = beam.miss2 + march.s * march.s;
      float reach = spc_with_slack(bracket.spread.y);
      bool in_view = radius2 < bracket.spread.x * bracket.spread.x;
      hidden = radius2 > reach * reach;
      doubtful = !in_view && !bracket.plain && march.s > own_surface;
      bracket.seen = in_view ? march.s : bracket.seen;
    }
    SPC_BRANCH if (doubtful && !hidden) {
      hidden = spc_hidden_among(probe, beam, march.s, bracket.spread, bracket.seen > beam.start);
    }
  }
  bracket.hidden = march.s;
  bool sky = !hidden && !(bracket.spread.y < 1.0);

  // A step may pass right over a silhouette. Then it began on something farther than it ends on.
  float before = max(march.beyond, spc_radius(beam, clamp(0.0, march.from, march.s)));
  float allowed = bracket.spread.y * (3.0 + SPC_JUST_BEHIND * spc_texel(probe)) - 2.0 * bracket.spread.x;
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
