#version 450
// Notes each cell's surface and the volume's light there, and traces its short diffuse rays. A cell's CellLight is the
// share of the volume's light that nearby things leave it: a ray that meets nothing brings that light, and one that
// does brings what its hit sends back.
#extension GL_GOOGLE_include_directive : require
#define LISTS_ACCESS
#define CELLS_ACCESS writeonly
#include "vulkan/reflect/gbuffer.glsl"
#include "specula/shader/lobe_rays.glsl"
#include "vulkan/reflect/cells.glsl"
#include "vulkan/reflect/surface_ray.glsl"

layout(local_size_x = REFLECT_GROUP_SIDE, local_size_y = REFLECT_GROUP_SIDE) in;

// The reflections are finished, so their scratch image is free to hold each cell's light from the volume.
layout(binding = REFLECT_BINDING_SHARP_STORE, rgba16f) writeonly uniform image2D volume_light;

// Rays are this many of the volume's finest cells long. Less leaves out shadows that the volume cannot hold; more
// darkens those that it does hold a second time.
const float CONTACT_CELLS = 1.0;

// The filter's width as a share of that length, and the least that it is in cells. Less leaves noise; more, no contact.
const float CONTACT_BLUR_SHARE = 0.25;
const float MIN_CONTACT_BLUR = 8.0;

// A hit is at most this many times as bright as the volume's light, so that a sunlit edge makes no speckle.
const float MAX_CONTACT_GAIN = 2.0;

// The share of a hit's own view that nearby surfaces like it fill. Less leaves creases too bright; more, too dark.
const float HIT_ENCLOSURE = 0.4;

// A shadow ray starts this share of a contact ray's length, and of its distance from the origin, off its surface.
const float SHADOW_LIFT = 1e-3, ROUNDING = 2e-5;

// One light, by the chance of what it would add to a hit's gain. Its irradiance is that, divided by the chance.
SpcLightSample choose_light(vec3 position, vec3 normal, vec3 gain_per_irradiance, float random) {
  SpcLightSample chosen = SpcLightSample(normal, 0.0, vec3(0));
  float total = 0.0;
  for (uint i = 0u, count = spc_light_count(); i < count; i++) {
    SpcLightSample light = spc_sample_light(i, position, normal);
    vec3 gain = min(light.irradiance * gain_per_irradiance, MAX_CONTACT_GAIN);
    float weight = luminance(gain);
    total += weight;
    float chance = weight > 0.0 ? weight / total : 0.0;
    if (random < chance) chosen = SpcLightSample(light.direction, light.distance, gain / weight);
    random = min(random < chance ? random / chance : (random - chance) / (1.0 - chance), 0.9999999);
  }
  chosen.irradiance *= total;
  return chosen;
}

// What a hit sends back, as a share of the volume's light. It solves gain = emitted + colour * mix(1, gain, enclosure),
// so a room that is evenly lit stays so.
vec3 hit_gain(vec3 colour, vec3 emitted) {
  return min((emitted + colour * (1.0 - HIT_ENCLOSURE)) / (1.0 - colour * HIT_ENCLOSURE), MAX_CONTACT_GAIN);
}

// What a ray brings, as a share of the volume's light at its start. Its hit is within a cell of there, so the volume is
// taken to light both alike. The ray and its shadow ray share one trace, which is slow to compile.
vec3 contact_share(SpcProxyRay ray, vec3 per_irradiance, float random) {
  vec3 share = vec3(1), if_lit = vec3(1);
  for (bool traces = true; traces;) {
    SpcProxyHit hit = spc_trace_proxy(ray);
    share = spc_found(hit) ? share : if_lit;
    traces = false;
    // A loop that runs at most once, because some drivers run both sides of a branch.
    for (bool shades = spc_found(hit) && !ray.any_hit; shades; shades = false) {
      vec3 normal = spc_proxy_surface(hit, ray.direction).normal, colour = spc_proxy_colour(hit);
      vec3 position = ray.origin + hit.distance * ray.direction;
      position += (normal - ray.direction) * (SHADOW_LIFT * ray.max_distance + ROUNDING * length(position));
      SpcLightSample light = choose_light(position, normal, colour * per_irradiance, random);
      vec3 emitted = spc_proxy_emission(hit) * per_irradiance;
      float fade = hit.distance / ray.max_distance;
      share = mix(hit_gain(colour, emitted), vec3(1), fade * fade);
      if_lit = mix(hit_gain(colour, emitted + light.irradiance), vec3(1), fade * fade);
      ray = spc_proxy_ray(position, light.direction, light.distance);
      traces = ray.any_hit = light.irradiance != vec3(0);
    }
  }
  return share;
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy), pixel = cell_pixel(cell);
  if (cell == ivec2(0)) {
    counts.fine_groups.x = (view.cells_x - 1u) / REFLECT_SQUARE_SIDE + 1u;
    counts.coarse_groups.x = (view.cells_x - 1u) / (2u * REFLECT_SQUARE_SIDE) + 1u;
  }
  if (!is_cell(cell)) return;
  Pixel p = read_pixel(pixel);
  vec2 slope = depth_slope(pixel, p);
  CellSurface surface = CellSurface(p.depth, p.unit, slope, p.normal, p.alpha);
  cells[cell_index(cell)] = p.reflects ? pack_surface(surface) : uvec4(0);
  if (!p.reflects) return;

  vec3 surface_normal = geometric_normal(p, slope), start = ray_start(p);
  vec4 light = spc_irradiance_at(p.position + view.to_volume, p.normal, surface_normal, towards_eye(p.position));
  imageStore(volume_light, cell, vec4(fit_half(light.rgb * view.exposure), round_coverage(light.a)));

  float reach = CONTACT_CELLS * spc_finest_cell();
  float blur = clamp(CONTACT_BLUR_SHARE * reach / (p.width * float(view.spacing)), MIN_CONTACT_BLUR, HALF_MAX);
  vec3 per_irradiance = 1.0 / max(light.rgb, 1e-20), sum = vec3(0);
  for (uint i = 0u; i < view.rays; i++) {
    vec2 point = spc_stratified_point(cell, i, view.rays, view.seed);
    vec3 direction = spc_keep_above(spc_sample_cosine(p.normal, point), surface_normal);
    SpcProxyRay ray = surface_ray(start, direction, surface_normal, spc_opacity_dither(point));
    ray.max_distance = reach;
    sum += contact_share(ray, per_irradiance, spc_opacity_dither(point.yx));
  }
  cells[push.target + cell_index(cell)] =
      pack_light(CellLight(finite_light(vec4(sum / float(view.rays), 1)), 1.0, sqrt(blur), 0.0));
}
