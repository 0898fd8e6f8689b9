#version 450
// Fills the grid of probes.
#extension GL_GOOGLE_include_directive : require
#define SPC_SET 1
#include "specula/specula.glsl"
#define LISTS_ACCESS
#include "vulkan/reflect/pass.glsl"
#include "vulkan/reflect/probe_grid.glsl"

layout(local_size_x = REFLECT_GROUP_SIZE) in;

// The grid's unit is this share of the size of the probe nearest the eye, so it suits any scale of scene.
const float UNIT_SHARE = 0.5;

// A metre outside a probe's shape counts as this many metres from its capture position, since a wall is likely between.
const float OUTSIDE_PENALTY = 3.0;

bool can_colour_hits(uint record) {
  return (SPC_FIELD(record, flags) & (SPC_RECORD_DISTANCE | SPC_RECORD_DARK)) == SPC_RECORD_DISTANCE;
}

float find_unit() {
  float unit = 1.0, least = 3e38;
  for (uint record = 0u; record < SPC_HEADER.count; record++) {
    float size = length(SPC_FIELD(record, extent)) + SPC_FIELD(record, radius);
    float away = max(spc_outside(record, view.to_probes), 0.0);
    if (size + away < least) unit = UNIT_SHARE * max(size + away, 1e-6);
    least = min(least, size + away);
  }
  return unit;
}

uint record_pair(vec2 keys) {
  return (keys.x > 0.0 ? spc_key_record(keys.x) : SPC_NO_RECORD) |
         (keys.y > 0.0 ? spc_key_record(keys.y) : SPC_NO_RECORD) << 16;
}

void main() {
  uint index = gl_GlobalInvocationID.x, side = REFLECT_GRID_SIDE;
  float unit = find_unit();
  vec3 place = vec3(index % side, index / side % side, index / (side * side));
  vec3 low = grid_position(place, unit), high = grid_position(place + 1.0, unit);
  vec3 centre = 0.5 * (low + high) + view.to_probes;
  float reach = 0.5 * distance(low, high);
  vec4 best = vec4(0), next = vec4(0);
  for (uint record = 0u; record < (SPC_HEADER.max_blend == 0u ? 0u : SPC_HEADER.count); record++) {
    float away =
        distance(centre, SPC_FIELD(record, capture)) + OUTSIDE_PENALTY * max(spc_outside(record, centre) - reach, 0.0);
    spc_insert(next, spc_insert(best, can_colour_hits(record) ? spc_key(1.0 / (away + reach), record) : 0.0));
  }
  grid[index] = uvec4(record_pair(best.xy), record_pair(best.zw), record_pair(next.xy), record_pair(next.zw));
  if (index == 0u) counts.grid_unit = unit;
}
