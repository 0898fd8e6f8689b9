// The light along a ray through the proxy: from the probes that saw its hit, or else from the proxy's own colours.
#include "vulkan/reflect/surface_ray.glsl"
#include "vulkan/reflect/one_sample.glsl"
#include "vulkan/reflect/nearest_probe.glsl"

// Most of the proxy lies within this share of its stated error. More lets a moulding take the colour of its wall.
const float TYPICAL_ERROR_SHARE = 0.5;

// A glossy ray's hit may be further off a probe's texels, by this share of the ray's length times GGX's alpha, up to
// the second share of that length. The blur hides it, and fewer hits then need the proxy's colours, which cost more.
const float GLOSSY_ERROR_SHARE = 0.1;
const float MAX_GLOSSY_ERROR = 0.01;

// Probes that know this share of a hit's light supply it all. Less shades fewer hits twice, and lets in more of the
// texels that straddle an edge, which only a blur can hide.
#ifdef RAYS_ARE_FILTERED
const float WHOLLY_KNOWN = 0.3;
#else
const float WHOLLY_KNOWN = 1.0;
#endif

// A shadow ray starts this share of its distance from the origin off the surface, which covers rounding.
const float SHADOW_LIFT = 2e-5;

// Shadow rays go to the two strongest lights at a hit, and each also stands for its share of the weaker ones.
// It is packed, because what is kept along a ray costs registers.
struct ShadowRays {
  uint lights;     // 16 bits for each index plus 1, the next in the low half; 0 for none
  uvec2 light[2];  // that each adds if it is not blocked, as half floats times the exposure
};

uvec2 pack_colour(vec3 colour) { return uvec2(packHalf2x16(colour.rg), packHalf2x16(colour.bb)); }
vec3 unpack_colour(uvec2 bits) { return vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x); }

// `position` is in the proxy's frame.
ShadowRays plan_shadow_rays(vec3 position, vec3 normal, vec3 colour) {
  vec3 all_lights = vec3(0), strongest[2] = vec3[](vec3(0), vec3(0));
  uint lights = 0u;
  for (uint light = 0u; light < spc_light_count(); light++) {
    vec3 irradiance = spc_sample_light(light, position, normal).irradiance;
    all_lights += irradiance;
    if (luminance(irradiance) > luminance(strongest[0])) {
      strongest = vec3[](irradiance, strongest[0]);
      lights = lights << 16 | (light + 1u);
    } else if (luminance(irradiance) > luminance(strongest[1])) {
      strongest[1] = irradiance;
      lights = (lights & 0xffffu) | (light + 1u) << 16;
    }
  }
  vec3 tested = strongest[0] + strongest[1], weaker = max(all_lights - tested, 0.0) / max(luminance(tested), 1e-30);
  colour *= view.exposure;
  return ShadowRays(lights, uvec2[](pack_colour(fit_half(colour * (strongest[0] + weaker * luminance(strongest[0])))),
                                    pack_colour(fit_half(colour * (strongest[1] + weaker * luminance(strongest[1]))))));
}

vec4 volume_light(vec3 position, vec3 normal, SpcProxyRay traced, float distance) {
  SpcVolumePoint point = spc_hit_in_volume(position + view.to_volume, normal, traced, distance);
#ifdef RAYS_ARE_FILTERED
  return irradiance_from_one_sample(point.position, normal, point.geometric_normal, point.to_eye, traced.min_opacity);
#else
  return spc_irradiance_at(point.position, normal, point.geometric_normal, point.to_eye);
#endif
}

// Irradiance over pi from everything but the lights, times its coverage, which is in w.
vec4 ambient_light(vec3 position, vec3 normal, SpcProxyRay traced, float distance) {
  if (!VOLUME) return spc_diffuse(spc_choose(spc_surface(position + view.to_probes, normal, 0xffffffffu)), normal);
  return complete_from_nearest_probe(volume_light(position, normal, traced, distance), position, normal);
}

// Radiance and coverage, but for what `shadows` may add. It moves the ray's origin to the hit.
vec4 shade_hit(inout SpcProxyRay traced, SpcProxyHit hit, float blur, float roughness, inout ShadowRays shadows) {
  SpcProxySurface surface = spc_proxy_surface(hit, traced.direction);
  traced.origin += hit.distance * traced.direction;
  vec3 position = traced.origin - view.to_proxy;
  Leaving seen = Leaving(vec3(0), 0.0);
  float error = TYPICAL_ERROR_SHARE * surface.error +
                hit.distance * min(GLOSSY_ERROR_SHARE * roughness * roughness, MAX_GLOSSY_ERROR);
  vec4 start = vec4(traced.surface_normal, hit.distance * dot(traced.direction, traced.surface_normal));
  if (!surface.dynamic) seen = light_from_probes(position, surface.normal, start, error, hit.distance, blur, roughness);
  seen = Leaving(seen.radiance / max(seen.known, WHOLLY_KNOWN), min(seen.known / WHOLLY_KNOWN, 1.0));
  vec4 light = vec4(seen.radiance, 1.0);
  // Loops that run at most once, because some drivers run both sides of a branch.
  for (float unseen = 1.0 - seen.known; unseen > 0.0; unseen = 0.0) {
    light.rgb += unseen * spc_proxy_emission(hit);
    for (vec3 colour = unseen * spc_proxy_colour(hit); colour != vec3(0); colour = vec3(0)) {
      // Where nothing says how the hit is lit, it passes on its share of the sky.
      vec4 ambient = ambient_light(position, surface.normal, traced, hit.distance);
      light += vec4(colour * ambient.rgb, luminance(colour) * (ambient.a - 1.0));
      shadows = plan_shadow_rays(traced.origin, surface.normal, colour);
    }
  }
  traced.origin += surface.normal * (SHADOW_LIFT * (length(traced.origin) + hit.distance));
  return light;
}

Arriving trace(Ray ray) {
  SpcProxyRay traced = surface_ray(ray.origin, ray.direction, ray.surface_normal, ray.min_opacity);
  SpcProxyHit hit = spc_trace_proxy(traced);
  ray_was_dithered = hit.dithered;
  if (!spc_found(hit)) return Arriving(vec4(0), 0.0);
  ShadowRays shadows = ShadowRays(0u, uvec2[](uvec2(0), uvec2(0)));
  vec4 light = shade_hit(traced, hit, ray.blur, ray.roughness, shadows);
  if (!LIGHTS) return Arriving(light, hit.distance);
  for (; shadows.lights != 0u; shadows = ShadowRays(shadows.lights >> 16, uvec2[](shadows.light[1], uvec2(0)))) {
    SpcLightSample lamp = spc_sample_light((shadows.lights & 0xffffu) - 1u, traced.origin, vec3(0));
    SpcProxyRay shadow = spc_proxy_ray(traced.origin, lamp.direction, lamp.distance);
    shadow.any_hit = true;
    if (!spc_found(spc_trace_proxy(shadow))) light.rgb += unpack_colour(shadows.light[0]) / view.exposure;
  }
  return Arriving(light, hit.distance);
}
