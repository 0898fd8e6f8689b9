// The probes that may march a ray, and finding one that sees a point on it. Candidates 0 to 3 are the
// probes that cover the ray's origin. Candidates 4 to 11 are the neighbours of the heaviest of those.

#define SPC_FIRST_NEIGHBOUR uint(SPC_MAX_BLEND)
#define SPC_NO_CANDIDATE uint(SPC_MAX_BLEND + SPC_MAX_NEIGHBOURS)
// Sets of candidates, one bit each.
#define SPC_ALL_CANDIDATES ((1u << SPC_NO_CANDIDATE) - 1u)
#define SPC_COVERING_CANDIDATES ((1u << SPC_FIRST_NEIGHBOUR) - 1u)

// A covering probe with under this share of the heaviest's weight is taken to stand behind a wall, and
// marches nothing. Less lets next door's probe take the ray; more loses probes that see behind furniture.
#define SPC_LEAST_MARCHING_WEIGHT 0.01
// A probe behind the surface's plane counts as this near, so that it comes after those in front. Under a thin floor it
// can seem to see the ray's origin, and would stop the ray there.
#define SPC_NEARNESS_BEHIND 1e-3
// A normal map can send a ray under its own surface. It is lifted to this sine of an angle above it.
// Less lets it meet that surface; more bends grazing reflections.
#define SPC_LEAST_ELEVATION 1e-3

struct SpcRay {
  vec3 origin;
  vec3 direction;
  float elevation;  // the sine of its angle above the surface that it leaves
  uint layers;
  uint heaviest;                // the covering record whose neighbours may help, or SPC_NO_RECORD if none covers
  uint covering01, covering23;  // four 16-bit records, in the order of trying, then SPC_NO_RECORD
};

// Moves a mix on to its next probe.
void spc_next(inout SpcMix mixed) {
  mixed.record = uvec4(mixed.record.yzw, SPC_NO_RECORD);
  mixed.weight = vec4(mixed.weight.yzw, 0.0);
}

SpcMix spc_specular_mix(SpcBlend blend) {
  SpcMix mixed;
  mixed.record = blend.record;
  mixed.weight = blend.weight;
  mixed.fallback = blend.fallback;
  return mixed;
}

uint spc_record_or_none(float key) { return key > 0.0 ? spc_key_record(key) : SPC_NO_RECORD; }

// A ray with those probes of a blend that can march it. `weight` is their sum, and `intensity` the
// sum of their weighted intensities.
SpcRay spc_ray(SpcBlend blend, SpcSurface surface, vec3 direction, out float weight, out float intensity) {
  SpcRay ray;
  ray.origin = surface.position;
  float lift = max(SPC_LEAST_ELEVATION - dot(direction, surface.normal), 0.0);
  ray.direction = normalize(direction + lift * surface.normal);
  ray.elevation = dot(ray.direction, surface.normal);
  ray.layers = surface.layers;
  ray.heaviest = SPC_NO_RECORD;
  weight = intensity = 0.0;
  vec4 keys = vec4(0.0, 0.0, 0.0, 0.0);
  float least = 0.0;
  for (SpcMix rest = spc_specular_mix(blend); rest.record.x != SPC_NO_RECORD; spc_next(rest)) {
    uint record = rest.record.x;
    if (spc_parallax(SPC_FIELD(record, flags)) == SPC_PARALLAX_DISTANCE) {
      vec3 offset = ray.origin - SPC_FIELD(record, capture);
      float nearness = inversesqrt(max(dot(offset, offset), SPC_TINY));
      nearness *= dot(offset, surface.normal) > 0.0 ? SPC_NEARNESS_BEHIND : 1.0;
      spc_insert(keys, rest.weight.x >= least ? spc_key(nearness, record) : 0.0);
      ray.heaviest = ray.heaviest == SPC_NO_RECORD ? record : ray.heaviest;
      least = max(least, SPC_LEAST_MARCHING_WEIGHT * rest.weight.x);
      weight += rest.weight.x;
      intensity += rest.weight.x * SPC_FIELD(record, intensity);
    }
  }
  ray.covering01 = spc_record_or_none(keys.x) | spc_record_or_none(keys.y) << 16;
  ray.covering23 = spc_record_or_none(keys.z) | spc_record_or_none(keys.w) << 16;
  return ray;
}

uint spc_candidate_record(SpcRay ray, uint candidate) {
  uint pair = candidate < 2u ? ray.covering01 : ray.covering23;
  SPC_BRANCH if (candidate >= SPC_FIRST_NEIGHBOUR) {
    pair = SPC_FIELD(ray.heaviest, neighbours[(candidate - SPC_FIRST_NEIGHBOUR) >> 1]);
  }
  return (pair >> (16u * (candidate & 1u))) & 0xffffu;
}

bool spc_neighbour_may_help(SpcRay ray, uint neighbour) {
  bool covering = neighbour == (ray.covering01 & 0xffffu) || neighbour == ray.covering01 >> 16 ||
                  neighbour == (ray.covering23 & 0xffffu) || neighbour == ray.covering23 >> 16;
  return !covering && spc_receives(neighbour, ray.layers) && (SPC_FIELD(neighbour, flags) & SPC_RECORD_DISTANCE) != 0u;
}

// The first of a set of candidates that sees the point t metres along the ray, or SPC_NO_CANDIDATE.
uint spc_seen_by(SpcRay ray, uint candidates, float t) {
  vec3 position = ray.origin + t * ray.direction;
  uint found = SPC_NO_CANDIDATE;
  while (candidates != 0u) {
    uint candidate = uint(findLSB(candidates));
    uint record = spc_candidate_record(ray, candidate);
    bool covering = candidate < SPC_FIRST_NEIGHBOUR;
    candidates &= candidates - 1u;
    if (record == SPC_NO_RECORD) {
      candidates &= covering ? ~SPC_COVERING_CANDIDATES : 0u;
    } else if (covering || spc_neighbour_may_help(ray, record)) {
      SpcProbe probe = spc_probe(record);
      vec3 at = spc_in_probe(probe, position);
      vec2 near_far = spc_near_far(probe, at);
      // A ray may start in a corner, which the texels round off by up to their width.
      float limit = t > 0.0 ? spc_view_limit(probe, near_far) : near_far.y * (1.0 + spc_texel_angle(probe));
      // A neighbour may stand behind a thin wall, so the point must be before all four of its texels.
      bool sees = length(at) < (covering ? limit : near_far.x);
      found = sees ? candidate : found;
      candidates = sees ? 0u : candidates;
    }
  }
  return found;
}
