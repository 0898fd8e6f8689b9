// The light that a blend of probes gives.

// Reflections are traced up to the first roughness, and projected from the second on.
#define SPC_TRACED_ROUGHNESS 0.18
#define SPC_PROJECTED_ROUGHNESS 0.32

// The roughness at which a probe `radius` from a surface sees the patch that a lobe lights from
// `distance` away. GGX's alpha, the square of roughness, is in proportion to the lobe's width.
float spc_seen_roughness(float roughness, float distance, float radius) {
  float seen = roughness * sqrt(distance / max(radius, 1e-20));
  // A wide lobe takes in much more than the surface at its middle.
  return min(mix(seen, roughness, smoothstep(0.3, 0.9, roughness)), 1.0);
}

// How much a probe should say about a point that another has found: nothing unless it sees the
// same surface there, and more the finer its texels.
float spc_witness_weight(SpcProbe probe, vec3 position, bool sure) {
  vec3 at = spc_in_probe(probe, position);
  float radius = max(length(at), 1e-6);
  float agrees = 1.0 - smoothstep(1.0, 3.0, abs(radius - spc_distance(probe, at)) / spc_slack(radius));
  float footprint = radius * probe.range * spc_texel(probe);
  float area = footprint * footprint;
  return (sure ? 1.0 : agrees) / (area * area);
}

// The colour of a hit, from the two probes that show it best. It depends on the point alone, not
// on which probe found it, so it holds still as the camera moves.
vec3 spc_hit_radiance(SpcRay ray, uint trusted, inout SpcHit hit, float roughness) {
  vec3 position = SPC_FIELD(hit.record, capture) + hit.lookup;
  uint first = hit.record, second = SPC_NO_RECORD;
  float first_weight = 1.0, second_weight = 0.0, cut = 0.0;
  if (hit.doubt == 0.0) {
    SpcProbe finder = spc_probe(first);
    float unit = spc_witness_weight(finder, position, true);
    for (; trusted != 0u; trusted &= trusted - 1u) {
      uint record = spc_candidate(ray, uint(findLSB(trusted)));
      if (record == hit.record) continue;
      float weight = spc_witness_weight(spc_probe(record), position, false) / unit;
      spc_sort_in(record, weight, first, first_weight);
      spc_sort_in(record, weight, second, second_weight);
      cut = max(cut, weight);
    }
  }
  cut = 0.99 * max(cut, 0.2 * first_weight);
  second_weight = max(second_weight - cut, 0.0);
  float share = (first_weight - cut) / (first_weight - cut + second_weight);
  hit.record = first;
  hit.lookup = position - SPC_FIELD(first, capture);

  vec3 sum = vec3(0.0, 0.0, 0.0);
  for (int left = second_weight > 0.0 ? 2 : 1; left > 0; left--) {
    SpcProbe probe = spc_probe(first);
    vec3 at = position - probe.capture;
    float seen = max(spc_seen_roughness(roughness, hit.distance, length(at)), 0.3 * hit.doubt);
    sum += share * spc_stored_light(probe, false, spc_turn(probe, at), seen);
    first = second;
    share = 1.0 - share;
  }
  return sum;
}

// Adds one probe's reflection, found without tracing.
void spc_add_projected(inout SpcReflection sum, inout float most, SpcProbe probe, uint parallax, float weight,
                       vec3 position, vec3 direction, float roughness) {
  float distance = 0.0;
  vec3 lookup = direction;
  if (uint(SPC_MAX_PARALLAX) >= SPC_PARALLAX_DISTANCE && parallax == SPC_PARALLAX_DISTANCE) {
    vec2 found = spc_project_distance(probe, position, direction, roughness * roughness);
    distance = found.x;
    weight *= 1.0 - found.y;
    lookup = position + distance * direction - probe.capture;
    roughness = spc_seen_roughness(roughness, distance, length(lookup));
  } else if (uint(SPC_MAX_PARALLAX) >= SPC_PARALLAX_SHAPE && parallax == SPC_PARALLAX_SHAPE) {
    distance = spc_project_shape(probe, position, direction);
    lookup = position + distance * direction - probe.capture;
  }
  lookup += 1e-12 * direction;  // a cube has no texel for a zero vector
  if ((probe.flags & SPC_RECORD_DARK) == 0u) {
    sum.radiance += weight * SPC_FIELD(probe.record, intensity) *
                    spc_stored_light(probe, false, spc_turn(probe, lookup), roughness);
  }
  sum.coverage += weight;
  if (weight > most) {
    most = weight;
    sum.distance = distance;
    sum.record = probe.record;
    sum.lookup = lookup;
  }
}

// Moves a mix on to its next probe. The fallback comes last.
void spc_next(inout SpcMix mixed) {
  mixed.record = uvec4(mixed.record.yzw, SPC_NO_RECORD);
  mixed.weight = vec4(mixed.weight.yzw, 0.0);
}

// Adds the traced reflection with a weight of up to `sharp`, and returns the weight that it took.
float spc_add_traced(inout SpcReflection sum, inout float most, SpcBlend blend, SpcSurface surface, vec3 direction,
                     float roughness, float sharp) {
  SpcRay ray;
  ray.origin = surface.position;
  // A normal map can send the ray under its own surface.
  ray.direction = normalize(direction + surface.normal * max(1e-3 - dot(direction, surface.normal), 0.0));
  ray.layers = surface.layers;
  ray.covering = uvec4(SPC_NO_RECORD, SPC_NO_RECORD, SPC_NO_RECORD, SPC_NO_RECORD);
  float weight = 0.0, intensity = 0.0;
  uint trusted = 0u;
  float heaviest = blend.weight.x;
  for (int i = 3; i >= 0; i--) {
    uint record = blend.record[i];
    if (record == SPC_NO_RECORD || spc_parallax(SPC_FIELD(record, flags)) != SPC_PARALLAX_DISTANCE) continue;
    ray.covering = uvec4(record, ray.covering.xyz);
    trusted = trusted << 1 | (blend.weight[i] > 0.01 * heaviest ? 1u : 0u);
    weight += blend.weight[i];
    intensity += blend.weight[i] * SPC_FIELD(record, intensity);
  }
  if (ray.covering.x == SPC_NO_RECORD) return 0.0;

  SpcHit hit = spc_trace(ray, trusted | 1u, sum.steps);
  most = sharp * weight;
  if (hit.record == SPC_NO_RECORD) return sharp;
  sum.radiance = sharp * intensity * spc_hit_radiance(ray, trusted, hit, roughness);
  sum.coverage = sharp * weight;
  sum.distance = hit.distance;
  sum.record = hit.record;
  sum.lookup = hit.lookup;
  return sharp;
}

/// The radiance that arrives from `direction`, filtered for a GGX `roughness` from 0 to 1.
/// It is the larger part of the include's code: call it from one place.
SpcReflection spc_specular(SpcBlend blend, SpcSurface surface, vec3 direction, float roughness) {
  SpcReflection sum;
  sum.radiance = vec3(0.0, 0.0, 0.0);
  sum.coverage = sum.distance = 0.0;
  sum.steps = 0u;
  sum.record = SPC_NO_RECORD;
  sum.lookup = direction;
  float most = 0.0;

  float traced = 0.0;
  float sharp = 1.0 - smoothstep(SPC_TRACED_ROUGHNESS, SPC_PROJECTED_ROUGHNESS, roughness);
  if (uint(SPC_MAX_PARALLAX) >= SPC_PARALLAX_DISTANCE && sharp > 0.0) {
    traced = spc_add_traced(sum, most, blend, surface, direction, roughness, sharp);
  }

  SpcMix rest;
  rest.record = blend.record;
  rest.weight = blend.weight;
  rest.fallback = blend.fallback;
  while (rest.record.x != SPC_NO_RECORD || rest.fallback > 0.0) {
    bool fallback = rest.record.x == SPC_NO_RECORD;
    SpcProbe probe = spc_probe(fallback ? SPC_HEADER.fallback : rest.record.x);
    uint parallax = fallback ? SPC_PARALLAX_NONE : spc_parallax(probe.flags);
    float weight = fallback ? rest.fallback : rest.weight.x * (parallax == SPC_PARALLAX_DISTANCE ? 1.0 - traced : 1.0);
    if (weight > 0.0) spc_add_projected(sum, most, probe, parallax, weight, surface.position, direction, roughness);
    rest.fallback = fallback ? 0.0 : rest.fallback;
    spc_next(rest);
  }
  sum.coverage = min(sum.coverage, 1.0);
  sum.lookup = normalize(sum.lookup);
  return sum;
}

/// Irradiance / pi on a surface with this normal, already multiplied by its coverage, which is in w.
vec4 spc_diffuse(SpcBlend blend, vec3 normal) {
  vec4 sum = vec4(0.0, 0.0, 0.0, 0.0);
  SpcMix rest = blend.diffuse;
  while (rest.record.x != SPC_NO_RECORD || rest.fallback > 0.0) {
    bool fallback = rest.record.x == SPC_NO_RECORD;
    SpcProbe probe = spc_probe(fallback ? SPC_HEADER.fallback : rest.record.x);
    float weight = fallback ? rest.fallback : rest.weight.x;
    if ((probe.flags & SPC_RECORD_DARK) == 0u) {
      sum.xyz += weight * SPC_FIELD(probe.record, intensity) * spc_stored_light(probe, true, spc_turn(probe, normal), 0.0);
    }
    sum.w += weight;
    rest.fallback = fallback ? 0.0 : rest.fallback;
    spc_next(rest);
  }
  return vec4(sum.xyz, min(sum.w, 1.0));
}
