#version 450
// Ends the filter, in place: the three cells that follow a coarse one take the light of the coarse cells around them,
// as far as those lie on their surface and their reflection is blurred enough.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/reflect/filter.glsl"

// The coarse cells count this many times the square of the filter's area in cells, against 1 for a cell's own light, up
// to the second value. Less leaves a grid of noise; more blurs contacts, and lets light cross edges.
const float COARSE_GAIN = 0.5;
const float MAX_COARSE_WEIGHT = 200.0;

void main() {
  ivec2 first = 2 * ivec2(gl_GlobalInvocationID.xy);
  if (!is_cell(first)) return;
  // All are read before any is written, so that the reads overlap.
  uvec4 own_surfaces[4], own_lights[4];
  for (int i = 1; i < 4; i++) {
    uint index = cell_index(min(first + ivec2(i % 2, i / 2), cell_count() - 1));
    own_surfaces[i] = cells[index];
    own_lights[i] = cells[push.source + index];
  }
  CellSurface surfaces[4];
  CellLight lights[4];
  for (int corner = 0; corner < 4; corner++) {
    ivec2 cell = first + 2 * ivec2(corner % 2, corner / 2);
    uint index = cell_index(is_cell(cell) ? cell : first);
    uvec4 surface = cells[index], light = cells[push.source + index];
    surfaces[corner] = unpack_surface(is_cell(cell) ? surface : uvec4(0));
    lights[corner] = unpack_light(surfaces[corner].alpha > 0.0 ? light : uvec4(0));
  }
  for (int i = 1; i < 4; i++) {
    ivec2 place = ivec2(i % 2, i / 2);
    uint index = cell_index(first + place);
    CellSurface own = unpack_surface(is_cell(first + place) ? own_surfaces[i] : uvec4(0));
    if (own.alpha == 0.0) continue;
    CellLight light = unpack_light(own_lights[i]), coarse = CellLight(vec4(0), 1e-20, 0.0, 0.0);
    for (int corner = 0; corner < 4; corner++) {
      if ((corner & ~i) != 0) continue;
      ivec2 offset = (2 * ivec2(corner % 2, corner / 2) - place) * int(view.spacing);
      float weight = exp(-mismatch(own, surfaces[corner], own.slope, vec2(offset))) * (i == 3 ? 0.25 : 0.5);
      coarse = CellLight(coarse.light + weight * lights[corner].light, coarse.weight + weight,
                         coarse.radius + weight * lights[corner].radius,
                         coarse.distance + weight * lights[corner].distance);
    }
    coarse = mean_light(coarse, 1.0);
    float area = 1.0 / determinant(to_filter_units(own.slope, coarse.radius));
    float widening = DIFFUSE ? 1.0 : tail_widening(unpack_tail(own_lights[i]));
    float weight = coarse.weight * min(COARSE_GAIN * area * area, MAX_COARSE_WEIGHT) * widening * widening;
    float share = weight / (weight + 1.0);
    light.light = mix(light.light, coarse.light, share);
    light.distance = mix(light.distance, coarse.distance, share);
    cells[push.source + index] = pack_light(light);
  }
}
