#version 450
// Takes steps of a sample's cycle: rays that find the sky, emitters, and surfaces under punctual lights.
// Rays in even directions and rays aimed at emitters are combined by the balance heuristic (Veach and Guibas, 1995).
#extension GL_GOOGLE_include_directive : require
#include "vulkan/irradiance/work.glsl"
#include "vulkan/irradiance/rays.glsl"
#include "vulkan/irradiance/feet.glsl"
#include "vulkan/irradiance/light.glsl"
#include "vulkan/irradiance/lit_hit.glsl"

layout(local_size_x = FILL_ROUND_RAYS) in;
layout(constant_id = 0) const bool LIGHTS = true;  // the proxy can hold any

const float MAX_RADIANCE = 1e15;  // its square stays finite
const float MIN_CONE = 1e-6;      // 1 less the cosine of a cone's angle; floats cannot tell what is in a narrower one
const uint SUMS = 10u;            // the columns of a RaySums

shared vec4 spheres[FILL_MAX_EMITTERS];  // from the sample, in metres
shared float chances[FILL_MAX_EMITTERS];
shared vec4 ray_directions[FILL_ROUND_RAYS];  // and their weights
shared vec3 ray_radiances[FILL_ROUND_RAYS];
shared vec4 sums[SUMS];

void see_emitter(Sample s, uint emitter) {
  vec4 sphere = uintBitsToFloat(work[WORK_EMITTERS + 2u * emitter]);
  spheres[emitter] = vec4(position_of(ivec3(0), 0u) + sphere.xyz - s.position, sphere.w);
  float cells = max(max(length(spheres[emitter].xyz), sphere.w) / s.cell, 1e-3);
  chances[emitter] = uintBitsToFloat(work[WORK_EMITTERS + 2u * emitter + 1u].x) / (cells * cells) + 1e-30;
}

// The direction to an emitter from a point that is measured from the sample, and 1 less the cosine of its angle.
vec4 cone_to(uint emitter, vec3 start) {
  vec3 offset = spheres[emitter].xyz - start;
  float distance = length(offset), sine = spheres[emitter].w / distance;
  return sine < 1.0 ? vec4(offset / distance, max(sine * sine / (1.0 + sqrt(1.0 - sine * sine)), MIN_CONE))
                    : vec4(0, 1, 0, 2);
}

// `start` is measured from the sample.
vec3 aimed_direction(Sample s, vec2 point, float all_chances, float random, out vec3 start) {
  float left = point.x * all_chances;
  uint emitter = 0u;
  for (; emitter + 1u < push.emitters && left >= chances[emitter]; emitter++) left -= chances[emitter];
  start = ray_start(s, cone_to(emitter, vec3(0)).xyz, random);
  vec4 cone = cone_to(emitter, start);
  vec3 local = direction_at(1.0 - min(left / chances[emitter], 1.0) * cone.w, point.y);
  vec3 side = normalize(cross(cone.xyz, abs(cone.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  return mat3(side, cone.xyz, cross(side, cone.xyz)) * local;
}

// How many times denser rays are in a direction than the even ones alone.
float ray_density(vec3 start, vec3 direction, float all_chances) {
  float density = 1.0;
  for (uint i = 0u; i < push.emitters; i++) {
    vec4 cone = cone_to(i, start);
    vec3 apart = direction - cone.xyz;
    float aimed = chances[i] / all_chances * 2.0 / cone.w;
    density += dot(apart, apart) <= 2.0 * cone.w ? aimed / float(FILL_AIMED_PART) : 0.0;
  }
  return density;
}

vec3 radiance_along(SpcProxyRay ray, uint seed) {
  SpcProxyHit hit = spc_trace_proxy(ray);
  HitSurface s = surface_of(ray, hit);
  vec3 radiance = spc_found(hit) ? s.emission : push.sky_colour;
  if (!spc_found(hit) && push.sky_lod >= 0.0) radiance *= textureLod(sky, ray.direction, push.sky_lod).rgb;
  if (!LIGHTS) return limited(radiance, MAX_RADIANCE);
  for (uint kind = s.colour != vec3(0) && spc_light_count() != 0u ? 0u : 2u; kind < 2u; kind++) {
    vec3 unshadowed;
    SpcLightSample light = choose_light(kind == 0u, s, unit_float(hash(seed)), unshadowed);
    radiance += s.colour * unless_shadowed(light, s, unit_float(hash(~seed)), false);
  }
  return limited(radiance, MAX_RADIANCE);
}

// The round's rays summed into one column of a RaySums.
vec4 sum_round(uint column, uint rays) {
  vec3 axis = vec3(equal(uvec3(column % 3u), uvec3(0, 1, 2)));
  vec4 sum = vec4(0);
  for (uint i = 0u; i < rays; i++) {
    vec4 ray = ray_directions[i];
    vec3 radiance = ray_radiances[i];
    float along = dot(ray.xyz, axis);
    float term = column < 6u ? max(column < 3u ? along : -along, 0.0) : along * dot(ray.yzx, axis);
    sum += column < 9u ? vec4(radiance, 1.0) * (term * ray.w) : spread_terms(radiance, ray.w);
  }
  return sum;
}

void store_steps(Sample s, uint first_step, uint steps, float share) {
  Light light = light_of(RaySums(mat3x4(sums[0], sums[1], sums[2]), mat3x4(sums[3], sums[4], sums[5]),
                                 mat3x4(sums[6], sums[7], sums[8]), sums[9]));
  uint cycle = WORK_CYCLE(push.capacity) + 2u * s.index, direct = direct_light_of(s.index);
  float part = float(steps) / float(first_step + steps);
  Light before = load_light(cycle);
  float noise = length(vec2(light.noise * part, before.noise * (1.0 - part)));
  light = weighted_sum(light, part, before, 1.0 - part);
  light.noise = noise;
  store_light(cycle, light);
  if (share > 0.0) store_light(direct, weighted_sum(light, share, load_light(direct), 1.0 - share));
}

void main() {
  Sample s = group_sample();
  fill_job job = group_job();
  uint lane = gl_LocalInvocationIndex, first_step = job.steps & 0xffffu, steps = job.steps >> 16;
  if (!s.exists || steps == 0u) return;
  if (lane < push.emitters) see_emitter(s, lane);
  barrier();
  float all_chances = 0.0;
  for (uint i = 0u; i < push.emitters; i++) all_chances += chances[i];
  uint even_rays = s.few_rays ? FILL_ROUND_RAYS / WORK_FEW_RAYS_PART : FILL_ROUND_RAYS;
  uint rounds = 1u + min(push.emitters, 1u);
  vec4 sum = vec4(0);
  for (uint i = first_step * rounds; i < (first_step + steps) * rounds; i++) {
    bool aimed = i % rounds == 1u;
    uint rays = aimed ? even_rays / FILL_AIMED_PART : even_rays;
    for (bool traces = lane < rays; traces; traces = false) {
      uint seed = hash(s.seed + i * FILL_ROUND_RAYS + lane);
      vec2 point = sobol(i / rounds * rays + lane, s.seed + uint(aimed));
      float random = unit_float(hash(seed + 1u));
      vec3 direction = even_direction(point), start = ray_start(s, direction, random);
      if (aimed) direction = aimed_direction(s, point, all_chances, random, start);
      ray_directions[lane] = vec4(direction, 1.0 / ray_density(start, direction, all_chances));
      SpcProxyRay ray = sample_ray(s.position + start, direction, SPC_NO_LIMIT, unit_float(seed));
      ray_radiances[lane] = radiance_along(ray, seed);
    }
    barrier();
    sum += sum_round(lane, lane < SUMS ? rays : 0u);
    barrier();
  }
  if (lane < SUMS) sums[lane] = sum;
  barrier();
  if (lane == 0u) store_steps(s, first_step, steps, job.share);
}
