// The light that arrives along one ray. With MESH_TIER the ray goes through the proxy, and without it through the
// probes' distance cubes. The host's own hit comes before either.
#include "vulkan/reflect/pass.glsl"
#include "vulkan/reflect/probes.glsl"
#include "vulkan/reflect/gbuffer.glsl"
#include "specula/shader/lobe_rays.glsl"
#include "vulkan/reflect/probe_light.glsl"

layout(binding = REFLECT_BINDING_HITS) uniform sampler2D host_hits;
layout(binding = REFLECT_BINDING_HIT_NORMALS) uniform sampler2D host_hit_normals;

// How far a host's hit may be off its surface, as a share of its distance from the eye. With no normal, the surface's
// own slope must fit in that too.
const float HOST_HIT_ERROR = 2e-3;
const float HOST_HIT_ERROR_WITHOUT_NORMAL = 3e-2;

struct Ray {
  vec3 origin;
  vec3 direction;
  vec3 surface_normal;
  float roughness;    // of the lobe that it samples
  float blur;         // the roughness of the part of that lobe which the lookup at its hit supplies
  float min_opacity;  // see SpcProxyRay
};

struct Arriving {
  vec4 light;      // radiance times coverage, and coverage
  float distance;  // 0 for the sky
};

// Set by a ray whose light depends on its min_opacity.
bool ray_was_dithered = false;

#ifdef MESH_TIER
#include "vulkan/reflect/mesh_ray.glsl"
#else
Arriving trace(Ray ray) {
  SpcSurface surface = spc_surface(ray.origin + view.to_probes, ray.surface_normal, view.layers);
  SpcReflection found = spc_specular(spc_choose(surface), surface, ray.direction, ray.blur);
  return Arriving(vec4(found.radiance, found.coverage), found.distance);
}
#endif

// The radiance is multiplied by the exposure, and fits half floats.
Arriving follow_ray(ivec2 pixel, Ray ray) {
  Arriving sum = Arriving(vec4(0), 0.0);
  float rest = 1.0;
  if (HOST_HITS && has(REFLECT_HAS_HITS)) {
    vec4 given = texelFetch(host_hits, in_host_image(pixel), 0);
    float distance = length(given.xyz);
    if (given.w < 0.0) {
      rest = 0.0;
    } else if (given.w > 0.0 && distance > 0.0) {
      vec3 normal = has(REFLECT_HAS_HIT_NORMALS) ? texelFetch(host_hit_normals, in_host_image(pixel), 0).xyz : vec3(0);
      normal *= (dot(normal, given.xyz) > 0.0 ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-20));
      vec3 position = ray.origin + given.xyz;
      float error = length(position) * (normal != vec3(0) ? HOST_HIT_ERROR : HOST_HIT_ERROR_WITHOUT_NORMAL);
      Leaving seen = light_from_probes(position, normal, vec4(0), error, distance, ray.blur, ray.roughness);
      float share = min(given.w, 1.0);
      sum = Arriving(share * vec4(seen.radiance, seen.known), share * seen.known * distance);
      rest = 1.0 - share * seen.known;
      ray.direction = given.xyz / distance;
    }
  }
  if (rest > 0.0) {
    Arriving own = trace(ray);
    sum = Arriving(sum.light + rest * own.light, sum.distance + rest * own.distance);
  }
  sum.light = finite_light(vec4(fit_half(sum.light.rgb * view.exposure), sum.light.a));
  return sum;
}
