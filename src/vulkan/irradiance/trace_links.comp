#version 450
// Traces the rays whose hits a sample keeps, and finds which of its neighbours it sees.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/irradiance/work.glsl"
#include "vulkan/irradiance/rays.glsl"
#include "vulkan/irradiance/feet.glsl"
#include "vulkan/irradiance/link.glsl"

layout(local_size_x = FILL_ROUND_RAYS) in;

// The way back along a ray is known to be clear, so its hit is tested up to this many times farther from a corner than
// a pixel is. One link that crosses a wall can outshine all the light of a dark room.
const float EXTRA_SHIFT = 2.5;

// One of the samples that spc_irradiance_at would blend, with the chance of its weight: its first vector. It is 0 where
// that function would retreat. The ray came `distance` metres from the direction `back`.
uint choose_sample(bool wanted, vec3 position, vec3 normal, vec3 back, float distance, uint seed) {
  SpcLatticePoint point = spc_lattice_point(position);
  uint chosen = 0u;
  for (uint level = wanted ? 0u : SPC_LEVEL_MASK + 1u; level <= SPC_LEVEL_MASK;) {
    SpcCell cell = spc_find_cell(point, normal, level);
    float clear_cells = distance / (finest_cell() * float(1u << cell.level));
    vec3 shift = spc_visibility_shift(normal, back * min(EXTRA_SHIFT, clear_cells / SPC_VISIBILITY_SHIFT));
    float total = 0.0, possible = 0.0;
    for (uint i = 0u; i < (cell.corners != 0u ? 8u : 0u); i++) {
      vec3 offset = spc_corner_offset(cell, 1u << i);
      uint at = spc_corner_sample(cell, 1u << i);
      float weight = spc_corner_weight(offset, normal);
      possible += weight;
      weight *= at != 0u ? spc_visibility(volume_vectors[at], offset + shift) : 1.0;
      total += weight;
      seed = hash(seed);
      chosen = unit_float(seed) * total < weight ? at : chosen;
    }
    bool seen = total > SPC_LEAST_VISIBILITY * possible;
    chosen = seen ? chosen : 0u;
    level = seen && chosen == 0u ? cell.level + 1u : SPC_LEVEL_MASK + 1u;
  }
  return chosen;
}

void keep_hit(Sample s, uint index, SpcProxyRay ray, SpcProxyHit hit, uint seed) {
  Link link = Link(s.index, ray.direction, vec3(0), ray.direction);
  if (spc_found(hit)) link.normal = spc_proxy_surface(hit, ray.direction).normal;
  vec3 position = spc_found(hit) ? ray.origin + hit.distance * ray.direction : ray.origin;
  uint record = choose_sample(spc_found(hit), position, link.normal, -ray.direction, hit.distance, seed);
  // A hit that no sample sees is lit by the one that found it, which is on its side of every wall.
  if (record != 0u) link.index = index_of(record);
  if (spc_found(hit)) link.colour = spc_proxy_colour(hit);
  links[interleaved(s.index, index, push.links)] = pack_link(link, unit_float(hash(~seed)));
}

void main() {
  Sample s = group_sample();
  if (!s.exists || (group_job().flags & FILL_LINKS) == 0u) return;
  uint count = link_count(s);
  for (uint i = gl_LocalInvocationIndex; i < count + FILL_NEIGHBOURS; i += FILL_ROUND_RAYS) {
    uint seed = hash(s.seed + i);
    vec3 direction = even_direction(sobol(i, ~s.seed)), start = ray_start(s, direction, unit_float(hash(seed + 1u)));
    SpcProxyRay ray = sample_ray(s.position + start, direction, SPC_NO_LIMIT, unit_float(seed));
    ivec3 offset = neighbour_offset(i - count);
    if (i >= count) ray = sample_ray(s.position, normalize(vec3(offset)), length(vec3(offset)) * s.cell, 0.5);
    SpcProxyHit hit = spc_trace_proxy(ray);
    if (i < count) {
      keep_hit(s, i, ray, hit, seed);
    } else {
      uint corner = spc_find_corner(s.place + offset, s.level);
      uint record = corner != 0u && !spc_found(hit) ? volume_words[corner] : 0u;
      work_words[neighbour_word(s.index, i - count)] = record != 0u ? index_of(record) + 1u : 0u;
    }
  }
}
