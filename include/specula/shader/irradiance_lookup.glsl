// The irradiance at a point. Each level of the volume hands the weight of the samples that it lacks to the next
// coarser one, so the result has no seam where the density changes.

// A point that its samples hardly see, as in a crease, is tried again nearer the eye, where space is known to be free.
// That try's share grows as the samples' visibility falls under this. Less shows its edge; more is slower.
#define SPC_LEAST_VISIBILITY 0.05

// A retreat goes this many cells towards the eye and off the surface.
#define SPC_RETREAT 0.5
#define SPC_RETREAT_LIFT 0.1
#define SPC_MAX_RETREATS 2u

#define SPC_DIMMEST_PEAK 1e-9

// Weights that sum to less count as none, since a GPU may take the reciprocal of less to be infinite.
#define SPC_LEAST_TOTAL 1e-36

// Sums over a cell's corners.
struct SpcCellLight {
  vec3 light;
  float seen;      // the weights of the samples in `light`
  float missing;   // of the corners that have no sample, or one that has not faded in
  float possible;  // what all the weights would be if nothing were in the way
};

// A point that no sample sees favours the darkest, which cannot be on the sunny side of a wall. That would be a buried
// one, which is black, so those count least once the point has retreated into the open.
float spc_blind_weight(uvec4 planes, float peak, bool retreated) {
  float darkness = 1.0 / clamp(peak, SPC_DIMMEST_PEAK, 1.0 / SPC_DIMMEST_PEAK);
  darkness = retreated && spc_is_buried(planes) ? SPC_DIMMEST_PEAK : darkness;
  return darkness * darkness;
}

SpcCellLight spc_cell_light(SpcCell cell, SpcNormalTerms terms, vec3 geometric_normal, vec3 shift, bool blind) {
  SpcCellLight sum;
  sum.light = vec3(0.0, 0.0, 0.0);
  sum.seen = sum.missing = sum.possible = 0.0;
  for (uint corners = spc_corners_in_front(cell, geometric_normal); corners != 0u; corners &= corners - 1u) {
    uint corner = corners & ~(corners - 1u), at = spc_corner_sample(cell, corner);
    vec3 offset = spc_corner_offset(cell, corner);
    float weight = spc_corner_weight(offset, geometric_normal);
    sum.possible += weight;
    sum.missing += at == 0u ? weight : 0.0;
    uvec4 planes = SPC_IRRADIANCE_VECTOR(at), first = SPC_IRRADIANCE_VECTOR(at + 1u);
    uvec4 second = SPC_IRRADIANCE_VECTOR(at + 2u);
    float peak = uintBitsToFloat(second.w), seen = spc_visibility(planes, offset + shift);
    SPC_BRANCH if (blind) seen = spc_blind_weight(planes, peak, dot(shift, shift) > 0.0);
    SPC_BRANCH if (at != 0u && seen > 0.0) {
      vec4 light = spc_unscaled_light(first, second, terms);
      weight *= seen * (1.0 / 255.0);
      sum.missing += weight * (255.0 - light.a);
      sum.seen += weight * light.a;
      sum.light += weight * light.a * peak * light.rgb;
    }
  }
  return sum;
}

/// Irradiance over pi on a surface that faces `normal`, already multiplied by coverage, and then that coverage.
/// It holds the light of the sky and of emitters, and every bounce, but no light that comes straight from a punctual
/// light. `geometric_normal` is on the eye's side; for a particle it is 0. For a ray's hit, `to_eye` is back along it;
/// if that ray is shorter than a cell, shorten `to_eye` in proportion.
vec4 spc_irradiance_at(vec3 position, vec3 normal, vec3 geometric_normal, vec3 to_eye) {
  SpcLatticePoint place = spc_lattice_point(position);
  SpcNormalTerms terms = spc_normal_terms(normal);
  vec3 shift = spc_visibility_shift(geometric_normal, to_eye), result = vec3(0.0, 0.0, 0.0);
  float remaining = 1.0;
  uint retreats = 0u;
  for (uint level = 0u; level <= SPC_LEVEL_MASK;) {
    SpcCell cell = spc_find_cell(place, geometric_normal, level);
    level = SPC_LEVEL_MASK + 1u;
    if (cell.corners != 0u) {
      bool blind = retreats > SPC_MAX_RETREATS;
      SpcCellLight sum = spc_cell_light(cell, terms, geometric_normal, shift, blind);
      float total = sum.seen + sum.missing, enough = blind ? 0.0 : SPC_LEAST_VISIBILITY * sum.possible;
      float scale = remaining / max(max(total, enough), SPC_LEAST_TOTAL);
      bool hidden = total < enough;
      result += sum.light * scale;
      remaining = hidden ? remaining - sum.seen * scale : sum.missing * scale;
      retreats += hidden ? 1u : 0u;
      float cells = hidden && retreats <= SPC_MAX_RETREATS ? exp2(float(cell.level)) : 0.0;
      // By the last retreat the point is well clear of its surface, which then hides no sample.
      geometric_normal *= retreats < SPC_MAX_RETREATS ? 1.0 : 0.0;
      place.within += (SPC_RETREAT * to_eye + SPC_RETREAT_LIFT * geometric_normal) * cells;
      level = remaining > 0.0 ? cell.level + (hidden ? 0u : 1u) : level;
    }
  }
  return vec4(result, 1.0 - remaining);
}

// A reflection follows the diffuse light from this roughness up. A mirror shows one direction, which its surroundings
// may not shade, so it is dimmed only where the diffuse light is over SPC_MIRROR_HEADROOM times darker than
// that of the probes.
#define SPC_FULL_DIMMING_ROUGHNESS 0.4
#define SPC_MIRROR_HEADROOM 3.0

/// What to multiply a probe's reflection by, from 0 to 1, so that it is dim where the diffuse light is (after Lazarov,
/// "Getting More Physical in Call of Duty: Black Ops II", 2013). `local` is the irradiance at the surface, from the
/// volume or a light map, and `at_probes` is spc_diffuse's for the same normal. For occlusion, pass it and 1.
float spc_reflection_dimming(vec3 local, vec3 at_probes, float roughness) {
  float headroom = mix(SPC_MIRROR_HEADROOM, 1.0, min(roughness / SPC_FULL_DIMMING_ROUGHNESS, 1.0));
  float here = headroom * (local.r + local.g + local.b), there = at_probes.r + at_probes.g + at_probes.b;
  return here < there ? here / there : 1.0;
}
