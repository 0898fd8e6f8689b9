#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Sums the GGX lobe (Karis 2013: N = V = R, weighted by N.L) over each tile's list of cells.
// LANES invocations share a tile. Each takes some of its cells and applies them to all 16 nodes, so
// that one load feeds 16 evaluations. A workgroup holds the same tile in several patches.
#include "vulkan/filter_cells.glsl"

layout(local_size_x = SPCI_SUM_GROUP) in;
layout(constant_id = 0) const uint LANES = 16u;
layout(constant_id = 1) const bool INTERPOLATES = false;

layout(binding = 0, std430) readonly buffer pyramid { cell cells[]; };
layout(binding = 1, std430) readonly buffer plan_tiles { spci_tile tiles[]; };
layout(binding = 2, std430) readonly buffer plan_entries { uint entries[]; };
layout(binding = 3, std430) buffer calibration { float white_sums[]; };
layout(binding = 4, rgba16f) writeonly uniform image2DArray target0;
layout(binding = 5, rgba16f) writeonly uniform image2DArray target1;
layout(binding = 6, rgba16f) writeonly uniform image2DArray target2;
layout(binding = 7, rgba16f) writeonly uniform image2DArray target3;
layout(binding = 8, rgba16f) writeonly uniform image2DArray target4;
layout(binding = 9, rgba16f) writeonly uniform image2DArray target5;
layout(binding = 10, rgba16f) writeonly uniform image2DArray target6;
layout(binding = 11, rgba16f) writeonly uniform image2DArray target7;

const vec4 NODE_PLACES = vec4(SPCI_NODE_PLACES);
const uint STRIDE = SPCI_SUM_GROUP + 1u;  // keeps the nodes in different banks

shared float shares[3u * SPCI_TILE_NODES * STRIDE];

uint tile_index, patch_index, lane;
spci_tile tile;
vec3 sums[SPCI_TILE_NODES];

// In texels from the face's centre. The only texel of a face of 1 is on that centre.
vec4 node_positions(uint first) {
  if (tile.span > SPCI_TILE_SIDE) return float(first) + NODE_PLACES * float(tile.span);
  return min(float(first) + vec4(0.5, 1.5, 2.5, 3.5), 0.5 * float(tile.face_size - 1u));
}

// With x = 1 - N.L, a = alpha^2 and k = (1 - a) / 2, the lobe is (1 - x) / (a + k x)^2. A cell's mean x is
// exact from its centre. Taking its light to be spread evenly about there, x has the variance
// spread x (2 - x) / 2, and the lobe's second derivative times half of that is folded into the denominator.
vec3 denominator(float spread) {
  float a = tile.alpha2, k = 0.5 - 0.5 * a;
  return vec3(a * a, 2.0 * a * k - (3.0 * k * k + 2.5 * a * k) * spread, k * k - k * k * spread);
}

void sum_cells(mat3 basis) {
  float width = 2.0 / float(tile.face_size);
  vec4 u = node_positions(tile.x) * width, v = node_positions(tile.y) * width;
  float nearness[SPCI_TILE_NODES];
  [[unroll]] for (uint n = 0u; n < SPCI_TILE_NODES; n++) {
    nearness[n] = inversesqrt(1.0 + u[n % 4u] * u[n % 4u] + v[n / 4u] * v[n / 4u]);
    sums[n] = vec3(0);
  }
  uint shift = SPCI_ENTRY_PATCH_BITS * (patch_index >> 3), mirror = patch_index & 7u;
  for (uint i = lane; i < tile.entries; i += LANES) {
    uint entry = entries[tile.first_entry + i];
    cell source = cells[first_cell(gl_WorkGroupID.z, (entry >> shift & 31u) ^ mirror) + (entry >> SPCI_ENTRY_CELL_SHIFT)];
    vec3 centre = source.centre.xyz * basis, q = denominator(source.centre.w);
    vec4 rows = v * centre.y + centre.z;
    [[unroll]] for (uint n = 0u; n < SPCI_TILE_NODES; n++) {
      float x = clamp(1.0 - (u[n % 4u] * centre.x + rows[n / 4u]) * nearness[n], 0.0, 1.0);
      float peak = 1.0 / ((q.z * x + q.y) * x + q.x);
      sums[n] += source.light.rgb * (peak - peak * x);
    }
  }
}

uint share_index(uint node, uint channel, uint from_lane) {
  return (channel * SPCI_TILE_NODES + node) * STRIDE + gl_LocalInvocationIndex - lane + from_lane;
}

void put_share(uint node, uint from_lane, vec3 value) {
  [[unroll]] for (uint c = 0u; c < 3u; c++) shares[share_index(node, c, from_lane)] = value[c];
}

vec3 get_share(uint node, uint from_lane) {
  return vec3(shares[share_index(node, 0u, from_lane)], shares[share_index(node, 1u, from_lane)],
              shares[share_index(node, 2u, from_lane)]);
}

// Devices may truncate when they store a half float.
vec4 nearest_half(vec3 value) {
  return vec4(uintBitsToFloat((floatBitsToUint(clamp(value, 0.0, 65504.0)) + 0x1000u) & 0x7fffe000u), 1);
}

void store(mat3 to_image, uvec2 offset, vec3 value) {
  // Small faces fill only part of a tile, and four patches meet in a face of 1.
  vec2 position = vec2(uvec2(tile.x, tile.y) + offset) + (tile.face_size > 1u ? 0.5 : 0.0);
  if (2.0 * max(position.x, position.y) > float(tile.face_size)) return;
  if (tile.face_size == 1u && any(lessThan(to_image[0].xy + to_image[1].xy, vec2(0)))) return;
  ivec3 texel = image_texel(to_image, position, gl_WorkGroupID.z);
  vec4 rounded = nearest_half(value);
  // Indexing an array of images would need a device feature.
  uint target = tile.target % SPCI_SUM_TARGETS;
  if (target == 0u) imageStore(target0, texel, rounded);
  if (target == 1u) imageStore(target1, texel, rounded);
  if (target == 2u) imageStore(target2, texel, rounded);
  if (target == 3u) imageStore(target3, texel, rounded);
  if (target == 4u) imageStore(target4, texel, rounded);
  if (target == 5u) imageStore(target5, texel, rounded);
  if (target == 6u) imageStore(target6, texel, rounded);
  if (target == 7u) imageStore(target7, texel, rounded);
}

vec4 lagrange_weights(uint offset) {
  vec4 d = (float(offset) + 0.5) / float(tile.span) - NODE_PLACES, p = NODE_PLACES;
  return d.yzwx * d.zwxy * d.wxyz / ((p - p.yzwx) * (p - p.zwxy) * (p - p.wxyz));
}

void store_interpolated(mat3 to_image) {
  [[unroll]] for (uint n = 0u; n < SPCI_TILE_NODES; n++) sums[n] = get_share(n, 0u);
  for (uint i = lane; i < tile.span * tile.span; i += LANES) {
    uvec2 offset = uvec2(i & (tile.span - 1u), i >> findLSB(tile.span));
    vec4 across = lagrange_weights(offset.x), down = lagrange_weights(offset.y);
    vec3 value = vec3(0);
    [[unroll]] for (uint n = 0u; n < SPCI_TILE_NODES; n++) value += sums[n] * (across[n % 4u] * down[n / 4u]);
    store(to_image, offset, value);
  }
}

// Dividing by what the same cells give for a white cube keeps a constant sky constant.
void finish_node(mat3 to_image, uint node) {
  vec3 sum = vec3(0);
  [[unroll]] for (uint i = 0u; i < LANES; i++) sum += get_share(node, i);
  uint index = tile_index * SPCI_TILE_NODES + node;
  if (push.calibrating != 0u) {
    if (patch_index == 0u) white_sums[index] = sum.r;
  } else if (INTERPOLATES && tile.span > SPCI_TILE_SIDE) {
    put_share(node, 0u, sum / white_sums[index]);
  } else {
    store(to_image, uvec2(node % 4u, node / 4u), sum / white_sums[index]);
  }
}

void main() {
  tile_index = push.first_tile + gl_WorkGroupID.y;
  patch_index = gl_GlobalInvocationID.x / LANES;
  lane = gl_LocalInvocationIndex % LANES;
  tile = tiles[tile_index];
  mat3 basis = patch_basis(patch_index);
  sum_cells(basis);
  [[unroll]] for (uint n = 0u; n < SPCI_TILE_NODES; n++) put_share(n, lane, sums[n]);
  barrier();
  mat3 to_image = patch_to_image(basis, float(tile.face_size));
  for (uint node = lane; node < SPCI_TILE_NODES; node += LANES) finish_node(to_image, node);
  if (!INTERPOLATES) return;
  barrier();
  if (tile.span > SPCI_TILE_SIDE && push.calibrating == 0u) store_interpolated(to_image);
}
