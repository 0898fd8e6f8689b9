// Specular and diffuse light by the probes' shapes, in one loop. Each probe is sampled as it is weighed, so no
// blend is kept and none is sorted. What the loop carries is packed, and its steps are in the order that keeps the
// fewest values alive. bench/registers counts the result.

// Radiance or irradiance so far.
struct SpcShapeSum {
  vec4 light;  // with the sum of the weights in w
  uint left;   // SpcCover's uncovered and unclaimed, in 16 bits each
  uint taken;  // its covered and claimed, which matter only up to 1
};

// HLSL and GLSL ES 3.0 lack some of GLSL's own packing functions.
#define SPC_SHARE_STEPS 65535.0
#define SPC_UNIT_STEPS 511.0  // on each side of 0

uint spc_pack_share(float share) { return uint(clamp(share, 0.0, 1.0) * SPC_SHARE_STEPS + 0.5); }
uint spc_pack_shares(float low, float high) { return spc_pack_share(low) | spc_pack_share(high) << 16; }
vec2 spc_unpack_shares(uint bits) { return vec2(float(bits & 0xffffu), float(bits >> 16)) / SPC_SHARE_STEPS; }

uint spc_pack_unit_vector(vec3 unit) {
  uvec3 steps = uvec3((unit + 1.0) * SPC_UNIT_STEPS + 0.5);
  return steps.x | steps.y << 10 | steps.z << 20;
}

vec3 spc_unpack_unit_vector(uint bits) {
  return vec3(uvec3(bits, bits >> 10, bits >> 20) & 0x3ffu) / SPC_UNIT_STEPS - 1.0;
}

SpcCover spc_unpack_cover(SpcShapeSum sum) {
  vec2 left = spc_unpack_shares(sum.left), taken = spc_unpack_shares(sum.taken);
  SpcCover cover;
  cover.uncovered = left.x;
  cover.unclaimed = left.y;
  cover.covered = taken.x;
  cover.claimed = taken.y;
  return cover;
}

void spc_close_sum_rank(inout SpcShapeSum sum) {
  SpcCover cover = spc_unpack_cover(sum);
  spc_close_rank(cover);
  sum.left = spc_pack_shares(cover.uncovered, cover.unclaimed);
  sum.taken = 0u;
}

// spc_add_cover, for a packed cover.
float spc_add_sum_cover(inout SpcShapeSum sum, float coverage, vec2 suitability) {
  SpcCover cover = spc_unpack_cover(sum);
  float weight = spc_add_cover(cover, coverage, suitability);
  sum.taken = spc_pack_shares(cover.covered, cover.claimed);
  return weight;
}

// The direction in which a probe shows the point `distance` metres along a ray, unless it has no parallax.
vec3 spc_shape_lookup(SpcProbe probe, vec3 position, vec3 direction, float distance) {
  vec3 lookup = position + distance * direction - probe.capture + SPC_LEAST_LOOKUP * direction;
  return spc_parallax(probe.flags) == SPC_PARALLAX_NONE ? direction : lookup;
}

// Adds spc_probe_light times a weight, and that weight to w.
void spc_add_probe_light(inout vec4 sum, uint record, bool diffuse, vec3 direction, float roughness, float weight) {
  sum.w += weight;
  SpcProbe probe = spc_probe(record);
  float share = (probe.flags & SPC_RECORD_DARK) == 0u ? weight * SPC_FIELD(record, intensity) : 0.0;
  spc_add_stored_light(sum.xyz, probe, diffuse, spc_turn(probe, direction), roughness, share);
}

// Scales a sum to its coverage, and gives the rest to the fallback probe or, with no sky, to the nearest.
vec4 spc_finish_sum(SpcShapeSum sum, SpcSurface surface, bool diffuse, vec3 direction, float roughness) {
  spc_close_sum_rank(sum);
  uint flags = diffuse ? SPC_RECORD_DIFFUSE : 0u;
  uint other = spc_fallback_record(surface, flags);
  float uncovered = spc_unpack_cover(sum).uncovered;
  bool nearest = other == SPC_NO_RECORD && spc_has_no_sky();
  if (nearest) uncovered = sum.light.w > 0.0 ? 0.0 : 1.0;
  vec4 light = sum.light * ((1.0 - uncovered) / max(sum.light.w, SPC_LEAST_WEIGHT_SUM));
  SPC_BRANCH if (nearest && uncovered > 0.0) {
    other = spc_nearest_record(surface, flags);
    if (!diffuse && other != SPC_NO_RECORD) {
      float distance = spc_project_shape(other, surface.position, direction);
      direction = spc_shape_lookup(spc_probe(other), surface.position, direction, distance);
    }
  }
  SPC_BRANCH if (other != SPC_NO_RECORD && uncovered > 0.0) {
    spc_add_probe_light(light, other, diffuse, direction, roughness, uncovered * SPC_FIELD(other, presence));
  }
  return light;
}

/// spc_choose, spc_specular and spc_diffuse in one call, with at most SPC_PARALLAX_SHAPE. `normal` may be the
/// normal map's. All the probes that reach the point are blended, unless the view's max_blend is 0.
SpcShapeLight spc_shape_light(SpcSurface surface, vec3 normal, vec3 direction, float roughness) {
  SpcShapeSum specular;
  specular.light = vec4(0.0, 0.0, 0.0, 0.0);
  specular.left = spc_pack_shares(1.0, 1.0);
  specular.taken = 0u;
  SpcShapeSum diffuse = specular;
  uint packed_normal = spc_pack_unit_vector(surface.normal);
  uint rank = 0u;
  uint cluster = spc_list_cluster(surface.position);
  for (uint words = spc_list_words(cluster); words != 0u; words &= words - 1u) {
    for (uint bits = spc_list_word(cluster, uint(findLSB(words))); bits != 0u; bits &= bits - 1u) {
      uint record = 32u * uint(findLSB(words)) + uint(findLSB(bits));
      SPC_BRANCH if (SPC_FIELD(record, rank) != rank) {
        spc_close_sum_rank(specular);
        spc_close_sum_rank(diffuse);
        rank = SPC_FIELD(record, rank);
      }
      // Each step has a branch of its own, or compilers would keep what one has read of the record for the next.
      float coverage = 0.0;
      SPC_BRANCH if (spc_receives(record, surface.layers)) coverage = spc_coverage(record, surface);
      float weight = 0.0, diffuse_weight = 0.0;
      SPC_BRANCH if (coverage > 0.0) {
        SpcSurface unpacked = spc_surface(surface.position, spc_unpack_unit_vector(packed_normal), surface.layers);
        vec2 suitability = spc_suitability(spc_probe(record), unpacked);
        weight = spc_add_sum_cover(specular, coverage, suitability);
        bool supplies_diffuse = (SPC_FIELD(record, flags) & SPC_RECORD_DIFFUSE) != 0u;
        diffuse_weight = spc_add_sum_cover(diffuse, supplies_diffuse ? coverage : 0.0, suitability);
      }
      SPC_BRANCH if (diffuse_weight > 0.0) {
        spc_add_probe_light(diffuse.light, record, true, normal, 0.0, diffuse_weight);
      }
      SPC_BRANCH if (weight > 0.0) {
        float distance = spc_project_shape(record, surface.position, direction);
        vec3 lookup = spc_shape_lookup(spc_probe(record), surface.position, direction, distance);
        spc_add_probe_light(specular.light, record, false, lookup, roughness, weight);
      }
    }
  }
  SpcShapeLight light;
  light.diffuse = spc_finish_sum(diffuse, surface, true, normal, 0.0);
  light.specular = spc_finish_sum(specular, surface, false, direction, roughness);
  return light;
}
