#version 450
// Lists the pixels that need a ray of their own: mirrors, and glossy detail that is finer than the cells. Every other
// pixel's texel of the sharp image gets the weights of its cells. If the view has more mirror pixels than rays for
// them, a checkerboard of them is left for reflect_gaps.comp to fill.
#extension GL_GOOGLE_include_directive : require
#define LISTS_ACCESS
#define CELLS_ACCESS readonly
#define FILLS_LIST
#include "vulkan/reflect/upsample.glsl"
#include "vulkan/reflect/list.glsl"

layout(binding = REFLECT_BINDING_SHARP_STORE, rgba16f) writeonly uniform image2D sharp;

// Two pixels can stand for the one between them if its depth is within this many pixel widths of their mean, and its
// stored normal is within the second value of theirs. More saves rays, and loses normal maps' finest detail.
const float GAP_DEPTH_BEND = 1.0;
const float GAP_NORMAL_BEND = 0.1;

// They must have less than this share of their light from the cells, so that they most likely have rays of their own.
const float GAP_GLOSSY_SHARE = 0.9;

// The checkerboard grows in from the view's edges, over as much of it as brings the rays down to their budget.
bool on_checkerboard(ivec2 pixel, float share_of_view) {
  vec2 place = abs(2.0 * (vec2(pixel) + 0.5) / vec2(view_size()) - 1.0);
  float ring = max(place.x, place.y);
  return ((pixel.x ^ pixel.y) & 1) == 1 && ring * ring >= 1.0 - share_of_view;
}

bool between_rays(ivec2 pixel, Pixel p, ivec2 axis) {
  if (!in_view(pixel - axis) || !in_view(pixel + axis)) return false;
  Stored own = read_stored(pixel), before = read_stored(pixel - axis), after = read_stored(pixel + axis);
  vec3 turn = 0.5 * (before.normal + after.normal) - own.normal;
  turn.z = has(REFLECT_OCTAHEDRAL) ? 0.0 : turn.z;
  float roughness = to_roughness(max(own.roughness, max(before.roughness, after.roughness)));
  p.alpha = roughness * roughness;
  return roughness <= view.max_roughness && glossy_share(p) < GAP_GLOSSY_SHARE &&
         min(abs(before.depth), abs(after.depth)) > view.clear_tolerance &&
         abs(0.5 * (before.depth + after.depth) - p.depth) < GAP_DEPTH_BEND * p.unit &&
         dot(turn, turn) < GAP_NORMAL_BEND * GAP_NORMAL_BEND;
}

void main() {
  float mirror_pixels = float(counts.sharp_cells) * float(view.spacing * view.spacing);
  float checkered = has(REFLECT_HAS_HITS) ? 0.0 : 2.0 - 2.0 * view.sharp_rays / max(mirror_pixels, 1.0);
  if (checkered > 0.0 && gl_GlobalInvocationID == uvec3(0)) counts.gap_groups.x = gl_NumWorkGroups.x;
  ivec2 pixel = group_corner() + (checkered > 0.5 ? place_by_parity() : place_in_group());
  CellWeights found = CellWeights(vec4(0), 0.0);
  bvec2 between = bvec2(false);
  if (in_view(pixel)) {
    Pixel p = read_pixel(pixel);
    if (p.reflects) found = weigh_cells(pixel, p);
    if (checkered > 0.0 && found.own_share > 0.0 && on_checkerboard(pixel, checkered)) {
      between = bvec2(between_rays(pixel, p, ivec2(1, 0)), between_rays(pixel, p, ivec2(0, 1)));
    }
  }
  bool traced = found.own_share > 0.0 && !any(between);
  uint marks = found.own_share < 1.0 ? RAY_IS_MIXED : 0u;
  if (in_view(pixel) && !traced) {
    imageStore(sharp, pixel, any(between) ? vec4(between, marks, GAP_MARK) : pack_weights(found.weights));
  }
  uint entry = claim_entry(traced, REFLECT_PIXEL_LIST);
  if (traced) listed[entry] = list_entry(pixel, marks);
}
