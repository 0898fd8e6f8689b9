// Lighting a ray's hit by the proxy's punctual lights. The push constants give `layers` and `static_only`.

// A shadow ray starts this share of a cell, and of its distance from the origin, off its surface.
const float SHADOW_LIFT = 1e-3, ROUNDING = 2e-6;

struct HitSurface {
  vec3 position;  // where its shadow rays start
  vec3 normal;
  vec3 colour;  // 0 for a miss
  vec3 emission;
};

HitSurface surface_of(SpcProxyRay ray, SpcProxyHit hit) {
  HitSurface s = HitSurface(ray.origin, -ray.direction, vec3(0), vec3(0));
  if (spc_found(hit)) {
    s = HitSurface(ray.origin + hit.distance * ray.direction, spc_proxy_surface(hit, ray.direction).normal,
                   spc_proxy_colour(hit), spc_proxy_emission(hit));
    float lift = SHADOW_LIFT * finest_cell() + ROUNDING * (length(s.position) + hit.distance);
    s.position += (s.normal - ray.direction) * lift;
  }
  return s;
}

// One directional light, or one of the others, by the chance of its light without shadows. Its irradiance is divided by
// that chance. The two kinds are kept apart because a sun would take every ray, even where it never shines.
// Each light has one interval of `random`, so stratified numbers stay so. `all_of_kind` takes the light of them all.
SpcLightSample choose_light(bool directional, HitSurface s, float random, out vec3 all_of_kind) {
  uint count = spc_light_count();
  all_of_kind = vec3(0);
  for (uint i = 0u; i < count; i++) {
    if (spc_is_directional(i) == directional) all_of_kind += spc_sample_light(i, s.position, s.normal).irradiance;
  }
  SpcLightSample chosen = SpcLightSample(s.normal, 0.0, vec3(0));
  float total = level_of(all_of_kind), left = total > 0.0 ? random * total : -1.0;
  for (uint i = 0u; i < count && left >= 0.0; i++) {
    if (spc_is_directional(i) != directional) continue;
    SpcLightSample light = spc_sample_light(i, s.position, s.normal);
    float weight = level_of(light.irradiance);
    if (weight > 0.0) chosen = SpcLightSample(light.direction, light.distance, light.irradiance / weight * total);
    left -= weight;
  }
  return chosen;
}

// The light's irradiance over pi, or 0 in its shadow.
vec3 unless_shadowed(SpcLightSample light, HitSurface s, float min_opacity, bool still_only) {
  vec3 irradiance = vec3(0);
  // A loop that runs at most once, because some drivers run both sides of a branch.
  for (bool lit = light.irradiance != vec3(0); lit; lit = false) {
    SpcProxyRay shadow = sample_ray(s.position, light.direction, light.distance, min_opacity);
    shadow.any_hit = true;
    shadow.still_only = still_only;
    irradiance = spc_found(spc_trace_proxy(shadow)) ? vec3(0) : light.irradiance;
  }
  return irradiance;
}

// A NaN becomes black.
vec3 limited(vec3 radiance, float most) { return mix(vec3(0), min(radiance, most), greaterThan(radiance, vec3(0))); }
