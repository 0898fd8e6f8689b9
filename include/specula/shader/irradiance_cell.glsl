// Finding the cell of the irradiance volume around a point, and weighing the samples at its corners.
// Distances here are in cells, so nothing depends on the scene's scale.

// A point moves this far off its surface before its cell is found. Less leaves a surface that lies on the lattice no
// weight on its open side; more takes light from farther off it. The layout's margin must cover this.
#define SPC_CELL_LIFT 0.03

// For the test of visibility it moves further off, and towards the eye, which settles which side of a thin wall the
// foot of that wall is on. Less lets the planes' rounding show; more pushes points through the far side of narrow gaps.
#define SPC_VISIBILITY_LIFT 0.06
#define SPC_VISIBILITY_SHIFT 0.06

// A sample's weight grows from nothing at one of its planes to full this far inside. Less draws lines where a plane
// runs on past its surface; more favours the samples that have the fewest planes.
#define SPC_PLANE_RAMP 0.15

// A sample this far behind the point's own surface has no weight. Less draws seams on curved surfaces; more lets the
// inside of a cushion darken its outside.
#define SPC_BEHIND_RAMP 0.1

// A point in the lattice of level 0.
struct SpcLatticePoint {
  ivec3 cell;
  vec3 within;
};

struct SpcCell {
  uint corners;  // the index of the word for its first corner, or 0 if there is no cell
  uint level;
  vec3 within;
};

SpcLatticePoint spc_lattice_point(vec3 position) {
  vec4 origin = uintBitsToFloat(SPC_IRRADIANCE_VECTOR(SPC_IRRADIANCE_ORIGIN_WITHIN));
  vec3 at = clamp(origin.xyz + position * origin.w, -1e9, 1e9);
  SpcLatticePoint place;
  place.cell = ivec3(SPC_IRRADIANCE_VECTOR(SPC_IRRADIANCE_ORIGIN_CELL).xyz) + ivec3(floor(at));
  place.within = at - floor(at);
  return place;
}

// The index of the word for a corner of the lattice of one level, or 0 if no brick has the cell that starts there.
uint spc_find_corner(ivec3 corner, uint level) {
  uvec2 table = SPC_IRRADIANCE_VECTOR(SPC_IRRADIANCE_TABLE).xy;
  uvec3 brick = uvec3(corner >> SPC_BRICK_SHIFT), in_brick = uvec3(corner) - (brick << SPC_BRICK_SHIFT);
  uint slot = SPC_BRICK_HASH(brick.x, brick.y, brick.z, level);
  uvec4 entry = SPC_IRRADIANCE_VECTOR(table.x + (slot & table.y));
  while (entry.w != 0u && (entry.x != brick.x || entry.y != brick.y || entry.z != brick.z ||
                           (entry.w & SPC_LEVEL_MASK) != level)) {
    slot++;
    entry = SPC_IRRADIANCE_VECTOR(table.x + (slot & table.y));
  }
  uint word = in_brick.x + SPC_BRICK_CORNERS * (in_brick.y + SPC_BRICK_CORNERS * in_brick.z);
  return entry.w != 0u ? (entry.w >> SPC_LEVEL_BITS) + word : 0u;
}

// The finest cell around a point, from `level` up.
SpcCell spc_find_cell(SpcLatticePoint place, vec3 geometric_normal, uint level) {
  uvec2 levels = SPC_IRRADIANCE_VECTOR(SPC_IRRADIANCE_TABLE).zw;
  SpcCell cell;
  cell.corners = 0u;
  cell.level = levels.y;
  cell.within = vec3(0.0, 0.0, 0.0);
  for (level = max(level, levels.x); level < levels.y && cell.corners == 0u; level++) {
    ivec3 coarse = place.cell >> int(level);
    vec3 at = (vec3(place.cell - (coarse << int(level))) + place.within) * uintBitsToFloat((127u - level) << 23);
    at += SPC_CELL_LIFT * geometric_normal;
    cell.corners = spc_find_corner(coarse + ivec3(floor(at)), level);
    cell.level = level;
    cell.within = at - floor(at);
  }
  return cell;
}

// A corner of a cell is one of eight bits. These are the ones on its far side along each axis.
#define SPC_FAR_X 0xaau
#define SPC_FAR_Y 0xccu
#define SPC_FAR_Z 0xf0u

// The way from a corner to the point.
vec3 spc_corner_offset(SpcCell cell, uint corner) {
  return cell.within - vec3((corner & SPC_FAR_X) != 0u ? 1.0 : 0.0, (corner & SPC_FAR_Y) != 0u ? 1.0 : 0.0,
                            (corner & SPC_FAR_Z) != 0u ? 1.0 : 0.0);
}

// The index of the first vector of a corner's sample, or 0.
uint spc_corner_sample(SpcCell cell, uint corner) {
  uint word = cell.corners + ((corner & SPC_FAR_X) != 0u ? 1u : 0u) +
              ((corner & SPC_FAR_Y) != 0u ? SPC_BRICK_CORNERS : 0u) +
              ((corner & SPC_FAR_Z) != 0u ? SPC_BRICK_CORNERS * SPC_BRICK_CORNERS : 0u);
  return SPC_IRRADIANCE_WORD(word);
}

// A corner's weight if nothing is in the way: trilinear, and 0 behind the point's own surface.
float spc_corner_weight(vec3 offset, vec3 geometric_normal) {
  vec3 shares = 1.0 - abs(offset);
  float facing = clamp(1.0 - (dot(offset, geometric_normal) - SPC_CELL_LIFT) / SPC_BEHIND_RAMP, 0.0, 1.0);
  return shares.x * shares.y * shares.z * facing * facing;
}

// The corners of one side of a cell, as its first four bits, that are over `least` along a normal.
uint spc_corners_over(vec2 normal, float least) {
  return (0.0 > least ? 1u : 0u) | (normal.x > least ? 2u : 0u) | (normal.y > least ? 4u : 0u) |
         (normal.x + normal.y > least ? 8u : 0u);
}

// The corners that have such a weight, which are about half of them.
uint spc_corners_in_front(SpcCell cell, vec3 geometric_normal) {
  float least = dot(cell.within, geometric_normal) - (SPC_CELL_LIFT + SPC_BEHIND_RAMP);
  return spc_corners_over(geometric_normal.xy, least) |
         spc_corners_over(geometric_normal.xy, least - geometric_normal.z) << 4;
}

float spc_plane_ramp(uvec4 planes, uint plane, vec3 offset) {
  return clamp(spc_plane_distance(planes, plane, offset) * (1.0 / SPC_PLANE_RAMP), 0.0, 1.0);
}

// How well a sample sees a point, from 0 to 1. `offset` includes spc_visibility_shift. Unused planes come last, with a
// distance of 255, and most samples use one or none.
float spc_visibility(uvec4 planes, vec3 offset) {
  float seen = spc_plane_ramp(planes, 0u, offset);
  SPC_BRANCH if (planes.w < 0xffffff00u) {
    seen *= spc_plane_ramp(planes, 1u, offset);
    SPC_BRANCH if (planes.w < 0xffff0000u) {
      seen *= spc_plane_ramp(planes, 2u, offset) * spc_plane_ramp(planes, 3u, offset);
    }
  }
  return seen;
}

// A sample with no weight lies on its first plane, which has no normal. One inside a wall or furniture has two such.
bool spc_is_buried(uvec4 planes) { return (planes.w & 0xffffu) == 0u; }

vec3 spc_visibility_shift(vec3 geometric_normal, vec3 to_eye) {
  return SPC_VISIBILITY_LIFT * geometric_normal + SPC_VISIBILITY_SHIFT * to_eye;
}
