// Following a mirror ray from probe to probe. One probe carries it until it meets a surface or
// passes behind a silhouette; there another that sees it takes over. Through space that none sees,
// it walks on until one does, or until it leaves the room.

#define SPC_CANDIDATES (SPC_MAX_BLEND + SPC_MAX_NEIGHBOURS)

struct SpcRay {
  vec3 origin;
  vec3 direction;
  uint layers;
  uvec4 covering;  // the records that trace, then SPC_NO_RECORD
};

struct SpcHit {
  uint record;     // a probe that shows it, or SPC_NO_RECORD for the sky
  vec3 lookup;     // from that probe's capture position, in the world
  float distance;  // metres along the ray
  float doubt;     // 0 for a surface that the probe saw there, up to 1 for a guess
};

// A probe's place among the candidates: the covering probes, then the neighbours of the first.
uint spc_candidate(SpcRay ray, uint place) {
  uvec4 covering = ray.covering;
  if (place < 4u) return place == 0u ? covering.x : place == 1u ? covering.y : place == 2u ? covering.z : covering.w;
  return (SPC_FIELD(covering.x, neighbours[(place - 4u) >> 1]) >> (16u * (place & 1u))) & 0xffffu;
}

// Bits for the places that hold a probe worth asking.
uint spc_candidates(SpcRay ray) {
  uvec4 covering = ray.covering;
  uint places = 1u | (covering.y != SPC_NO_RECORD ? 2u : 0u) | (covering.z != SPC_NO_RECORD ? 4u : 0u) |
                (covering.w != SPC_NO_RECORD ? 8u : 0u);
  for (uint place = 4u; place < uint(SPC_CANDIDATES); place++) {
    uint record = spc_candidate(ray, place);
    if (record == SPC_NO_RECORD) break;
    if (record == covering.y || record == covering.z || record == covering.w) continue;
    if (spc_receives(record, ray.layers) && (SPC_FIELD(record, flags) & SPC_RECORD_DISTANCE) != 0u) places |= 1u << place;
  }
  return places;
}

// The place of the best probe that sees the ray at t metres, or SPC_CANDIDATES. The best looks
// most nearly along the ray, since the rest of the ray then crosses the fewest of its texels.
uint spc_find_witness(SpcRay ray, uint places, float t, float texels_of_slack) {
  vec3 position = ray.origin + t * ray.direction;
  uint best = uint(SPC_CANDIDATES);
  float best_merit = -2.0;
  for (; places != 0u; places &= places - 1u) {
    uint place = uint(findLSB(places));
    if (place >= 4u && best < 4u) break;
    SpcProbe probe = spc_probe(spc_candidate(ray, place));
    vec3 at = spc_in_probe(probe, position);
    float radius = max(length(at), 1e-7);
    float merit = dot(position - probe.capture, ray.direction) / (radius * probe.range);
    float slack = spc_slack(radius) + texels_of_slack * spc_texel(probe) * radius;
    if (merit > best_merit && radius - slack < spc_distance(probe, at)) {
      best = place;
      best_merit = merit;
    }
  }
  return best;
}

SpcHit spc_hit(SpcRay ray, SpcProbe probe, float t, float doubt) {
  SpcHit hit;
  hit.record = probe.record;
  hit.lookup = ray.origin + t * ray.direction - probe.capture;
  hit.distance = t;
  hit.doubt = doubt;
  return hit;
}

// What to show if a ray that passed behind a silhouette is never seen again: the near side if it
// passed close behind, otherwise whatever the probe saw beyond it.
SpcHit spc_guess_at_edge(SpcRay ray, SpcProbe probe, float t, float radius, vec2 spread, float depth) {
  SpcHit hit = spc_hit(ray, probe, t, 0.3);
  vec3 outward = normalize(hit.lookup);
  vec3 across = ray.direction - dot(ray.direction, outward) * outward;
  float beyond = smoothstep(0.5, 1.5, depth);
  hit.lookup = (outward + across * inversesqrt(max(dot(across, across), 1e-12)) * spc_texel(probe) * (1.0 - 2.5 * beyond)) *
               mix(radius, spread.y, beyond) * probe.range;
  hit.distance += beyond * (spread.y - radius) * probe.range;
  if (beyond > 0.5 && spread.y > SPC_FAR) hit.record = SPC_NO_RECORD;
  return hit;
}

// Walks from t through space that no candidate sees. Returns the place of the probe that finds the
// ray again, with `from` the last point unseen; or SPC_CANDIDATES, with t where the ray leaves the
// envelope of `keeper`.
uint spc_walk(SpcRay ray, uint places, SpcProbe keeper, inout float t, out float from, inout uint steps) {
  SpcLine line = spc_line(keeper, ray.origin, ray.direction);
  float share = 2.0 * spc_texel(keeper);
  float inside = 0.0;
  uint place = uint(SPC_CANDIDATES);
  from = t;
  while (place == uint(SPC_CANDIDATES) && steps < SPC_HEADER.max_steps) {
    from = t;
    t += share * spc_radius(line, line.start + t / keeper.range) * keeper.range;
    share = min(share * 1.5, 0.15);
    steps += 2u;
    float s = line.start + t / keeper.range;
    float past = spc_radius(line, s) / max(spc_bounds(keeper, spc_point(line, s), 0.0).w, 1e-6) - 1.0;
    if (past > 0.0) {
      // The last of the walk is looked at too, in case the ray came into view just before its end.
      t = mix(from, t, inside / (inside - past));
      place = inside < 0.0 ? spc_find_witness(ray, places, mix(from, t, 0.7), 0.0) : place;
      if (place != uint(SPC_CANDIDATES)) t = mix(from, t, 0.7);
      break;
    }
    inside = past;
    place = spc_find_witness(ray, places, t, 0.0);
  }
  return place;
}

// Whether a ray that came into a probe's view between two points did so through a surface, and
// therefore hit the back of something. If so, `t` is where.
bool spc_came_through(SpcRay ray, SpcProbe probe, float from, inout float t) {
  SpcLine line = spc_line(probe, ray.origin, ray.direction);
  SpcBracket bracket;
  bracket.seen = line.start + t / probe.range;
  bracket.hidden = line.start + from / probe.range;
  bracket.seen_past = -1e-6;
  bracket.hidden_past = spc_radius(line, bracket.hidden) / max(spc_distance(probe, spc_point(line, bracket.hidden)), 1e-6) - 1.0;
  bracket.plain = false;
  if (!(bracket.hidden_past > 0.0)) return false;
  float s = spc_refine(probe, line, bracket);
  bool own_surface = s - line.start < 3.0 * spc_texel(probe) * spc_radius(line, s);
  if (own_surface || !spc_is_surface(probe, spc_spread(probe, spc_point(line, s)))) return false;
  t = (s - line.start) * probe.range;
  return true;
}

// `trusted` has bits for the covering probes that are on the ray's side of every wall.
SpcHit spc_trace(SpcRay ray, uint trusted, inout uint steps) {
  uint places = spc_candidates(ray);
  SpcProbe probe = spc_probe(ray.covering.x);
  SpcHit hit = spc_hit(ray, probe, 0.0, 1.0);
  uint place = spc_find_witness(ray, trusted, 0.0, 0.5);
  uint lost_by = 0u;  // the places that lost the ray at `lost`
  float lost = 0.0;
  bool solid = false;  // it was lost so close behind an edge that it most likely hit
  float t = 0.0;
  for (;;) {
    if (place == uint(SPC_CANDIDATES)) {
      if (solid) break;
      float from;
      t = lost;
      place = spc_walk(ray, places, probe, t, from, steps);
      if (place == uint(SPC_CANDIDATES)) {
        if (hit.doubt == 1.0) hit = spc_hit(ray, probe, t, 1.0);
        break;
      }
      SpcProbe finder = spc_probe(spc_candidate(ray, place));
      if (spc_came_through(ray, finder, from, t)) {
        bool same_room = (trusted & (1u << place)) != 0u;
        if (same_room) hit = spc_hit(ray, finder, t, 0.3);
        else if (hit.doubt == 1.0) hit = spc_hit(ray, probe, t, 1.0);
        break;
      }
      lost_by = 0u;
    }

    probe = spc_probe(spc_candidate(ray, place));
    SpcLine line = spc_line(probe, ray.origin, ray.direction);
    SpcBracket bracket;
    if (!spc_march(probe, line, line.start + t / probe.range, steps, bracket)) {
      hit.record = SPC_NO_RECORD;
      break;
    }
    float s = spc_refine(probe, line, bracket);
    float radius = spc_radius(line, s);
    float footprint = spc_texel(probe) * radius;
    vec2 spread = spc_spread(probe, spc_point(line, s));
    float crossing = (s - line.start) * probe.range;
    // Within a texel of its start, a ray cannot tell a wall from its own surface's bumps.
    bool near = s - line.start < footprint && !bracket.plain;
    bool surface = bracket.plain || spc_is_surface(probe, spread);
    float depth = (radius - spread.x) / (0.05 * spread.x + footprint);
    bool onward = crossing > lost + footprint * probe.range;
    if (surface) hit = spc_hit(ray, probe, crossing, 0.0);
    else if (onward || !solid) hit = spc_guess_at_edge(ray, probe, crossing, radius, spread, depth);
    if ((surface && !near) || steps >= SPC_HEADER.max_steps) break;

    // The next probe takes over a little before the edge, where no wall can lie between them.
    lost_by = (onward ? 0u : lost_by) | (1u << place);
    solid = (solid && !onward) || (depth < 1.0 && !near);
    lost = max(lost, crossing);
    t = max(t, crossing - footprint * probe.range);
    steps += 2u;
    place = spc_find_witness(ray, places & ~lost_by, t, 0.0);
  }
  return hit;
}
