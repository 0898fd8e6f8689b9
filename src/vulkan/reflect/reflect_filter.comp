#version 450
// One pass of an edge-avoiding à-trous filter (Dammertz et al. 2010) over the cells' light. Each pass first averages
// how widely the reflection is blurred at its scale, and then blurs no further than a share of that: so a reflection
// stays sharp at contact, and is stretched along the slope of a surface that is seen at a grazing angle.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/reflect/filter.glsl"

const int TAPS = 9;

ivec2 tap_offset(int tap) { return ivec2(tap % 3 - 1, tap / 3 - 1); }

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy) * (push.stride > 1u ? 2 : 1);
  if (!is_cell(cell)) return;
  CellSurface own = unpack_surface(cells[cell_index(cell)]);
  if (own.alpha == 0.0) return;

  uvec4 lights[TAPS];
  float weights[TAPS];
  float radius = 0.0, total = 0.0;
  for (int tap = 0; tap < TAPS; tap++) {
    ivec2 offset = tap_offset(tap) * int(push.stride);
    bool inside = is_cell(cell + offset);
    uint index = cell_index(inside ? cell + offset : cell);
    CellSurface other = unpack_surface(cells[index]);
    lights[tap] = other.alpha > 0.0 ? cells[push.source + index] : uvec4(0);
    CellLight light = unpack_light(lights[tap]);
    float tent = inside ? 1.0 / float(1 << abs(tap_offset(tap).x) << abs(tap_offset(tap).y)) : 0.0;
    weights[tap] = tent * light.weight * exp(-mismatch(own, other, own.slope, vec2(offset * int(view.spacing))));
    radius += weights[tap] * light.radius;
    total += weights[tap];
  }
  radius /= total;

  mat2 to_lobe = to_filter_units(own.slope, radius) * float(push.stride);
  CellLight sum = CellLight(vec4(0), 0.0, 0.0, 0.0);
  float count = 0.0;
  for (int tap = 0; tap < TAPS; tap++) {
    CellLight light = unpack_light(lights[tap]);
    vec2 in_lobe = vec2(tap_offset(tap)) * to_lobe;
    float weight = weights[tap] * exp(-dot(in_lobe, in_lobe));
    sum.light += weight * light.light;
    sum.weight += weight;
    sum.distance += weight * light.distance;
    count += weight / max(light.weight, MIN_RAY_WEIGHT);
  }
  CellLight mean = mean_light(sum, count);
  mean.radius = radius;
  cells[push.target + cell_index(cell)] = pack_light(mean);
}
