#version 450
// Follows diffuse paths through the proxy from points of surfaces, with no use of the volume, and samples the volume at
// the same points. Each invocation writes the sum of its paths.
#extension GL_GOOGLE_include_directive : require
#include "render/trace_diffuse_layout.h"

#define SPC_PROXY_LAYOUT binding = 0
#define SPC_IRRADIANCE_LAYOUT binding = 1
#include "specula/irradiance.glsl"
#include "specula/proxy.glsl"
#include "specula/shader/lobe_rays.glsl"

layout(local_size_x = DIFFUSE_GROUP_SIZE) in;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3, std430) buffer Points { diffuse_record points[]; };
layout(push_constant) uniform Push { diffuse_push push; };

const uint CERTAIN_BOUNCES = 2u, MAX_BOUNCES = 32u;
const float MAX_SURVIVAL = 0.8;

uint random_state;

// PCG (Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020).
float random() {
  random_state = random_state * 747796405u + 2891336453u;
  uint word = ((random_state >> ((random_state >> 28) + 4u)) ^ random_state) * 277803737u;
  return float((word ^ word >> 22) >> 8) / 16777216.0;
}

SpcProxyRay ray_from(vec3 position, vec3 direction, float distance) {
  SpcProxyRay ray = spc_proxy_ray(position, direction, distance);
  ray.layers = push.layers;
  ray.min_opacity = random();
  return ray;
}

// From one light, chosen by the chance of its light without shadows.
vec3 direct_light(vec3 position, vec3 normal, bool wanted) {
  SpcLightSample chosen = SpcLightSample(normal, 0.0, vec3(0));
  float total = 0.0;
  for (uint i = 0u; i < (wanted ? spc_light_count() : 0u); i++) {
    SpcLightSample light = spc_sample_light(i, position, normal);
    float weight = sqrt(dot(light.irradiance, vec3(1)));  // the root leaves a lamp some chance beside a sun
    total += weight;
    if (random() * total < weight) chosen = SpcLightSample(light.direction, light.distance, light.irradiance / weight);
  }
  SpcProxyRay shadow = ray_from(position, chosen.direction, total > 0.0 ? chosen.distance : -1.0);
  shadow.any_hit = true;
  return spc_found(spc_trace_proxy(shadow)) ? vec3(0) : chosen.irradiance * total;
}

// `first` is the point of the unit square that picks the first ray.
vec3 follow_path(vec3 position, vec3 normal, vec2 first) {
  vec3 sum = vec3(0), carried = vec3(1);
  for (uint bounce = 0u; bounce < MAX_BOUNCES && carried != vec3(0); bounce++) {
    vec2 point = bounce == 0u ? first : vec2(random(), random());
    SpcProxyRay ray = ray_from(position, spc_sample_cosine(normal, point), SPC_NO_LIMIT);
    ray.surface_normal = ray.to_eye = bounce == 0u ? normal : vec3(0);
    SpcProxyHit hit = spc_trace_proxy(ray);
    if (spc_found(hit)) {
      normal = spc_proxy_surface(hit, ray.direction).normal;
      position += hit.distance * ray.direction + push.lift * (normal - ray.direction);
      sum += carried * spc_proxy_emission(hit);
      carried *= spc_proxy_colour(hit);
    } else {
      sum += carried * push.sky.rgb * (push.sky.w < 0.0 ? vec3(1) : textureLod(sky, ray.direction, push.sky.w).rgb);
      carried = vec3(0);
    }
    sum += carried * direct_light(position, normal, carried != vec3(0));
    float survival = bounce < CERTAIN_BOUNCES ? 1.0 : min(max(carried.r, max(carried.g, carried.b)), MAX_SURVIVAL);
    carried = random() < survival ? carried / survival : vec3(0);
  }
  return sum;
}

void main() {
  uint index = gl_WorkGroupID.x;
  vec3 position = points[index].position.xyz, normal = points[index].normal.xyz, sum = vec3(0);
  random_state = gl_GlobalInvocationID.x * 2654435761u;
  // Each third of the group is stratified by itself, so that the three are independent.
  uint first = gl_LocalInvocationIndex % DIFFUSE_THIRD * DIFFUSE_PATHS, seed = gl_GlobalInvocationID.x / DIFFUSE_THIRD;
  for (uint i = 0u; i < DIFFUSE_PATHS; i++) {
    sum += follow_path(position + push.lift * normal, normal, spc_stratified_point(ivec2(0), first + i, 1u, seed));
  }
  points[index].traced[gl_LocalInvocationIndex] = dot(sum, vec3(1)) / float(DIFFUSE_PATHS);
  vec4 shown = spc_irradiance_at(position + push.to_volume.xyz, normal, normal, points[index].to_eye.xyz);
  if (gl_LocalInvocationIndex == 0u) points[index].shown = vec4(dot(shown.rgb, vec3(1)), shown.a, 0, 0);
}
