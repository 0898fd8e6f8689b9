// The irradiance at a glossy ray's hit, from one sample of the volume. Rays pick samples at random, about in proportion
// to their weights in spc_irradiance_at, and the filter averages them.

// The first sample that sees the point this well is taken, or else the one that sees it best.
const float CLEAR_SIGHT = 0.25;

// Renumbers a set of corners so that `first` is the lowest bit, and its neighbours come early.
uint corners_from(uint corners, bvec3 first) {
  corners = first.x ? (corners & SPC_FAR_X) >> 1 | (corners & ~SPC_FAR_X) << 1 : corners;
  corners = first.y ? (corners & SPC_FAR_Y) >> 2 | (corners & ~SPC_FAR_Y) << 2 : corners;
  return first.z ? (corners & SPC_FAR_Z) >> 4 | (corners & ~SPC_FAR_Z) << 4 : corners;
}

// The index of a sample of the cell that serves the point, or 0. `incomplete` says that a corner had none.
uint pick_sample(SpcCell cell, vec3 lift, vec3 shift, vec3 chances, bool blind, out bool incomplete) {
  bvec3 first = greaterThan(cell.within, chances);
  uint flip = uint(first.x) | uint(first.y) << 1 | uint(first.z) << 2, picked = 0u;
  uint left = cell.corners != 0u ? corners_from(spc_corners_in_front(cell, lift), first) : 0u;
  float best = blind ? 0.0 : SPC_LEAST_VISIBILITY;
  incomplete = false;
  for (; left != 0u && (blind || best < CLEAR_SIGHT); left &= left - 1u) {
    uint corner = 1u << (uint(findLSB(left)) ^ flip), at = spc_corner_sample(cell, corner);
    uvec4 planes = SPC_IRRADIANCE_VECTOR(at);
    float seen = spc_visibility(planes, spc_corner_offset(cell, corner) + shift);
    if (blind) seen = spc_blind_weight(planes, uintBitsToFloat(SPC_IRRADIANCE_VECTOR(at + 2u).w), true);
    incomplete = incomplete || at == 0u;
    if (at != 0u && seen > best) {
      best = seen;
      picked = at;
    }
  }
  return picked;
}

// It takes what spc_irradiance_at does, and a `chance` from 0 to 1. It retreats once, and is then blind.
vec4 irradiance_from_one_sample(vec3 position, vec3 normal, vec3 lift, vec3 away, float chance) {
  SpcLatticePoint place = spc_lattice_point(position);
  vec3 shift = spc_visibility_shift(lift, away), chances = fract(chance * vec3(4, 32, 256));
  uint at = 0u, level = 0u, failures = 0u;
  bool covered = true;
  while (at == 0u && covered) {
    SpcCell cell = spc_find_cell(place, lift, level);
    covered = cell.corners != 0u;
    bool incomplete;
    at = pick_sample(cell, lift, shift, chances, failures > 1u, incomplete);
    bool coarser = incomplete || failures > 1u;
    level = cell.level + uint(coarser);
    place.within += !coarser && failures == 0u ? SPC_RETREAT * exp2(float(cell.level)) * away : vec3(0);
    failures += uint(!coarser);
    lift = failures > 0u ? vec3(0) : lift;
  }
  uvec4 second = SPC_IRRADIANCE_VECTOR(at + 2u);
  vec4 light = spc_unscaled_light(SPC_IRRADIANCE_VECTOR(at + 1u), second, spc_normal_terms(normal));
  return at != 0u ? vec4(light.rgb * uintBitsToFloat(second.w), 1.0) * (light.a / 255.0) : vec4(0);
}
