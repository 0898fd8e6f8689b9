// Lists of the cells and pixels that need rays. A workgroup of the shader that fills one covers one square of the
// screen, or four, and lists them in tiles of 8 by 4, so that rays which are traced together are near each other.

// An entry has 14 bits each for x and y, and 4 that are the list's own.
uint list_entry(ivec2 at, uint extra) { return uint(at.x) | uint(at.y) << 14 | extra << 28; }
ivec2 entry_position(uint entry) { return ivec2(entry & 0x3fffu, entry >> 14 & 0x3fffu); }
uint entry_extra(uint entry) { return entry >> 28; }

// The index of an invocation of a shader that is dispatched over a list.
uint list_invocation() {
  return (gl_WorkGroupID.x * gl_NumWorkGroups.y + gl_WorkGroupID.y) * REFLECT_GROUP_SIZE + gl_LocalInvocationIndex;
}

// A shader that fills a list defines this as the number of squares along each side of its workgroup, 1 or 2.
#ifdef SQUARES_ACROSS
const uint SQUARES = SQUARES_ACROSS * SQUARES_ACROSS;
const uint SQUARE_SIZE = REFLECT_SQUARE_SIDE * REFLECT_SQUARE_SIDE;
const uint SQUARE_TILES = SQUARE_SIZE / 32u;
const uint TILES = SQUARES * SQUARE_TILES;

layout(local_size_x = REFLECT_SQUARE_SIDE * REFLECT_SQUARE_SIDE) in;

shared uint wishes[SQUARE_SIZE];
shared uint tile_bits[TILES];
shared uint tile_starts[TILES];
shared uint first_entry;

ivec2 place_in_square() {
  uint tile = gl_LocalInvocationIndex / 32u, bit = gl_LocalInvocationIndex % 32u;
  return ivec2((tile & 2u) * 4u + bit % 8u, (tile & 1u) * 4u + (tile & 4u) * 2u + bit / 8u);
}

ivec2 place_in_view(uint square) {
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * SQUARES_ACROSS + ivec2(square % 2u, square / 2u);
  return corner * REFLECT_SQUARE_SIDE + place_in_square();
}

// Every invocation calls this, with a bit for each square in which it wants an entry.
void claim_entries(uint wanted, uint list) {
  uint lane = gl_LocalInvocationIndex;
  wishes[lane] = wanted;
  barrier();
  if (lane < TILES) {
    uint bits = 0u;
    // Each lane starts at another bit, so that they read different banks.
    for (uint i = 0u; i < 32u; i++) {
      uint bit = (i + lane) % 32u;
      bits |= (wishes[lane % SQUARE_TILES * 32u + bit] >> lane / SQUARE_TILES & 1u) << bit;
    }
    tile_bits[lane] = bits;
  }
  barrier();
  if (lane < TILES) {
    uint before = 0u, count = 0u;
    for (uint i = 0u; i < TILES; i++) {
      before = i == lane ? count : before;
      count += bitCount(tile_bits[i]);
    }
    tile_starts[lane] = before;
    if (lane == 0u && count > 0u) {
      uint first = atomicAdd(counts.lists[list].entries, count);
      atomicMax(counts.lists[list].groups_x, (first + count - 1u) / (REFLECT_GROUP_SIZE * push.list_rows) + 1u);
      first_entry = first;
    }
  }
  barrier();
}

// The index of an entry that this invocation wanted.
uint claimed_entry(uint square) {
  uint lane = gl_LocalInvocationIndex, tile = square * SQUARE_TILES + lane / 32u;
  return first_entry + tile_starts[tile] + bitCount(tile_bits[tile] & ((1u << lane % 32u) - 1u));
}
#endif
