// Lists of the cells and pixels that need rays. A workgroup of the shader that fills one is a square of the screen,
// made of tiles of 8 by 4, and it lists them tile by tile, so that rays which are traced together are near each other.

const uint LIST_TILES = REFLECT_SQUARE_SIDE * REFLECT_SQUARE_SIDE / 32;

// An entry has 14 bits each for x and y, and 4 that are the list's own.
uint list_entry(ivec2 at, uint extra) { return uint(at.x) | uint(at.y) << 14 | extra << 28; }
ivec2 entry_position(uint entry) { return ivec2(entry & 0x3fffu, entry >> 14 & 0x3fffu); }
uint entry_extra(uint entry) { return entry >> 28; }

// The index of an invocation of a shader that is dispatched over a list.
uint list_invocation() {
  return (gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y) * REFLECT_GROUP_SIZE + gl_LocalInvocationIndex;
}

#ifdef FILLS_LIST
layout(local_size_x = REFLECT_SQUARE_SIDE * REFLECT_SQUARE_SIDE) in;

shared uint listed_bits[LIST_TILES];
shared uint first_entry;

ivec2 place_in_group() {
  uint tile = gl_LocalInvocationIndex / 32u, bit = gl_LocalInvocationIndex % 32u, down = REFLECT_SQUARE_SIDE / 4;
  return ivec2(tile / down * 8u + bit % 8u, tile % down * 4u + bit / 8u);
}

// The same with each tile as one colour of a checkerboard of 8 by 8.
ivec2 place_by_parity() {
  uint tile = gl_LocalInvocationIndex / 32u, bit = gl_LocalInvocationIndex % 32u;
  uvec2 corner = uvec2(tile / 2u % 2u, tile % 2u) * 8u;
  return ivec2(corner + uvec2(bit % 4u * 2u + ((bit / 4u + tile / 4u) & 1u), bit / 4u));
}

// The list starts at the bottom of the view, where furniture usually makes rays slow, so that quick ones come last.
ivec2 group_corner() {
  return ivec2(gl_WorkGroupID.x, gl_NumWorkGroups.y - 1u - gl_WorkGroupID.y) * REFLECT_SQUARE_SIDE;
}

// Every invocation calls this. Those that `want` a place in the list get its index.
uint claim_entry(bool want, uint list) {
  uint lane = gl_LocalInvocationIndex, tile = lane / 32u, bit = 1u << lane % 32u;
  if (lane < LIST_TILES) listed_bits[lane] = 0u;
  barrier();
  if (want) atomicOr(listed_bits[tile], bit);
  barrier();
  if (lane == 0u) {
    uint count = 0u;
    for (uint i = 0u; i < LIST_TILES; i++) count += bitCount(listed_bits[i]);
    if (count > 0u) {
      first_entry = atomicAdd(counts.lists[list].entries, count);
      uint last = first_entry + count - 1u;
      atomicMax(counts.lists[list].groups_x, last / (REFLECT_GROUP_SIZE * push.list_rows) + 1u);
    }
  }
  barrier();
  uint entry = first_entry + bitCount(listed_bits[tile] & (bit - 1u));
  for (uint i = 0u; want && i < tile; i++) entry += bitCount(listed_bits[i]);
  return entry;
}
#endif
