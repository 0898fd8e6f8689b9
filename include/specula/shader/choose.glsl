// Which probes light a point, and with what weights.

// The heaviest probes so far, with the state of the priority being worked through.
struct SpcTally {
  vec4 keys;         // weights and records; 0 for none
  float cut;         // the heaviest weight that did not fit
  float present;     // the highest presence among them
  float open;        // how clear of walls the clearest of them is
  float uncovered;   // by the shapes of higher priorities
  float unclaimed;   // the same, counting only probes on this side of the walls
  float covered;     // by this priority's shapes
  float claimed;
};

/// A choice under way, for hosts that bring their own lists of probes.
struct SpcChoice {
  SpcTally specular;
  SpcTally diffuse;
  uint rank;
};

SpcSurface spc_surface(vec3 position, vec3 normal, uint layers) {
  SpcSurface surface;
  surface.position = position;
  surface.normal = normal;
  surface.layers = layers;
  return surface;
}

// x is near 0 where a wall stands between the probe and the point, and 1 elsewhere. y falls gently
// in the lee of furniture and on surfaces that face away. Neither reaches 0, so that the least
// hidden probe serves when none sees the point.
vec2 spc_visibility(SpcProbe probe, SpcSurface surface) {
  vec3 offset = surface.position - probe.capture;
  float inverse = inversesqrt(max(dot(offset, offset), 1e-20));
  float texel = spc_texel(probe);
  float cosine = -dot(surface.normal, offset) * inverse;
  // The point is lifted by a texel, out of the rounded corners of the stored room.
  vec3 at = spc_turn(probe, offset * inverse + surface.normal * texel);
  float radius = (1.0 - cosine * texel) / (inverse * probe.range);
  vec4 bounds = spc_bounds(probe, at, 0.0);

  float past_wall = max(radius / (bounds.w + 2.0 / 65535.0) - 1.0, 0.0);
  float walls = past_wall / (0.4 * texel);
  float open = exp2(-walls * walls);
  SPC_BRANCH if (open < 1e-4) {
    // A coarse envelope passes behind the largest furniture, though not behind a wall.
    float coarse = spc_bounds(probe, at, max(spc_top_level(probe) - 3.0, 2.0)).w;
    open += 1e-6 * exp2(-30.0 * clamp((radius - 0.99 * coarse) / max(radius - spc_distance(probe, at), 1e-6), 0.0, 1.0)) / (1.0 + past_wall);
  }
  float lee = max(radius / max(bounds.z, 1e-6) - 1.08, 0.0);
  float facing = smoothstep(-0.35, 0.25, cosine);
  return vec2(open, (0.005 + 0.995 / (1.0 + 25.0 * lee * lee)) * (0.08 + 0.92 * facing * facing));
}

SpcTally spc_empty_tally() {
  SpcTally tally;
  tally.keys = vec4(0.0, 0.0, 0.0, 0.0);
  tally.cut = tally.present = tally.open = tally.covered = tally.claimed = 0.0;
  tally.uncovered = tally.unclaimed = 1.0;
  return tally;
}

void spc_close_rank(inout SpcTally tally) {
  tally.uncovered *= max(1.0 - tally.covered, 0.0);
  tally.unclaimed *= max(1.0 - tally.claimed, 0.0);
  tally.covered = tally.claimed = 0.0;
}

void spc_count(inout SpcTally tally, uint record, float coverage, vec2 visibility) {
  // Squared, so that a probe which is far better placed still enters gradually.
  float weight = coverage * coverage * tally.unclaimed * visibility.x * visibility.y;
  if (SPC_HEADER.max_blend == 1u) weight = tally.keys.x > 0.0 ? 0.0 : 1.0;
  tally.covered += coverage;
  tally.claimed += coverage * visibility.x;
  tally.open = max(tally.open, visibility.x);
  tally.present = max(tally.present, SPC_FIELD(record, presence));
  tally.cut = max(tally.cut, spc_insert(tally.keys, spc_key(max(weight, 1e-30), record)));
}

SpcChoice spc_begin_choice() {
  SpcChoice choice;
  choice.specular = spc_empty_tally();
  choice.diffuse = spc_empty_tally();
  choice.rank = 0u;
  return choice;
}

bool spc_receives(uint record, uint layers) { return (SPC_FIELD(record, receive_mask) & layers) != 0u; }

// How much of a probe applies at a point, by its shape.
float spc_coverage(uint record, SpcSurface surface) {
  // The shape grows by a hair, so that the walls it was fitted to are inside it.
  float outside = spc_outside(record, surface.position) - 2e-5 * SPC_FIELD(record, range);
  float coverage = 1.0 - smoothstep(0.0, max(SPC_FIELD(record, blend_distance), 1e-20), outside);
  return spc_receives(record, surface.layers) ? coverage * SPC_FIELD(record, presence) : 0.0;
}

void spc_weigh(inout SpcChoice choice, SpcSurface surface, uint record, float coverage) {
  SPC_BRANCH if (SPC_FIELD(record, rank) != choice.rank) {
    spc_close_rank(choice.specular);
    spc_close_rank(choice.diffuse);
    choice.rank = SPC_FIELD(record, rank);
  }
  SpcProbe probe = spc_probe(record);
  vec2 visibility = vec2(1.0, 1.0);
  if (int(SPC_VISIBILITY) != 0 && (probe.flags & SPC_RECORD_DISTANCE) != 0u) visibility = spc_visibility(probe, surface);
  // Nearer probes weigh more. Among many equals, the blend limit would otherwise cut at random.
  vec3 offset = surface.position - probe.capture;
  visibility.y /= dot(offset, offset) + 2e-4 * probe.range * probe.range;
  spc_count(choice.specular, record, coverage, visibility);
  if ((probe.flags & SPC_RECORD_DIFFUSE) != 0u) spc_count(choice.diffuse, record, coverage, visibility);
}

/// Offers one record. Offer, in rising order, at least every record whose shape reaches the point.
void spc_consider(inout SpcChoice choice, SpcSurface surface, uint record) {
  float coverage = spc_coverage(record, surface);
  if (coverage > 0.0) spc_weigh(choice, surface, record, coverage);
}

uint spc_nearest_record(SpcSurface surface, uint flags) {
  uint nearest = SPC_NO_RECORD;
  float least = 3e38;
  for (uint record = 0u; record < SPC_HEADER.count; record++) {
    float outside = spc_outside(record, surface.position);
    if (outside < least && spc_receives(record, surface.layers) && (SPC_FIELD(record, flags) & flags) == flags) {
      least = outside;
      nearest = record;
    }
  }
  return nearest;
}

// Keeps the weights within the blend limit, less the heaviest beyond it, so that a probe enters
// the mix from nothing.
vec4 spc_limit_weights(vec4 weight, float cut, float open) {
  uint limit = SPC_HEADER.max_blend;
  cut = limit == 1u ? weight.y : limit == 2u ? weight.z : limit == 3u ? weight.w : cut;
  vec4 kept = clamp(float(limit) - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0) * max(weight - 0.99 * cut, 0.0);
  // A probe with next to no weight is most likely behind a wall. Where all are, the least hidden
  // serves alone, unless another is nearly as good.
  return max(kept - mix(0.6, 5e-4, smoothstep(0.0, 1e-4, open)) * kept.x, 0.0);
}

SpcMix spc_settle(SpcTally tally, SpcSurface surface, uint flags) {
  spc_close_rank(tally);
  float coverage = 1.0 - tally.uncovered;
  uint fallback = SPC_HEADER.max_blend == 0u ? SPC_NO_RECORD : SPC_HEADER.fallback;
  SpcMix result;
  result.fallback = 0.0;
  // Before HLSL 2021, && evaluates both sides, which would read past the table.
  bool serves = fallback != SPC_NO_RECORD;
  if (serves) serves = spc_receives(fallback, surface.layers) && (SPC_FIELD(fallback, flags) & flags) == flags;
  if (serves) {
    result.fallback = tally.uncovered * SPC_FIELD(fallback, presence);
  } else if ((SPC_HEADER.flags & SPC_TABLE_NO_SKY) != 0u && SPC_HEADER.max_blend != 0u) {
    uint nearest = SPC_NO_RECORD;
    if (tally.keys.x == 0.0) nearest = spc_nearest_record(surface, flags);
    if (nearest != SPC_NO_RECORD) {
      tally.keys.x = spc_key(1.0, nearest);
      tally.present = SPC_FIELD(nearest, presence);
    }
    coverage = max(coverage, tally.present);
  }
  vec4 keys = tally.keys;
  vec4 weight = vec4(spc_key_value(keys.x), spc_key_value(keys.y), spc_key_value(keys.z), spc_key_value(keys.w));
  weight = spc_limit_weights(weight, spc_key_value(tally.cut), tally.open);
  result.weight = weight * (coverage / max(weight.x + weight.y + weight.z + weight.w, 1e-36));
  result.record = uvec4(weight.x > 0.0 ? spc_key_record(keys.x) : SPC_NO_RECORD,
                        weight.y > 0.0 ? spc_key_record(keys.y) : SPC_NO_RECORD,
                        weight.z > 0.0 ? spc_key_record(keys.z) : SPC_NO_RECORD,
                        weight.w > 0.0 ? spc_key_record(keys.w) : SPC_NO_RECORD);
  return result;
}

SpcBlend spc_end_choice(SpcChoice choice, SpcSurface surface) {
  SpcMix specular = spc_settle(choice.specular, surface, 0u);
  SpcBlend blend;
  blend.record = specular.record;
  blend.weight = specular.weight;
  blend.fallback = specular.fallback;
  blend.diffuse = spc_settle(choice.diffuse, surface, SPC_RECORD_DIFFUSE);
  return blend;
}

// The first word of a point's cluster, or all ones if the view has none there.
uint spc_cluster(vec3 position) {
  if ((SPC_HEADER.flags & SPC_TABLE_CLUSTERS) == 0u) return 0xffffffffu;
  vec4 place = vec4(position, 1.0);
  float w = dot(SPC_HEADER.to_cluster[2], place);
  vec2 screen = vec2(dot(SPC_HEADER.to_cluster[0], place), dot(SPC_HEADER.to_cluster[1], place)) / w;
  if (!(w > 0.0 && min(screen.x, screen.y) >= 0.0 && max(screen.x, screen.y) < 1.0)) return 0xffffffffu;
  uvec4 grid = SPC_HEADER.grid;
  float slice = log2(max(dot(SPC_HEADER.to_cluster[3], place), 1e-30)) * SPC_HEADER.slices.x + SPC_HEADER.slices.y;
  uvec3 cell = uvec3(min(vec3(screen * vec2(grid.xy), max(slice, 0.0)), vec3(grid.xyz) - 1.0));
  return ((cell.z * grid.y + cell.y) * grid.x + cell.x) * grid.w;
}

uint spc_low_bits(uint count) { return count >= 32u ? 0xffffffffu : (1u << count) - 1u; }

/// Chooses among the probes of the point's cluster, or among all if the view has no clusters.
SpcBlend spc_choose(SpcSurface surface) {
  SpcChoice choice = spc_begin_choice();
  uint count = SPC_HEADER.max_blend == 0u ? 0u : SPC_HEADER.count;
  uint cluster = 0xffffffffu;
  SPC_BRANCH if (count > 4u) cluster = spc_cluster(surface.position);
  uint words = spc_low_bits((count + 31u) / 32u);
  if (cluster != 0xffffffffu) words = SPC_CLUSTER_WORD(cluster);
  for (; words != 0u; words &= words - 1u) {
    uint word = uint(findLSB(words));
    uint bits = spc_low_bits(count - 32u * word);
    if (cluster != 0xffffffffu) bits = SPC_CLUSTER_WORD(cluster + 1u + word);
    while (bits != 0u) {
      // An inner loop passes over shapes that do not reach, so that all lanes weigh together.
      uint record = 0u;
      float coverage = 0.0;
      while (bits != 0u && !(coverage > 0.0)) {
        record = 32u * word + uint(findLSB(bits));
        bits &= bits - 1u;
        coverage = spc_coverage(record, surface);
      }
      if (coverage > 0.0) spc_weigh(choice, surface, record, coverage);
    }
  }
  return spc_end_choice(choice, surface);
}
