// Constants and GPU records, defined once for C, GLSL and HLSL.
// Hosts get this file through specula.h or specula.glsl.
#ifndef SPECULA_LAYOUT_H
#define SPECULA_LAYOUT_H

#define SPC_MAX_POOLS 4
#define SPC_MAX_RECORDS 1024         // probes in one table
#define SPC_SMALL_TABLE_RECORDS 100  // with the header, they fit any device's uniform buffer
#define SPC_MAX_NEIGHBOURS 8
#define SPC_MAX_BLEND 4
#define SPC_NO_RECORD 0xffffu

// A distance texel is `range * code / 65535` metres from the capture position. The last code is
// the sky; a surface past the range takes the code before it.
#define SPC_DISTANCE_SKY 65535u
#define SPC_DISTANCE_FAR 65534u

// How a reflection finds its place. A view's setting caps each probe's own.
#define SPC_PARALLAX_NONE 0u
#define SPC_PARALLAX_SHAPE 1u
#define SPC_PARALLAX_DISTANCE 2u

// spc_record.flags
#define SPC_RECORD_PARALLAX 3u   // these two bits hold an SPC_PARALLAX value
#define SPC_RECORD_SPHERE 4u     // else a box
#define SPC_RECORD_DIFFUSE 8u    // supplies irradiance
#define SPC_RECORD_DISTANCE 16u  // its distance and bounds cubes are valid
#define SPC_RECORD_DARK 32u      // covers its shape with black and has no cube: a first bounce
#define SPC_RECORD_TURNED 64u    // to_cube is not the identity

// spc_table_header.flags
#define SPC_TABLE_CLUSTERS 1u  // the cluster buffer is valid
#define SPC_TABLE_NO_SKY 2u    // the nearest probe serves where none covers

// Bindings of the ready-made descriptor set. Pool p's cube of part k (an spc_part) is at
// SPC_BINDING_CUBES + SPC_CUBES_PER_POOL * p + k.
#define SPC_BINDING_HEADER 0
#define SPC_BINDING_RECORDS 1
#define SPC_BINDING_CLUSTERS 2
#define SPC_BINDING_CUBES 3
#define SPC_CUBES_PER_POOL 4

#ifdef SPC_SHADER
#define SPC_STRUCT(name) struct name
#define SPC_UINT uint
#define SPC_VEC3(name) vec3 name
#define SPC_VEC4(name) vec4 name
#define SPC_UVEC4(name) uvec4 name
#else
#include <stdint.h>
#define SPC_STRUCT(name)    \
  typedef struct name name; \
  struct name
#define SPC_UINT uint32_t
#define SPC_VEC3(name) float name[3]
#define SPC_VEC4(name) float name[4]
#define SPC_UVEC4(name) uint32_t name[4]
#endif

/// One probe as a shader sees it: 160 bytes. Positions are in metres from the table's origin.
/// A table's records are sorted by falling priority, then by rising id.
SPC_STRUCT(spc_record) {
  SPC_VEC4(to_shape[3]);  ///< rows of the rigid transform into the shape's frame
  SPC_VEC3(extent);       ///< a box's half extents; 0 for a sphere
  float radius;           ///< a sphere's radius; 0 for a box
  float blend_distance;
  float presence;  ///< 0 to 1 as the probe fades in or out
  SPC_UINT receive_mask;
  SPC_UINT rank;      ///< equal for equal priorities, and larger for lower ones
  SPC_VEC3(capture);  ///< where the cube was captured, or has been carried to
  float range;        ///< metres at distance code 65535
  SPC_UINT flags;
  SPC_UINT pool;
  float cube;   ///< index in the pool's cube arrays
  float scale;  ///< radiance per stored unit
  float intensity;
  float previous_cube;   ///< the cube that is fading out, in the same pool
  float previous_share;  ///< its weight; 0 when there is none
  float previous_scale;
  SPC_VEC4(to_cube);      ///< quaternion (x, y, z, w) from world to cube directions
  SPC_UVEC4(neighbours);  ///< 16-bit record indices, low half first, nearest first, then SPC_NO_RECORD
};

/// What one view's lookups share: 256 bytes, followed in a table by the records.
SPC_STRUCT(spc_table_header) {
  SPC_UINT count;  ///< records
  SPC_UINT flags;
  SPC_UINT fallback;   ///< the record that serves where none covers, or SPC_NO_RECORD
  SPC_UINT max_blend;  ///< 0 to SPC_MAX_BLEND
  SPC_UINT parallax;
  SPC_UINT max_steps;  ///< of one traced ray, over all probes
  SPC_UINT reserved0;
  SPC_UINT reserved1;
  /// For each pool: radiance mips - 1, distance face size, bounds mips - 1, radiance face size.
  SPC_VEC4(pools[SPC_MAX_POOLS]);
  /// Rows that take a position to (x, y, w, depth). Its cluster is (x / w, y / w) in [0, 1) times
  /// the grid, in slice `log2(depth) * slices.x + slices.y`, clamped to the grid.
  SPC_VEC4(to_cluster[4]);
  SPC_VEC4(slices);
  /// Clusters in x, y and depth, and the words that each takes. Cluster (x, y, z) starts at word
  /// `((z * grid.y + y) * grid.x + x) * grid.w`. Bit b of its word 1 + i stands for record
  /// 32 i + b, and bit i of its word 0 says that word 1 + i is not zero.
  SPC_UVEC4(grid);
  SPC_UVEC4(reserved[4]);
};

#endif
