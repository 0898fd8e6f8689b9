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
  for (uint place = 4u; place < uint(SPC_CANDIDATES) && spc_candidate(ray, place) != SPC_NO_RECORD; place++) {
    uint record = spc_candidate(ray, place);
    bool counted = record == covering.y || record == covering.z || record == covering.w;
    if (!counted && spc_receives(record, ray.layers) && (SPC_FIELD(record, flags) & SPC_RECORD_DISTANCE) != 0u) places |= 1u << place;
  }
  return places;
}

// The place of the best probe that sees the ray at t metres, or SPC_CANDIDATES. The best looks
// most nearly along the ray, since the rest of the ray then crosses the fewest of its texels.
uint spc_find_witness(SpcRay ray, uint places, float t, float texels_of_slack) {
  vec3 position = ray.origin + t * ray.direction;
  uint best = uint(SPC_CANDIDATES);
  float best_merit = -2.0;
  while (places != 0u) {
    uint place = uint(findLSB(places));
    SpcProbe probe = spc_probe(spc_candidate(ray, place));
    vec3 at = spc_in_probe(probe, position);
    float radius = max(length(at), 1e-7);
    float merit = dot(position - probe.capture, ray.direction) / (radius * probe.range);
    float slack = spc_slack(radius) + texels_of_slack * spc_texel(probe) * radius;
    if (merit > best_merit && radius - slack < spc_distance(probe, at)) {
      best = place;
      best_merit = merit;
    }
    // Neighbours are asked only if no covering probe sees it.
    places &= (places - 1u) & (best < 4u ? 0xfu : 0xfffu);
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
  while (place == uint(SPC_CANDIDATES) && inside <= 0.0 && steps < SPC_HEADER.max_steps) {
    from = t;
    t += share * spc_radius(line, line.start + t / keeper.range) * keeper.range;
    share = min(share * 1.5, 0.15);
    steps += 2u;
    float s = line.start + t / keeper.range;
    float past = spc_radius(line, s) / max(spc_bounds(keeper, spc_point(line, s), 0.0).w, 1e-6) - 1.0;
    // The last step stops a little short, in case the ray came into view just before its end.
    float end = past > 0.0 ? mix(from, t, inside / (inside - past)) : t;
    t = past > 0.0 ? mix(from, end, 0.7) : t;
    place = spc_find_witness(ray, t > from ? places : 0u, t, 0.0);
    if (place == uint(SPC_CANDIDATES)) t = end;
    inside = past;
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

// Where a trace has got to.
struct SpcPath {
  SpcHit hit;    // the answer if it were to end now
  uint place;    // of the probe that sees the ray at t, or SPC_CANDIDATES
  uint keeper;   // the record that carried it last
  float t;
  float lost;    // the farthest that any probe has carried it
  uint lost_by;  // the places that lost it there
  bool solid;    // it was lost so close behind an edge that it most likely hit
  bool going;
};

// Takes a ray that no probe sees to where one does, or ends it.
void spc_cross_unseen(SpcRay ray, uint places, uint trusted, inout SpcPath path, inout uint steps) {
  SpcProbe keeper = spc_probe(path.keeper);
  float from;
  path.t = path.lost;
  path.place = spc_walk(ray, places, keeper, path.t, from, steps);
  path.lost_by = 0u;
  path.going = path.place != uint(SPC_CANDIDATES);
  if (path.going) {
    SpcProbe finder = spc_probe(spc_candidate(ray, path.place));
    path.going = !spc_came_through(ray, finder, from, path.t);
    if (!path.going && (trusted & (1u << path.place)) != 0u) path.hit = spc_hit(ray, finder, path.t, 0.3);
  }
  if (path.hit.doubt == 1.0) path.hit = spc_hit(ray, keeper, path.t, 1.0);
}

// Has one probe carry the ray as far as it can, and finds the next.
void spc_carry(SpcRay ray, uint places, inout SpcPath path, inout uint steps) {
  SpcProbe probe = spc_probe(spc_candidate(ray, path.place));
  SpcLine line = spc_line(probe, ray.origin, ray.direction);
  SpcBracket bracket;
  path.going = spc_march(probe, line, line.start + path.t / probe.range, steps, bracket);
  if (!path.going) {
    path.hit.record = SPC_NO_RECORD;
    return;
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
  bool onward = crossing > path.lost + footprint * probe.range;
  if (surface) path.hit = spc_hit(ray, probe, crossing, 0.0);
  else if (onward || !path.solid) path.hit = spc_guess_at_edge(ray, probe, crossing, radius, spread, depth);
  path.going = (!surface || near) && steps < SPC_HEADER.max_steps;
  if (!path.going) return;

  // The next probe takes over a little before the edge, where no wall can lie between them.
  path.keeper = probe.record;
  path.lost_by = (onward ? 0u : path.lost_by) | (1u << path.place);
  path.solid = (path.solid && !onward) || (depth < 1.0 && !near);
  path.lost = max(path.lost, crossing);
  path.t = max(path.t, crossing - footprint * probe.range);
  path.place = spc_find_witness(ray, places & ~path.lost_by, path.t, 0.0);
  path.going = path.place != uint(SPC_CANDIDATES) || !path.solid;
  steps += 2u;
}

// `trusted` has bits for the covering probes that are on the ray's side of every wall.
SpcHit spc_trace(SpcRay ray, uint trusted, inout uint steps) {
  uint places = spc_candidates(ray);
  SpcPath path;
  path.keeper = ray.covering.x;
  path.hit = spc_hit(ray, spc_probe(path.keeper), 0.0, 1.0);
  path.place = spc_find_witness(ray, trusted, 0.0, 0.5);
  path.t = path.lost = 0.0;
  path.lost_by = 0u;
  path.solid = false;
  path.going = true;
  while (path.going) {
    if (path.place == uint(SPC_CANDIDATES)) spc_cross_unseen(ray, places, trusted, path, steps);
    if (path.going) spc_carry(ray, places, path, steps);
  }
  return path.hit;
}
