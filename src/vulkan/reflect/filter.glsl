// How far the filter reaches. Only its first pass treats every cell. The wider ones treat the coarse cells, which are
// those whose coordinates are both even, and reflect_spread.comp then hands their light to the cells between them.
#include "vulkan/reflect/cells.glsl"

layout(local_size_x = REFLECT_SQUARE_SIDE, local_size_y = REFLECT_SQUARE_SIDE / 2) in;

// The distance at which a cell's weight has fallen to 1 / e is this scale times the reflection's blur to this power, in
// cells, so that a narrow blur, which holds few rays, is filtered in full. It is never under the third value.
// Less leaves noise; more blurs the reflection beyond its lobe.
const float FILTER_SCALE = 1.25;
const float FILTER_POWER = 0.7;
const float MIN_FILTER_CELLS = 1.0;

// A grazing lobe is at least this share as wide as it is long. Less draws streaks of noise.
const float MIN_LOBE_ASPECT = 0.25;

// Few rays sample a lobe's tail, so one that meets a window or a lamp would be a speck. Light from the tail has no fine
// detail, and the filter reaches up to this many times as far, as the tail's share goes from the second value to the
// third. Less of either share blurs ordinary reflections; more leaves specks.
const float TAIL_WIDENING = 2.8;
const float USUAL_TAIL = 0.2;
const float SPECKLED_TAIL = 0.6;

float tail_widening(float share) { return mix(1.0, TAIL_WIDENING, smoothstep(USUAL_TAIL, SPECKLED_TAIL, share)); }

// A row vector of cells times this is in units of the filter's reach, along a surface's slope and across it.
mat2 to_filter_units(vec2 slope, float radius) {
  float steepness = length(slope);
  vec2 along = steepness > 1e-3 ? slope / steepness : vec2(0, 1);
  float aspect = max(inversesqrt(1.0 + steepness * steepness), MIN_LOBE_ASPECT);
  vec2 reach = max(FILTER_SCALE * pow(radius * radius, FILTER_POWER) * vec2(1.0, aspect), MIN_FILTER_CELLS);
  return mat2(along / reach.x, vec2(-along.y, along.x) / reach.y);
}
