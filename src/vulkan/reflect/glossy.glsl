// Traces the rays of the glossy cells.
#define RAYS_ARE_FILTERED
#include "vulkan/reflect/rays.glsl"
#include "vulkan/reflect/cells.glsl"
#include "vulkan/reflect/list.glsl"

// The filter blurs too, so rays spread over this share of the lobe. Less leaves reflections too sharp; more, too soft.
const float TRACED_LOBE_SHARE = 0.95;

// A narrow lobe leaves out this share of its rays, the farthest flung: the filter has too few to average them with, and
// one that met a lamp would be a speck. The share falls away as the lobe grows to the second value, in cells.
const float TRIMMED_TAIL = 0.1;
const float WHOLE_LOBE_CELLS = 30.0;

// On a tightly curved surface a reflection is blurred over at least this many cells, since few of them match.
const float CURVED_BLUR_CELLS = 12.0;

// `prefiltered` is the share of the lobe's width that the lookup at the hit supplies.
CellLight trace_cell_ray(ivec2 pixel, vec2 slope, vec2 point, float prefiltered) {
  Pixel p = read_pixel(pixel);
  float spread = p.alpha * TRACED_LOBE_SHARE * sqrt(1.0 - prefiltered * prefiltered);
  point.x *= 1.0 - TRIMMED_TAIL * max(1.0 - lobe_cells(p, 0.0) / WHOLE_LOBE_CELLS, 0.0);
  vec4 sampled = spc_sample_lobe(p.normal, towards_eye(p.position), spread, point);
  vec3 surface_normal = geometric_normal(p, slope);
  Arriving arriving = follow_ray(pixel, Ray(ray_start(p), spc_keep_above(sampled.xyz, surface_normal), surface_normal,
                                            sqrt(p.alpha), sqrt(p.alpha * prefiltered), spc_opacity_dither(point)));
  // Read again, which is cheaper than keeping it in registers along the ray.
  float blur = lobe_cells(read_pixel(pixel), arriving.distance > 0.0 ? 1.0 / arriving.distance : 0.0);
  blur = max(blur, prefiltered * CURVED_BLUR_CELLS);
  return CellLight(arriving.light, max(sampled.w, MIN_RAY_WEIGHT), sqrt(min(blur, HALF_MAX)), arriving.distance);
}

#include "vulkan/reflect/cell_rays.glsl"
