// The light that leaves an exact hit, from the probes that saw it. Include it after specula.glsl.

// A probe shares a hit with a better placed one while its texels there are at least this dense, as a share of the
// other's. Less costs more lookups; more shows a seam where a glossy surface's reflection changes probe.
#define SPC_SHARED_DENSITY 0.75

// A probe that sees a surface at under this cosine has texels too stretched to use.
#define SPC_MIN_FACING 0.2

// No more are asked once this many probes whose shapes hold a hit have been. Where two fail, the hit is mostly at an
// edge, and the next probe's coarser texels would mix in what lies beyond it. A shape holds a hit that is within the
// second share of its distance from the capture position.
#define SPC_PROBES_ASKED 2
#define SPC_SHAPE_MARGIN 0.1

// One glossy ray is at most this many times as bright as the probe's blurred view around its hit. Less dims the
// reflections of small lamps; more lets them sparkle.
#define SPC_MAX_RAY_CONTRAST 12.0

// With SPC_AVOID_SILHOUETTES defined, a probe gives up a hit as the mean distance around it differs from the hit's own
// by the first to the second of these shares, since its texels then mix in what lies beyond a silhouette. Less leaves
// corners and mouldings to the proxy's plainer shading; more washes out a window's bars.
#define SPC_CLEAR_OF_SILHOUETTE 0.04
#define SPC_AT_SILHOUETTE 0.12

float spc_clear_of_silhouettes(SpcProbe probe, vec3 position) {
  vec3 at = spc_in_probe(probe, position);
  float off = abs(spc_bounds(probe, at, 1.0).mean / max(length(at), SPC_LEAST_DISTANCE) - 1.0);
  return 1.0 - smoothstep(SPC_CLEAR_OF_SILHOUETTE, SPC_AT_SILHOUETTE, off);
}

float spc_luminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }

// A key for spc_insert that says how densely a probe's texels lie on a hit. A zero normal faces every probe.
float spc_exact_hit_key(uint record, vec3 position, vec3 normal) {
  vec3 to_probe = SPC_FIELD(record, capture) - position;
  float nearness = inversesqrt(max(dot(to_probe, to_probe), 1e-12));
  float facing = dot(normal, normal) > 0.0 ? dot(normal, to_probe) * nearness - SPC_MIN_FACING : 1.0;
  return facing > 0.0 ? spc_key(facing * nearness * nearness, record) : 0.0;
}

// A hit's colour is looked up at least this many of a probe's texels above the surface that the ray left. Less draws
// that surface's own colour as dashes at the foot of a wall; more stretches the skirting.
#define SPC_CONTACT_TEXELS 1.0

// Where to look up a hit that is `height` metres above the surface that its ray left, given a texel's width there.
vec3 spc_clear_of_start(vec3 position, vec3 normal, vec3 start_normal, float height, float texel) {
  return position + max(SPC_CONTACT_TEXELS * texel - height, 0.0) * cross(normal, cross(start_normal, normal));
}

// The radiance from the probes with these keys, times the share of it that they know, which is in w. `blur` is the
// roughness that the lookup supplies, and `roughness` that of the whole lobe.
vec4 spc_light_exact_hit(vec4 keys, vec3 position, vec3 normal, float error, float distance, float blur,
                         float roughness) {
  vec3 sum = vec3(0);
  float weights = 0.0, known = 0.0, best = 0.0;
  int asked = 0;
  while (keys.x > 0.0 && asked < SPC_PROBES_ASKED && (known < 1.0 || keys.x > SPC_SHARED_DENSITY * best)) {
    SpcProbe probe = spc_probe(spc_key_record(keys.x));
    vec3 to_probe = probe.capture - position;
    float radius = length(to_probe);
    vec3 facing = dot(normal, normal) > 0.0 ? normal : to_probe / radius;
    SpcSighting sighting = spc_sight_hit(probe, position, facing, error);
    float seen = sighting.seen * SPC_FIELD(probe.record, presence);
#ifdef SPC_AVOID_SILHOUETTES
    if (seen > 0.0) seen *= spc_clear_of_silhouettes(probe, position);
#endif
    float closeness = (keys.x / max(best, keys.x) - SPC_SHARED_DENSITY) / (1.0 - SPC_SHARED_DENSITY);
    float weight = seen * max(1.0 - known, closeness);
    if (weight > 0.0) {
      vec3 light = spc_stored_light(probe, false, sighting.lookup, spc_roughness_from_probe(blur, distance, radius));
      if (blur < roughness) {
        float whole_lobe = spc_roughness_from_probe(roughness, distance, radius);
        vec3 around = spc_stored_light(probe, false, sighting.lookup, whole_lobe);
        light *= min(SPC_MAX_RAY_CONTRAST * spc_luminance(around) / max(spc_luminance(light), 1e-30), 1.0);
      }
      sum += weight * SPC_FIELD(probe.record, intensity) * light;
      weights += weight;
    }
    asked += spc_outside(probe.record, position) < SPC_SHAPE_MARGIN * radius ? 1 : 0;
    best = mix(keys.x, best, known);
    known = min(known + seen, 1.0);
    keys = vec4(keys.yzw, 0.0);
  }
  return vec4(sum * (known / max(weights, 1e-20)), known);
}
