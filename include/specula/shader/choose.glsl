// Which probes light a point, and with what weights. Records come in order of falling priority. A probe's shape gives
// its coverage, and its distances say whether a wall or furniture hides the point from it. Two tallies keep the
// heaviest four, one for reflections and one for diffuse light. docs/architecture.md has a glossary.

// How far a point is covered, as its probes are taken in order of falling priority.
struct SpcCover {
  float uncovered;  // the share that the shapes of higher priorities leave
  float unclaimed;  // the same, counting only probes with no wall between them and the point
  float covered;    // the summed coverage of this priority's shapes
  float claimed;    // the same, counting only probes with no such wall
};

// The heaviest probes so far.
struct SpcTally {
  SpcCover cover;
  vec4 keys;       // weights and records, packed by spc_key; 0 for none
  float cut;       // the heaviest weight that did not fit
  float fade;      // the highest among them, from 0 to 1 as a probe fades in
  float openness;  // the highest among them; see spc_visibility
};

/// A choice under way, for hosts that bring their own lists of probes.
struct SpcChoice {
  SpcTally specular;
  SpcTally diffuse;
  uint rank;  // of the last record; it changes where the priority does
};

SpcSurface spc_surface(vec3 position, vec3 normal, uint layers) {
  SpcSurface surface;
  surface.position = position;
  surface.normal = normal;
  surface.layers = layers;
  return surface;
}

// A probe's weight falls to 1/2 this many texel widths beyond its envelope, as a Gaussian. Less darkens
// the stored room's rounded corners; more lets light through thin walls.
#define SPC_WALL_TEXELS 0.4
// The envelope is taken to be this many codes farther, for its rounding.
#define SPC_ENVELOPE_CODES 2.0
// A probe with less openness than this counts as walled off. Less leaves a point that no probe sees to
// rounding; more lets a probe behind a wall compete with one that is merely behind a sofa.
#define SPC_WALLED_OFF 1e-4
// Walled-off probes are ranked by a coarse envelope, which passes behind the largest furniture though not
// behind a wall. It lies this many mips below the top, but at SPC_LEAST_COARSE_LEVEL or above. Fewer
// mips bridge whole rooms; more take a wardrobe for a wall.
#define SPC_COARSE_MIPS 3.0
#define SPC_LEAST_COARSE_LEVEL 2.0
// Their openness starts at this, which must be far under SPC_WALLED_OFF. It halves SPC_COARSE_HALVINGS times
// as the coarse envelope goes from the point to the surface that hides it. Fewer halvings mix in next
// door's light; more underflow.
#define SPC_COARSE_OPENNESS 1e-6
#define SPC_COARSE_HALVINGS 30.0
// The coarse envelope counts as this share of its distance, so that a point on it still ranks the probes.
#define SPC_COARSE_SHARE 0.99
// A point is shadowed by furniture from this many times the mean distance on. Less shadows a room's corners,
// which the mean rounds off; more ignores low furniture.
#define SPC_SHADOW_START 1.08
// The weight halves at 1 / sqrt(this) mean distances farther. Less keeps probes that see only a sofa's back;
// more shows the shadow's outline.
#define SPC_SHADOW_SHARPNESS 25.0
// A surface turns away from a probe between these cosines. A narrower band shows as a line on a ball;
// a wider one weakens probes that see a floor at a slant.
#define SPC_FACING_FROM (-0.35)
#define SPC_FACING_TO 0.25
// What is left of a weight in full shadow, and facing away. Less makes weights jump where no probe sees the
// point; more lets a probe that cannot see it dilute one that can.
#define SPC_SHADOWED_WEIGHT 0.005
#define SPC_AVERTED_WEIGHT 0.08

// x is the openness: near 0 where a wall stands between the probe and the point, and 1 elsewhere. y is `weight`,
// lowered gently behind furniture and on surfaces that face away. Neither reaches 0, so that the least hidden probe
// serves when none sees the point. The steps are in the order that keeps the fewest values alive.
vec2 spc_visibility(SpcProbe probe, SpcSurface surface, float weight) {
  vec3 offset = surface.position - probe.capture;
  float nearness = inversesqrt(max(dot(offset, offset), SPC_TINY));
  float texel = spc_texel_angle(probe);
  float cosine = -dot(surface.normal, offset) * nearness;
  // The point is lifted by a texel, out of the rounded corners of the stored room.
  vec3 at = offset * nearness + surface.normal * texel;
  float facing = smoothstep(SPC_FACING_FROM, SPC_FACING_TO, cosine);
  weight *= mix(SPC_AVERTED_WEIGHT, 1.0, facing * facing);
  float radius = (1.0 - cosine * texel) / (nearness * probe.range);
  at = spc_turn(probe, at);
  SpcBounds bounds = spc_bounds(probe, at, 0.0);
  float shadow = max(radius / max(bounds.mean, SPC_LEAST_DISTANCE) - SPC_SHADOW_START, 0.0);
  weight *= mix(SPC_SHADOWED_WEIGHT, 1.0, 1.0 / (1.0 + SPC_SHADOW_SHARPNESS * shadow * shadow));

  float past_wall = max(radius / (bounds.envelope + SPC_ENVELOPE_CODES * SPC_DISTANCE_STEP) - 1.0, 0.0);
  float walls = past_wall / (SPC_WALL_TEXELS * texel);
  float openness = exp2(-walls * walls);
  SPC_BRANCH if (openness < SPC_WALLED_OFF) {
    float coarse = spc_bounds(probe, at, max(spc_top_level(probe) - SPC_COARSE_MIPS, SPC_LEAST_COARSE_LEVEL)).envelope;
    float depth = max(radius - spc_distance(probe, at), SPC_LEAST_DISTANCE);
    float outside = clamp((radius - SPC_COARSE_SHARE * coarse) / depth, 0.0, 1.0);
    openness += SPC_COARSE_OPENNESS * exp2(-SPC_COARSE_HALVINGS * outside) / (1.0 + past_wall);
  }
  return vec2(openness, weight);
}

// Weights fall with the squared distance plus this share of the squared range. Less lets a probe take
// over abruptly beside its capture position; more leaves many equal probes for the blend limit to cut at random.
#define SPC_NEARNESS_SOFTENING 2e-4

// spc_visibility where the probe and the options allow it, with y falling with distance as well.
vec2 spc_suitability(SpcProbe probe, SpcSurface surface) {
  vec3 offset = surface.position - probe.capture;
  vec2 suitability = vec2(1.0, 1.0 / (dot(offset, offset) + SPC_NEARNESS_SOFTENING * probe.range * probe.range));
  if (int(SPC_VISIBILITY) != 0 && (probe.flags & SPC_RECORD_DISTANCE) != 0u) {
    suitability = spc_visibility(probe, surface, suitability.y);
  }
  return suitability;
}

SpcCover spc_no_cover() {
  SpcCover cover;
  cover.uncovered = cover.unclaimed = 1.0;
  cover.covered = cover.claimed = 0.0;
  return cover;
}

// Ends one priority and begins the next.
void spc_close_rank(inout SpcCover cover) {
  cover.uncovered *= max(1.0 - cover.covered, 0.0);
  cover.unclaimed *= max(1.0 - cover.claimed, 0.0);
  cover.covered = cover.claimed = 0.0;
}

// Adds a probe's coverage, and returns its weight. The coverage is squared in that, so that a probe which is far
// better placed still enters gradually.
float spc_add_cover(inout SpcCover cover, float coverage, vec2 suitability) {
  cover.covered += coverage;
  cover.claimed += coverage * suitability.x;
  return coverage * coverage * cover.unclaimed * suitability.x * suitability.y;
}

SpcTally spc_empty_tally() {
  SpcTally tally;
  tally.cover = spc_no_cover();
  tally.keys = vec4(0.0, 0.0, 0.0, 0.0);
  tally.cut = tally.fade = tally.openness = 0.0;
  return tally;
}

void spc_count(inout SpcTally tally, uint record, float coverage, vec2 suitability) {
  float weight = spc_add_cover(tally.cover, coverage, suitability);
  if (SPC_HEADER.max_blend == 1u) weight = tally.keys.x > 0.0 ? 0.0 : 1.0;
  tally.openness = max(tally.openness, suitability.x);
  tally.fade = max(tally.fade, SPC_FIELD(record, presence));
  tally.cut = max(tally.cut, spc_insert(tally.keys, spc_key(max(weight, SPC_LEAST_KEY), record)));
}

SpcChoice spc_begin_choice() {
  SpcChoice choice;
  choice.specular = spc_empty_tally();
  choice.diffuse = spc_empty_tally();
  choice.rank = 0u;
  return choice;
}

// A shape grows by this share of the probe's range, so that the walls it was fitted to are inside it. Less
// leaves them to rounding; more reaches through them.
#define SPC_SHAPE_SLACK 2e-5

// How much of a probe applies at a point, by its shape.
float spc_coverage(uint record, SpcSurface surface) {
  float outside = spc_outside(record, surface.position) - SPC_SHAPE_SLACK * SPC_FIELD(record, range);
  float coverage = 1.0 - smoothstep(0.0, max(SPC_FIELD(record, blend_distance), SPC_TINY), outside);
  return spc_receives(record, surface.layers) ? coverage * SPC_FIELD(record, presence) : 0.0;
}

void spc_weigh(inout SpcChoice choice, SpcSurface surface, uint record, float coverage) {
  SPC_BRANCH if (SPC_FIELD(record, rank) != choice.rank) {
    spc_close_rank(choice.specular.cover);
    spc_close_rank(choice.diffuse.cover);
    choice.rank = SPC_FIELD(record, rank);
  }
  SpcProbe probe = spc_probe(record);
  vec2 suitability = spc_suitability(probe, surface);
  spc_count(choice.specular, record, coverage, suitability);
  if ((probe.flags & SPC_RECORD_DIFFUSE) != 0u) spc_count(choice.diffuse, record, coverage, suitability);
}

/// Offers one record. Offer, in rising order, at least every record whose shape reaches the point.
void spc_consider(inout SpcChoice choice, SpcSurface surface, uint record) {
  float coverage = spc_coverage(record, surface);
  if (coverage > 0.0) spc_weigh(choice, surface, record, coverage);
}

// The fallback probe, if it receives the surface and has these flags.
uint spc_fallback_record(SpcSurface surface, uint flags) {
  uint fallback = SPC_HEADER.max_blend == 0u ? SPC_NO_RECORD : SPC_HEADER.fallback;
  // Before HLSL 2021, && evaluates both sides, which would read past the table.
  bool serves = fallback != SPC_NO_RECORD;
  if (serves) serves = spc_receives(fallback, surface.layers) && (SPC_FIELD(fallback, flags) & flags) == flags;
  return serves ? fallback : SPC_NO_RECORD;
}

bool spc_has_no_sky() {
  return int(SPC_NO_SKY) != 0 && (SPC_HEADER.flags & SPC_TABLE_NO_SKY) != 0u && SPC_HEADER.max_blend != 0u;
}

uint spc_nearest_record(SpcSurface surface, uint flags) {
  uint nearest = SPC_NO_RECORD;
  float least = SPC_HUGE;
  for (uint record = 0u; record < SPC_HEADER.count; record++) {
    float outside = spc_outside(record, surface.position);
    if (outside < least && spc_receives(record, surface.layers) && (SPC_FIELD(record, flags) & flags) == flags) {
      least = outside;
      nearest = record;
    }
  }
  return nearest;
}

// This share of the heaviest weight that was left out is taken from those kept. At 1, equal weights would all
// vanish; less makes a probe enter with a step.
#define SPC_CUT_SHARE 0.99
// This share of the heaviest weight is taken from all, since a probe with next to none is most likely behind
// a wall. Less leaks a bright room into a dark one; more makes probes enter late and fast.
#define SPC_LEAST_BLEND_SHARE 5e-4
// Where all probes are walled off the share is this, so that the least hidden serves alone unless another is
// nearly as good. Less mixes in next door's light; more shows a seam.
#define SPC_LEAST_WALLED_SHARE 0.6

// Keeps the weights within the blend limit, less the heaviest beyond it, so that a probe enters
// the mix from nothing.
vec4 spc_limit_weights(vec4 weight, float cut, float openness) {
  uint limit = SPC_HEADER.max_blend;
  cut = limit == 1u ? weight.y : limit == 2u ? weight.z : limit == 3u ? weight.w : cut;
  vec4 kept = clamp(float(limit) - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0) * max(weight - SPC_CUT_SHARE * cut, 0.0);
  float least = mix(SPC_LEAST_WALLED_SHARE, SPC_LEAST_BLEND_SHARE, smoothstep(0.0, SPC_WALLED_OFF, openness));
  return max(kept - least * kept.x, 0.0);
}

#define SPC_LEAST_WEIGHT_SUM 1e-36  // far under SPC_LEAST_KEY, so that it only keeps 0 from being divided by 0

SpcMix spc_normalise_mix(SpcTally tally, SpcSurface surface, uint flags) {
  spc_close_rank(tally.cover);
  float coverage = 1.0 - tally.cover.uncovered;
  uint fallback = spc_fallback_record(surface, flags);
  SpcMix result;
  result.fallback = 0.0;
  if (fallback != SPC_NO_RECORD) {
    result.fallback = tally.cover.uncovered * SPC_FIELD(fallback, presence);
  } else if (spc_has_no_sky()) {
    uint nearest = SPC_NO_RECORD;
    if (tally.keys.x == 0.0) nearest = spc_nearest_record(surface, flags);
    if (nearest != SPC_NO_RECORD) {
      tally.keys.x = spc_key(1.0, nearest);
      tally.fade = SPC_FIELD(nearest, presence);
    }
    coverage = max(coverage, tally.fade);
  }
  vec4 keys = tally.keys;
  vec4 weight = vec4(spc_key_value(keys.x), spc_key_value(keys.y), spc_key_value(keys.z), spc_key_value(keys.w));
  weight = spc_limit_weights(weight, spc_key_value(tally.cut), tally.openness);
  result.weight = weight * (coverage / max(weight.x + weight.y + weight.z + weight.w, SPC_LEAST_WEIGHT_SUM));
  result.record = uvec4(weight.x > 0.0 ? spc_key_record(keys.x) : SPC_NO_RECORD,
                        weight.y > 0.0 ? spc_key_record(keys.y) : SPC_NO_RECORD,
                        weight.z > 0.0 ? spc_key_record(keys.z) : SPC_NO_RECORD,
                        weight.w > 0.0 ? spc_key_record(keys.w) : SPC_NO_RECORD);
  return result;
}

SpcBlend spc_end_choice(SpcChoice choice, SpcSurface surface) {
  SpcMix specular = spc_normalise_mix(choice.specular, surface, 0u);
  SpcBlend blend;
  blend.record = specular.record;
  blend.weight = specular.weight;
  blend.fallback = specular.fallback;
  blend.diffuse = spc_normalise_mix(choice.diffuse, surface, SPC_RECORD_DIFFUSE);
  return blend;
}

#define SPC_NO_CLUSTER 0xffffffffu
// With this many records or fewer, trying them all is quicker than finding the cluster.
#define SPC_FEW_RECORDS 4u

// The first word of a point's cluster, or SPC_NO_CLUSTER if the view has none there.
uint spc_cluster(vec3 position) {
  if ((SPC_HEADER.flags & SPC_TABLE_CLUSTERS) == 0u) return SPC_NO_CLUSTER;
  vec4 place = vec4(position, 1.0);
  float w = dot(SPC_HEADER.to_cluster[2], place);
  vec2 screen = vec2(dot(SPC_HEADER.to_cluster[0], place), dot(SPC_HEADER.to_cluster[1], place)) / w;
  if (!(w > 0.0 && min(screen.x, screen.y) >= 0.0 && max(screen.x, screen.y) < 1.0)) return SPC_NO_CLUSTER;
  uvec4 grid = SPC_HEADER.grid;
  float slice = log2(max(dot(SPC_HEADER.to_cluster[3], place), SPC_TINY)) * SPC_HEADER.slices.x + SPC_HEADER.slices.y;
  uvec3 cell = uvec3(min(vec3(screen * vec2(grid.xy), max(slice, 0.0)), vec3(grid.xyz) - 1.0));
  return ((cell.z * grid.y + cell.y) * grid.x + cell.x) * grid.w;
}

uint spc_low_bits(uint count) { return count >= 32u ? 0xffffffffu : (1u << count) - 1u; }

uint spc_record_count() { return SPC_HEADER.max_blend == 0u ? 0u : SPC_HEADER.count; }

// The records that may reach a point are bits in words of 32. These give the point's cluster, a bit for each
// word that has any, and one word. With no cluster, they list all records.
uint spc_list_cluster(vec3 position) {
  uint cluster = SPC_NO_CLUSTER;
  SPC_BRANCH if (int(SPC_CLUSTERS) != 0 && spc_record_count() > SPC_FEW_RECORDS) cluster = spc_cluster(position);
  return cluster;
}

uint spc_list_words(uint cluster) {
  uint words = spc_low_bits((spc_record_count() + 31u) / 32u);
  if (cluster != SPC_NO_CLUSTER) words = SPC_CLUSTER_WORD(cluster);
  return SPC_SUBGROUP_OR(words);
}

uint spc_list_word(uint cluster, uint word) {
  uint bits = spc_low_bits(spc_record_count() - 32u * word);
  if (cluster != SPC_NO_CLUSTER) bits = SPC_CLUSTER_WORD(cluster + 1u + word);
  return SPC_SUBGROUP_OR(bits);
}

/// Chooses among the probes of the point's cluster, or among all if the view has no clusters.
SpcBlend spc_choose(SpcSurface surface) {
  SpcChoice choice = spc_begin_choice();
  uint cluster = spc_list_cluster(surface.position);
  for (uint words = spc_list_words(cluster); words != 0u; words &= words - 1u) {
    uint word = uint(findLSB(words));
    uint bits = spc_list_word(cluster, word);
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
