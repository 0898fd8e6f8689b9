// Following a ray through the space that one probe sees, to where it goes behind a surface.
//
// Where the probe sees no convex edge, what it sees is convex, and a step of any length that ends
// in view was in view all along. So the bounds keep the nearest such edge, not the nearest surface,
// and floors and walls cost no steps however closely the ray skims them.

#define SPC_FAR 0.9999  // between the farthest surface and the sky

// How far behind what the probe sees a point may be and still count as in view. It covers the
// rounding of distances, so that a ray does not meet the surface that it starts on.
float spc_slack(float radius) { return 0.0015 * radius + 1.5 / 65535.0; }

// Two places on a line, with radius / distance - 1 at each: negative in view, positive when hidden.
struct SpcBracket {
  float seen;
  float seen_past;
  float hidden;
  float hidden_past;
  bool plain;  // no edge lies between them
};

// The length of a step from s that turns the line's direction by an angle of this tangent.
float spc_stride(float miss, float s, float radius2, float tangent) {
  return radius2 * tangent / max(miss - s * tangent, 1e-9);
}

// Marches from `s`, which is in view. False if the ray reaches the sky.
bool spc_march(SpcProbe probe, SpcLine line, float s, inout uint steps, out SpcBracket bracket) {
  float texel = spc_texel(probe);
  float miss = sqrt(line.miss2);
  float end = spc_leave(line, SPC_FAR);
  float top = spc_top_level(probe) - 1.0;
  float level = max(top - 1.0, 0.0);
  float next = s;
  float next_seen = spc_distance(probe, spc_point(line, s));
  float seen = next_seen;
  bool hidden = false, plain = false;
  bool going = s < end;
  while (going) {
    s = next;
    seen = next_seen;
    vec3 at = spc_point(line, s);
    float radius2 = line.miss2 + s * s;
    // Texels are narrower towards a face's corners, by up to the square of the major component.
    float major = max(abs(at.x), max(abs(at.y), abs(at.z)));
    float reach = 2.7 * texel * exp2(floor(level)) * major * major / radius2;
    float edge = spc_bounds(probe, spc_point(line, s + spc_stride(miss, s, radius2, reach)), floor(level)).x;
    float whole = s + min(spc_stride(miss, s, radius2, 2.0 * reach), seen);
    float clear = radius2 < edge * edge ? min(spc_leave(line, edge), whole) : s;

    // The least step grows as the budget runs out, so that the ray still gets to its end.
    steps++;
    float left = max(float(SPC_HEADER.max_steps) - float(steps), 0.0);
    float least = max(1.25 * texel, 0.5 / (left + 0.25));
    next = min(max(clear, s + min(spc_stride(miss, s, radius2, least), left > 0.0 ? seen : 2.0)), end);
    plain = next <= clear;
    level = clear >= whole ? min(level + 0.5, top) : max(floor(level) - 1.0, 0.0);

    next_seen = spc_distance(probe, spc_point(line, next));
    float limit = next < end ? next_seen + spc_slack(next_seen) : next_seen;
    hidden = line.miss2 + next * next > limit * limit;
    going = !hidden && next < end && steps < SPC_HEADER.max_steps + 4u;
  }
  bracket.seen = s;
  bracket.seen_past = min(spc_radius(line, s) / max(seen, 1e-6) - 1.0, -1e-6);
  bracket.hidden = next;
  bracket.hidden_past = max(spc_radius(line, next) / max(next_seen, 1e-6) - 1.0, 1e-6);
  bracket.plain = plain;
  return hidden;
}

// Narrows a bracket to the crossing and returns it. Near a plane the function is linear, so a
// secant through two samples of the plane lands on it.
float spc_refine(SpcProbe probe, SpcLine line, inout SpcBracket bracket) {
  float last = bracket.hidden;
  float last_past = bracket.hidden_past;
  float share = bracket.seen_past / (bracket.seen_past - bracket.hidden_past);
  // The end in view may lie on the surface that the ray has left, and say nothing of the hit.
  float s = mix(bracket.seen, bracket.hidden, bracket.seen_past < -0.01 ? clamp(share, 0.1, 0.9) : 0.5);
  int left = 6;
  while (left > 0) {
    float past = spc_radius(line, s) / max(spc_distance(probe, spc_point(line, s)), 1e-6) - 1.0;
    bool hidden = past > 0.0;
    bracket.hidden = hidden ? s : bracket.hidden;
    bracket.seen = hidden ? bracket.seen : s;
    float secant = s - past * (s - last) / (past - last_past);
    bool inside = (secant - bracket.seen) * (secant - bracket.hidden) <= 0.0;
    bool settled = inside && abs(secant - s) < 0.004 * spc_radius(line, s) && abs(past) < 0.004;
    last = s;
    last_past = past;
    s = inside ? secant : 0.5 * (bracket.seen + bracket.hidden);
    left = settled ? 0 : left - 1;
  }
  return s;
}

// The nearest and farthest of the four distance texels around a direction.
vec2 spc_spread(SpcProbe probe, vec3 at) {
  vec4 four = spc_gather_distance(probe.pool, vec4(at, probe.cube));
  return vec2(min(min(four.x, four.y), min(four.z, four.w)), max(max(four.x, four.y), max(four.z, four.w)));
}

// Whether four texels lie on one surface that faces the probe, not across a silhouette.
bool spc_is_surface(SpcProbe probe, vec2 spread) { return spread.y - spread.x < 3.5 * spc_texel(probe) * spread.x; }
