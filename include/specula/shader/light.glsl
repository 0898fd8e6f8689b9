// The light that a blend of probes gives.

// Reflections are traced up to the first roughness, and projected from the second on.
#define SPC_TRACED_ROUGHNESS 0.18
#define SPC_PROJECTED_ROUGHNESS 0.32

// Up to this roughness a lobe is narrower than any texel, and a miss is all sky.
#define SPC_SHARP_ROUGHNESS 0.04

// A probe whose fineness is under this share of the best gives none of a hit's colour.
#define SPC_LEAST_FINENESS 0.06

uint spc_record_or_none(float key) { return key > 0.0 ? spc_key_record(key) : SPC_NO_RECORD; }

SpcMix spc_specular_mix(SpcBlend blend) {
  SpcMix mixed;
  mixed.record = blend.record;
  mixed.weight = blend.weight;
  mixed.fallback = blend.fallback;
  return mixed;
}

// Moves a mix on to its next probe. The fallback comes last.
void spc_next(inout SpcMix mixed) {
  mixed.record = uvec4(mixed.record.yzw, SPC_NO_RECORD);
  mixed.weight = vec4(mixed.weight.yzw, 0.0);
}

// The roughness at which a probe `radius` from a surface sees the patch that a lobe lights from
// `distance` away. GGX's alpha, the square of roughness, is in proportion to the lobe's width.
float spc_seen_roughness(float roughness, float distance, float radius) {
  float seen = roughness * sqrt(distance / max(radius, 1e-20));
  // A wide lobe takes in much more than the surface at its middle.
  return min(mix(seen, roughness, smoothstep(0.3, 0.9, roughness)), 1.0);
}

// How finely a probe's texels sample a point, as a weight that favours the finest strongly.
float spc_fineness(SpcProbe probe, vec3 position) {
  vec3 offset = position - probe.capture;
  float size = SPC_HEADER.pools[probe.pool].w;
  float density = size * size / max(dot(offset, offset), 1e-9);
  return density * density;
}

// How cleanly a probe shows a point: 0 if it has no surface there, and little where its texels are
// stretched along a grazing surface or straddle a silhouette.
float spc_clarity(SpcProbe probe, vec3 position) {
  vec3 at = spc_in_probe(probe, position);
  float radius = length(at);
  vec2 spread = spc_spread(probe, at);
  float footprint = spc_texel(probe) * radius;
  float stretch = (spread.y - spread.x) / footprint;
  float off = max(spread.x - radius, radius - spread.y) / footprint;
  float edge = spc_bounds(probe, at, 0.0).x;
  stretch = 1.0 + stretch * stretch;
  return clamp(2.0 - off, 0.0, 1.0) / (stretch * stretch) * (edge < 0.9 * radius ? 0.01 : 1.0);
}

// The colour of a hit, from the two probes that show it best, going by their weights as well. It
// does not depend on which probe found the hit, so it holds still as the camera moves.
vec3 spc_hit_radiance(SpcRay ray, SpcMix rest, vec3 normal, inout SpcHit hit, float roughness) {
  SpcProbe finder = spc_probe(hit.record);
  vec3 position = hit.position;
  uvec4 records = rest.record;
  float own = records.x == hit.record ? rest.weight.x : records.y == hit.record ? rest.weight.y :
              records.z == hit.record ? rest.weight.z : records.w == hit.record ? rest.weight.w : 0.0;
  own = max(own, 1e-3 * rest.weight.x) * spc_fineness(finder, position) * max(spc_clarity(finder, position), 1e-4);
  vec4 keys = vec4(spc_key(max(own, 1e-30), hit.record), 0.0, 0.0, 0.0);
  for (; rest.record.x != SPC_NO_RECORD && hit.end >= SPC_END_BEHIND && hit.end != SPC_END_SKY; spc_next(rest)) {
    SpcProbe probe = spc_probe(rest.record.x);
    float weight = rest.weight.x * spc_fineness(probe, position);
    bool traces = spc_parallax(probe.flags) == SPC_PARALLAX_DISTANCE;
    SPC_BRANCH if (traces && probe.record != hit.record && weight > SPC_LEAST_FINENESS * keys.x) {
      spc_insert(keys, spc_key(max(weight * spc_clarity(probe, position), 1e-30), probe.record));
    }
  }
  float cut = 0.99 * max(keys.z, SPC_LEAST_FINENESS * keys.x);
  float second_weight = max(keys.y - cut, 0.0);
  float share = (keys.x - cut) / (keys.x - cut + second_weight);
  uint first = spc_key_record(keys.x), second = spc_key_record(keys.y);
  vec3 found_at = hit.lookup;
  hit.lookup = first == hit.record ? hit.lookup : position - SPC_FIELD(first, capture);
  hit.record = first;

  float height = hit.distance * dot(ray.direction, normal);
  vec3 sum = vec3(0.0, 0.0, 0.0);
  for (int left = second_weight > 0.0 ? 2 : 1; left > 0; left--) {
    SpcProbe probe = spc_probe(first);
    vec3 at = first == finder.record ? found_at : position - probe.capture;
    // At the foot of a wall, the texels of the ray's own surface must stay out of the sample.
    at += normal * max(2.0 * spc_major(at) / SPC_HEADER.pools[probe.pool].w - height, 0.0);
    float seen = max(spc_seen_roughness(roughness, hit.distance, length(at)), hit.end == SPC_END_UNSEEN ? 0.2 : 0.0);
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

// Adds the traced reflection with a weight of up to `sharp`, and returns the weight that it took.
float spc_add_traced(inout SpcReflection sum, inout float most, SpcBlend blend, SpcSurface surface, vec3 direction,
                     float roughness, float sharp) {
  SpcRay ray;
  ray.origin = surface.position;
  // A normal map can send the ray under its own surface.
  ray.direction = normalize(direction + surface.normal * max(1e-3 - dot(direction, surface.normal), 0.0));
  ray.layers = surface.layers;
  ray.home = SPC_NO_RECORD;
  vec4 keys = vec4(0.0, 0.0, 0.0, 0.0);
  float weight = 0.0, intensity = 0.0, least = 0.0;
  SpcMix rest = spc_specular_mix(blend);
  for (; rest.record.x != SPC_NO_RECORD; spc_next(rest)) {
    uint record = rest.record.x;
    if (spc_parallax(SPC_FIELD(record, flags)) == SPC_PARALLAX_DISTANCE) {
      vec3 offset = ray.origin - SPC_FIELD(record, capture);
      float alignment = dot(offset, ray.direction) * inversesqrt(max(dot(offset, offset), 1e-20));
      spc_insert(keys, rest.weight.x >= least ? spc_key((2.0 + alignment) * inversesqrt(max(dot(offset, offset), 1e-20)), record) : 0.0);
      ray.home = ray.home == SPC_NO_RECORD ? record : ray.home;
      least = max(least, 0.01 * rest.weight.x);
      weight += rest.weight.x;
      intensity += rest.weight.x * SPC_FIELD(record, intensity);
    }
  }
  if (ray.home == SPC_NO_RECORD) return 0.0;
  ray.covering01 = spc_record_or_none(keys.x) | spc_record_or_none(keys.y) << 16;
  ray.covering23 = spc_record_or_none(keys.z) | spc_record_or_none(keys.w) << 16;

  SpcHit hit = spc_trace(ray, sum.steps);
  most = sharp * weight;
  float covered = hit.record == SPC_NO_RECORD ? 0.0 : sharp;
  SPC_BRANCH if (hit.record == SPC_NO_RECORD && roughness > SPC_SHARP_ROUGHNESS) {
    // The middle of the lobe misses, but its rim may not.
    SpcProbe probe = spc_probe(ray.home);
    vec2 edge = spc_project_edge(probe, ray.origin, ray.direction, roughness * roughness);
    covered = sharp * edge.y * smoothstep(SPC_SHARP_ROUGHNESS, 2.0 * SPC_SHARP_ROUGHNESS, roughness);
    hit.end = SPC_END_SKY;
    hit.record = ray.home;
    hit.distance = edge.x;
    hit.position = ray.origin + edge.x * ray.direction;
    hit.lookup = hit.position - probe.capture;
  }
  SPC_BRANCH if (covered > 0.0) {
    sum.radiance = covered * intensity * spc_hit_radiance(ray, spc_specular_mix(blend), surface.normal, hit, roughness);
    sum.coverage = covered * weight;
    sum.distance = hit.distance;
    sum.record = hit.record;
    sum.lookup = hit.lookup;
  }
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
  if (uint(SPC_MAX_PARALLAX) >= SPC_PARALLAX_DISTANCE && sharp > 0.0 && SPC_HEADER.max_steps > 0u) {
    traced = spc_add_traced(sum, most, blend, surface, direction, roughness, sharp);
  }

  SpcMix rest = spc_specular_mix(blend);
  // Most often the trace has answered for every probe.
  if (traced >= 1.0 && most >= dot(blend.weight, vec4(0.99999, 0.99999, 0.99999, 0.99999))) {
    rest.record = uvec4(SPC_NO_RECORD, SPC_NO_RECORD, SPC_NO_RECORD, SPC_NO_RECORD);
  }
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
  sum.lookup = dot(sum.lookup, sum.lookup) > 1e-20 ? normalize(sum.lookup) : direction;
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
