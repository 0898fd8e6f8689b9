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
  float matches[TAPS], levels[TAPS];
  float radius = 0.0, total = 0.0;
  vec2 bright_tail = vec2(0);  // a weighted sum and its weight, in which the brightest taps decide
  vec2 pixels = vec2(push.stride * view.spacing);
  for (int tap = 0; tap < TAPS; tap++) {
    ivec2 offset = tap_offset(tap), place = cell + offset * int(push.stride);
    uint index = cell_index(is_cell(place) ? place : cell);
    CellSurface other = unpack_surface(cells[index]);
    uvec4 stored = cells[push.source + index];  // read before it is known to be needed, so that both reads overlap
    lights[tap] = other.alpha > 0.0 ? stored : uvec4(0);
    float tent = is_cell(place) ? 1.0 / float(1 << abs(offset.x) << abs(offset.y)) : 0.0;
    matches[tap] = tap == TAPS / 2 ? 1.0 : tent * exp(-mismatch(own, other, own.slope, vec2(offset) * pixels));
    CellLight light = unpack_light(lights[tap]);
    radius += matches[tap] * light.weight * light.radius;
    total += matches[tap] * light.weight;
    levels[tap] = shown_level(light.light);
    float squared = levels[tap] * levels[tap];
    bright_tail += matches[tap] * squared * squared * vec2(unpack_tail(lights[tap]), 1.0);
  }
  radius /= total;

  float widening = DIFFUSE ? 1.0 : tail_widening(bright_tail.x / bright_tail.y);

  // Opposite taps are equally far away.
  mat2 to_lobe = to_filter_units(own.slope, radius) * (float(push.stride) / widening);
  float falloffs[TAPS / 2 + 1];
  for (int tap = 0; tap <= TAPS / 2; tap++) {
    vec2 in_lobe = vec2(tap_offset(tap)) * to_lobe;
    falloffs[tap] = tap == TAPS / 2 ? 1.0 : exp(-dot(in_lobe, in_lobe));
  }
  CellLight sum = CellLight(vec4(0), 0.0, 0.0, 0.0);
  float count = 0.0, tail = 0.0;
  for (int tap = 0; tap < TAPS; tap++) {
    CellLight light = unpack_light(lights[tap]);
    float share = matches[tap] * falloffs[min(tap, TAPS - 1 - tap)], weight = share * light.weight;
    sum.light += weight * light.light;
    sum.weight += weight;
    sum.distance += DISTANCES ? weight * light.distance : 0.0;
    tail += weight * levels[tap] * unpack_tail(lights[tap]);
    count += share;
  }
  CellLight mean = mean_light(sum, count);
  mean.radius = radius;
  tail = DIFFUSE ? 0.0 : tail / (sum.weight * shown_level(mean.light));
  cells[push.target + cell_index(cell)] = with_tail(pack_light(mean), tail);
}
