// Following a mirror ray from probe to probe. One probe carries it until it meets a surface or
// passes behind a silhouette; there another that sees it takes over. Through space that none sees,
// it walks on until one does, or until it leaves the room.

struct SpcHit {
  uint end;        // one of those below
  uint record;     // a probe that shows it, or SPC_NO_RECORD for the sky
  vec3 lookup;     // where to sample that probe: from its capture position, in the world
  vec3 position;
  float distance;  // metres along the ray
};

// How a ray would end if it were not seen again, from the least sure to the surest.
#define SPC_END_UNSEEN 0u   // in the unseen part of the room
#define SPC_END_BEYOND 1u   // far behind a silhouette, so on whatever lies beyond that
#define SPC_END_BEHIND 2u   // close behind a surface that it was not seen to meet
#define SPC_END_EDGE 3u     // close behind a silhouette, so on the side of that thing
#define SPC_END_SURFACE 4u  // on a surface, within the bracket
#define SPC_END_SKY 5u

// Where a trace has got to. Its places are in metres along the ray.
struct SpcPath {
  uint end;
  uint record;  // the probe that the end is known from
  SpcBracket bracket;
  uint place;    // of the probe that sees the ray at t, or SPC_CANDIDATES
  uint lost_by;  // the places that have lost it since it last got any further
  float t;
  float lost;    // the farthest that it is known to be hidden from a probe that carried it
  bool strayed;  // it left the room unseen, so perhaps through a wall: only a surface can improve its end
  bool going;
};

void spc_end_at(inout SpcPath path, uint end, uint record, float t) {
  path.end = end;
  path.record = record;
  path.bracket.seen = path.bracket.hidden = t;
}

// Has one probe carry the ray as far as it can, and finds the next.
void spc_carry(SpcRay ray, inout SpcPath path, inout uint steps) {
  SpcProbe probe = spc_probe(spc_candidate(ray, path.place));
  SpcLine beam = spc_line(probe, ray.origin, ray.direction);
  SpcBracket bracket;
  bool stopped = spc_march(probe, beam, beam.start + path.t / probe.range, steps, bracket);

  // The ray passed the near side of a silhouette no earlier than it passed that side's distance.
  float passed = spc_radius(beam, clamp(spc_leave(beam, bracket.spread.x), bracket.seen, bracket.hidden));
  bool close = passed < bracket.spread.x * (1.035 + spc_texel(probe));
  bool facing = bracket.plain || !(bracket.over || spc_steeper(probe, bracket.spread, SPC_FACING_SLOPE));
  bool surface = facing || !(bracket.over || spc_steeper(probe, bracket.spread, SPC_EDGE_SLOPE));
  uint end = !stopped ? SPC_END_SKY : surface ? SPC_END_SURFACE : close ? SPC_END_EDGE : SPC_END_BEYOND;
  bracket.seen = (bracket.seen - beam.start) * probe.range;
  bracket.hidden = (bracket.hidden - beam.start) * probe.range;

  // Seeing the ray past the last loss disproves that loss. Otherwise the surer end stands.
  bool onward = bracket.seen > path.lost;
  path.going = stopped && !facing && steps + 2u <= SPC_HEADER.max_steps;
  bool better = onward || !path.going || end > path.end || (end == path.end && bracket.seen > path.bracket.seen);
  if (better) path.lost = bracket.hidden;
  if (better && (!path.strayed || end == SPC_END_SURFACE)) {
    path.end = end;
    path.record = probe.record;
    path.bracket = bracket;
  }
  path.lost_by = (onward ? 0u : path.lost_by) | (1u << path.place);
  path.t = max(path.t, bracket.seen);
  path.place = spc_find_witness(ray, path.going ? SPC_ALL_PLACES & ~path.lost_by : 0u, path.t).place;
  path.going = path.going && (path.place != uint(SPC_CANDIDATES) || path.end < SPC_END_EDGE);
  steps += path.going ? 1u : 0u;
}

// Whether a ray that came into a probe's view between two points did so through a surface, and
// therefore hit the back of something. If so, `to` is where.
bool spc_came_through(SpcRay ray, SpcProbe probe, float from, inout float to) {
  SpcLine beam = spc_line(probe, ray.origin, ray.direction);
  float hidden = beam.start + from / probe.range, seen = beam.start + to / probe.range;
  vec2 spread = vec2(0.0, 1.0);
  for (int i = 0; i < 4; i++) {
    float s = 0.5 * (hidden + seen);
    vec2 found = spc_spread(probe, spc_point(beam, s));
    bool in_view = spc_radius(beam, s) < spc_reach(probe, found);
    seen = in_view ? s : seen;
    hidden = in_view ? hidden : s;
    spread = in_view ? spread : found;
  }
  float radius = spc_radius(beam, hidden);
  bool own_surface = hidden - beam.start < 3.0 * spc_texel(probe) * radius;
  bool through = !own_surface && !spc_steeper(probe, spread, SPC_EDGE_SLOPE) && radius < spread.y + 2.0 * (seen - hidden);
  to = through ? (seen - beam.start) * probe.range : to;
  return through;
}

// Takes a ray that no probe sees to where one does, or ends it. Neighbours are asked only while it
// is inside the envelope of the probe that saw it last, or it could pass through a hidden wall.
void spc_cross_unseen(SpcRay ray, inout SpcPath path, inout uint steps) {
  SpcProbe keeper = spc_probe(path.record);
  SpcLine beam = spc_line(keeper, ray.origin, ray.direction);
  float share = 2.0 * spc_texel(keeper);
  float from = path.lost, t = from, past = 0.0;
  float least_depth = 3e38, least_t = t;
  uint least_record = keeper.record;
  uint outside = 0u;  // steps taken outside the envelope
  while (path.place == uint(SPC_CANDIDATES) && path.end < SPC_END_BEHIND && outside < 9u && steps + 3u <= SPC_HEADER.max_steps) {
    float stride = share * spc_radius(beam, beam.start + t / keeper.range) * keeper.range;
    from = t;
    t += stride;
    share = min(share * 1.6, 0.15);
    steps += 2u;
    float s = beam.start + t / keeper.range, before = past;
    past = spc_radius(beam, s) / max(spc_bounds(keeper, spc_point(beam, s), 0.0).w, 1e-6) - 1.0;
    if (path.end == SPC_END_UNSEEN && outside == 0u) {
      spc_end_at(path, SPC_END_UNSEEN, keeper.record, past > 0.0 ? mix(from, t, before / (before - past)) : t);
    }
    outside += past > 0.0 ? 1u : 0u;
    SpcWitness witness = spc_find_witness(ray, outside == 0u ? SPC_ALL_PLACES : SPC_COVERING_PLACES, t);
    path.place = witness.place;
    if (witness.place == uint(SPC_CANDIDATES) && witness.depth < least_depth && from > stride) {
      least_depth = witness.depth;
      least_t = t;
      least_record = witness.closest;
      if (least_depth < stride) spc_end_at(path, SPC_END_BEHIND, least_record, t);
    }
  }
  // Things are about as deep as they are wide, so a long way behind one is a way through it.
  if (path.place != uint(SPC_CANDIDATES) && least_depth < 0.45 * (t - path.lost)) {
    spc_end_at(path, SPC_END_BEHIND, least_record, least_t);
    path.place = uint(SPC_CANDIDATES);
  }
  path.going = path.place != uint(SPC_CANDIDATES);
  if (path.going) {
    SpcProbe finder = spc_probe(spc_candidate(ray, path.place));
    path.going = !spc_came_through(ray, finder, from, t);
    if (!path.going && path.place < 4u && path.end < SPC_END_BEHIND) spc_end_at(path, SPC_END_BEHIND, finder.record, t);
    path.strayed = path.strayed || outside > 0u;
    if (path.going && !path.strayed) spc_end_at(path, SPC_END_UNSEEN, finder.record, t);
  }
  path.t = path.lost = t;
  path.lost_by = 0u;
}

// Moves a lookup from a silhouette to its near side (1) or its far side (-1), which is back along the ray.
vec3 spc_step_aside(SpcProbe probe, SpcRay ray, vec3 lookup, float side) {
  vec3 across = ray.direction - dot(ray.direction, lookup) / dot(lookup, lookup) * lookup;
  return lookup + across * (side * spc_texel(probe) * sqrt(dot(lookup, lookup) / max(dot(across, across), 1e-12)));
}

SpcHit spc_conclude(SpcRay ray, SpcPath path) {
  SpcProbe probe = spc_probe(path.record);
  SpcLine beam = spc_line(probe, ray.origin, ray.direction);
  SpcBracket bracket = path.bracket;
  bracket.seen = beam.start + bracket.seen / probe.range;
  bracket.hidden = beam.start + bracket.hidden / probe.range;
  float s = path.end == SPC_END_BEYOND ? bracket.seen : clamp(spc_leave(beam, bracket.spread.x), bracket.seen, bracket.hidden);
  SPC_BRANCH if (path.end == SPC_END_SURFACE) s = spc_refine(probe, beam, bracket);

  SpcHit hit;
  bool sky = path.end == SPC_END_SKY || (path.end == SPC_END_BEYOND && bracket.spread.y > SPC_FAR);
  hit.record = sky ? SPC_NO_RECORD : path.record;
  hit.distance = (s - beam.start) * probe.range;
  hit.position = ray.origin + hit.distance * ray.direction;
  hit.lookup = hit.position - probe.capture;
  hit.end = path.end;
  if (path.end == SPC_END_EDGE) {
    // Against the sky, the cube's own filtered edge is smoother than any verdict on texels.
    vec3 last = hit.lookup + (bracket.hidden - s) * probe.range * ray.direction;
    if (!(bracket.spread.y > SPC_FAR)) hit.lookup = spc_step_aside(probe, ray, last, 1.0);
  } else if (path.end == SPC_END_BEYOND) {
    hit.lookup = spc_step_aside(probe, ray, hit.lookup, -0.5);
    hit.distance = max(hit.distance, (spc_leave(beam, bracket.spread.y) - beam.start) * probe.range);
  }
  return hit;
}

SpcHit spc_trace(SpcRay ray, inout uint steps) {
  SpcPath path;
  spc_end_at(path, SPC_END_UNSEEN, ray.home, 0.0);
  path.bracket.spread = vec2(0.0, 0.0);
  path.bracket.plain = path.bracket.over = false;
  path.place = spc_find_witness(ray, SPC_COVERING_PLACES, 0.0).place;
  path.t = path.lost = 0.0;
  path.strayed = false;
  path.lost_by = 0u;
  path.going = true;
  while (path.going) {
    SPC_BRANCH if (path.place == uint(SPC_CANDIDATES)) spc_cross_unseen(ray, path, steps);
    SPC_BRANCH if (path.going) spc_carry(ray, path, steps);
  }
  return spc_conclude(ray, path);
}
