// What the reflection pass's shaders share with its C. Positions are in metres from the eye, along the world's axes.
#ifndef SPECULA_VULKAN_REFLECT_LAYOUT_H
#define SPECULA_VULKAN_REFLECT_LAYOUT_H

#include "specula/layout.h"

// Set 0.
#define REFLECT_BINDING_VIEW 0
#define REFLECT_BINDING_DEPTH 1
#define REFLECT_BINDING_NORMALS 2
#define REFLECT_BINDING_ROUGHNESS 3
#define REFLECT_BINDING_HITS 4
#define REFLECT_BINDING_HIT_NORMALS 5
#define REFLECT_BINDING_MOTION 6
#define REFLECT_BINDING_HISTORY 7
#define REFLECT_BINDING_SHARP 8
#define REFLECT_BINDING_SHARP_STORE 9
#define REFLECT_BINDING_RESULT 10
#define REFLECT_BINDING_DISTANCES 11
#define REFLECT_BINDING_IRRADIANCE 12
#define REFLECT_BINDING_CELLS 13
#define REFLECT_BINDING_LISTS 14
#define REFLECT_BINDING_PROXY 15
#define REFLECT_BINDING_VOLUME 16
#define REFLECT_BINDINGS 17

// Specialisation constants.
#define REFLECT_CONSTANT_HOST_HITS 0
#define REFLECT_CONSTANT_DISTANCES 1
#define REFLECT_CONSTANT_VOLUME 2
#define REFLECT_CONSTANT_DIFFUSE 3  // the cells are for contact rays
#define REFLECT_CONSTANT_CPU_DEVICE 4
#define REFLECT_CONSTANT_POOLS 5
#define REFLECT_CONSTANT_LIGHTS 6  // the proxy can hold any
#define REFLECT_CONSTANTS 7

// reflect_view.flags
#define REFLECT_OCTAHEDRAL 1u
#define REFLECT_SQUARED_ROUGHNESS 2u
#define REFLECT_HAS_HITS 4u
#define REFLECT_HAS_HIT_NORMALS 8u
#define REFLECT_HAS_HISTORY 16u
#define REFLECT_ROUGHNESS_APART 32u  // from the normals' image

// Invocations in a workgroup that traces rays.
#define REFLECT_GROUP_SIZE 128

// The other workgroups cover a square with this side, or half of one. A GPU starts small ones too slowly.
#define REFLECT_SQUARE_SIDE 16
#define REFLECT_GROUP_SIDE 8  // of a workgroup that samples the irradiance volume

// The grid of probes that may have seen a hit has this many cells along each axis.
#define REFLECT_GRID_SIDE 24
#define REFLECT_GRID_CELLS (REFLECT_GRID_SIDE * REFLECT_GRID_SIDE * REFLECT_GRID_SIDE)

// Each pass of the filter has twice the stride of the one before, from 1. The counts are odd, so that the coarse cells
// end in the plane where the first pass left the others.
#define REFLECT_FILTER_PASSES 5
#define REFLECT_CONTACT_FILTER_PASSES 3

#define REFLECT_CELL_LIST 0
#define REFLECT_PIXEL_LIST 1

SPC_STRUCT(reflect_list) {
  SPC_UINT groups_x;  ///< these three are a VkDispatchIndirectCommand over the list
  SPC_UINT groups_y;
  SPC_UINT groups_z;
  SPC_UINT entries;
};

/// The start of the buffer of lists. The grid follows it, and then the list of pixels. The list of cells lies in the
/// plane of cells that the filter has not yet written.
SPC_STRUCT(reflect_counts) {
  reflect_list lists[2];
  SPC_UVEC4(fine_groups);    ///< a VkDispatchIndirectCommand over the cells, which is empty if none is glossy
  SPC_UVEC4(rough_groups);   ///< the same, and empty if none takes the volume's light
  SPC_UVEC4(coarse_groups);  ///< the same over a quarter of them
  SPC_UVEC4(gap_groups);     ///< the same over the checkerboard, which is empty if every mirror pixel has a ray
  float grid_unit;           ///< metres
  SPC_UINT sharp_cells;      ///< whose pixels need rays of their own
  SPC_UINT unused[2];
};

/// A cell is a square of `spacing` pixels that shares glossy rays. Pixels count from the viewport's corner.
SPC_STRUCT(reflect_view) {
  SPC_VEC4(unproject[4]);  ///< columns that take a pixel's x and y, its depth less clear_depth, and 1, to a position
  SPC_VEC4(eye);           ///< 0, 0, 0, 1; or for parallel rays, the direction that they come from, and 0
  SPC_VEC4(to_world[3]);   ///< columns that take a normal there
  SPC_VEC4(roughness_channel);  ///< picks and scales a channel
  SPC_VEC3(to_probes);          ///< the eye's position in the probes' table
  float clear_depth;
  SPC_VEC3(to_proxy);  ///< and in the proxy's
  float exposure;
  SPC_VEC3(to_volume);  ///< and in the irradiance volume
  float inverse_spacing;
  float normal_scale;
  float normal_bias;
  float roughness_bias;
  float max_roughness;
  SPC_UINT left;  ///< of the viewport, in the host's images
  SPC_UINT top;
  SPC_UINT width;
  SPC_UINT height;
  SPC_UINT cells_x;
  SPC_UINT cells_y;
  SPC_UINT spacing;
  SPC_UINT rays;  ///< for each cell
  SPC_UINT flags;
  SPC_UINT layers;
  SPC_UINT seed;
  float clear_tolerance;
  float motion_scale_x;
  float motion_scale_y;
  float history_gain;      ///< this exposure over the history's
  float pixel_width;       ///< a pixel's width at a position, times that position's fourth value from `unproject`
  float sharp_rays;        ///< for the whole view
  float sky_level;         ///< the sky's luminance times the exposure
  float volume_roughness;  ///< from which every cell takes the volume's light
  float unused;
};

/// The cells' buffer is three planes: their surfaces, and two of light that the filter goes between.
SPC_STRUCT(reflect_push) {
  SPC_UINT source;  ///< the index of a plane's first cell
  SPC_UINT target;
  SPC_UINT stride;     ///< of the filter, in cells
  SPC_UINT list_rows;  ///< reflect_list.groups_y
};

#endif
