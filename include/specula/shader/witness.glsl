// The probes that may carry a ray, and finding one that sees a point on it.

#define SPC_CANDIDATES (SPC_MAX_BLEND + SPC_MAX_NEIGHBOURS)
#define SPC_ALL_PLACES 0xfffu
#define SPC_COVERING_PLACES 0xfu

struct SpcRay {
  vec3 origin;
  vec3 direction;
  uint layers;
  uint home;  // the heaviest covering probe, whose neighbours may help
  // Four 16-bit records, then SPC_NO_RECORD: the covering probes that are on the ray's side of every
  // wall. The first is near and looks along the ray, so its texels are fine and the ray crosses few.
  uint covering01, covering23;
};

// A probe's place among the candidates: the covering probes, then the neighbours.
uint spc_candidate(SpcRay ray, uint place) {
  uint pair = place < 2u ? ray.covering01 : ray.covering23;
  SPC_BRANCH if (place >= 4u) pair = SPC_FIELD(ray.home, neighbours[(place - 4u) >> 1]);
  return (pair >> (16u * (place & 1u))) & 0xffffu;
}

bool spc_may_help(SpcRay ray, uint neighbour) {
  bool covering = neighbour == (ray.covering01 & 0xffffu) || neighbour == ray.covering01 >> 16 ||
                  neighbour == (ray.covering23 & 0xffffu) || neighbour == ray.covering23 >> 16;
  return !covering && spc_receives(neighbour, ray.layers) && (SPC_FIELD(neighbour, flags) & SPC_RECORD_DISTANCE) != 0u;
}

struct SpcWitness {
  uint place;   // of the first probe that sees the point, or SPC_CANDIDATES
  uint closest; // failing that, the covering record whose surface it is least far behind
  float depth;  // that far, in metres
};

// Asks the probes at `places` about the ray at t metres.
SpcWitness spc_find_witness(SpcRay ray, uint places, float t) {
  vec3 position = ray.origin + t * ray.direction;
  SpcWitness witness;
  witness.place = uint(SPC_CANDIDATES);
  witness.closest = SPC_NO_RECORD;
  witness.depth = 3e38;
  while (places != 0u) {
    uint place = uint(findLSB(places));
    uint record = spc_candidate(ray, place);
    places &= places - 1u;
    if (record == SPC_NO_RECORD) {
      places &= place < 4u ? ~SPC_COVERING_PLACES : 0u;
    } else if (place < 4u || spc_may_help(ray, record)) {
      SpcProbe probe = spc_probe(record);
      vec3 at = spc_in_probe(probe, position);
      vec2 spread = spc_spread(probe, at);
      // A neighbour may stand behind a thin wall, so it gets no benefit of the doubt.
      // A ray may start in a corner, which the texels round off.
      float reach = t > 0.0 ? spc_reach(probe, spread) : spread.y * (1.0 + spc_texel(probe));
      float depth = (length(at) - (place < 4u ? reach : spread.x)) * probe.range;
      witness.place = depth < 0.0 ? place : witness.place;
      places = depth < 0.0 ? 0u : places;
      if (place < 4u && depth < witness.depth && !spc_steeper(probe, spread, SPC_EDGE_SLOPE)) {
        witness.closest = record;
        witness.depth = depth;
      }
    }
  }
  return witness;
}
