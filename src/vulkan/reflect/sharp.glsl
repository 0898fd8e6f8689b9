// Traces one ray for each listed pixel.
#include "vulkan/reflect/rays.glsl"
#include "vulkan/reflect/list.glsl"

layout(local_size_x = REFLECT_GROUP_SIZE) in;
layout(binding = REFLECT_BINDING_SHARP_STORE, rgba16f) writeonly uniform image2D sharp;
layout(binding = REFLECT_BINDING_DISTANCES, r32f) writeonly uniform image2D distances;

// An ordered dither, so that a fence finer than the proxy's maps keeps its coverage. Either half of a checkerboard
// has the same mean.
float dither(ivec2 pixel) { return 0.5 + (((pixel.x ^ pixel.y) & 1) == 0 ? 0.25 : 0.75) * (float(pixel.y & 1) - 0.5); }

void main() {
  if (list_invocation() >= counts.lists[REFLECT_PIXEL_LIST].entries) return;
  ivec2 pixel = entry_position(listed[list_invocation()]);
  Pixel p = read_pixel(pixel);
  vec3 surface_normal = geometric_normal(p, depth_slope(pixel, p));
  // A rough lobe leans towards the normal.
  vec3 direction = mix(reflect(-towards_eye(p.position), p.normal), p.normal, p.alpha * p.alpha);
  float roughness = sqrt(p.alpha);
  Arriving arriving = follow_ray(pixel, Ray(ray_start(p), spc_keep_above(direction, surface_normal), surface_normal,
                                            roughness, roughness, dither(pixel)));
  uint marks = entry_extra(listed[list_invocation()]) | (ray_was_dithered ? RAY_IS_DITHERED : 0u);
  imageStore(sharp, pixel, pack_ray_light(arriving.light, marks));
  if (DISTANCES) imageStore(distances, in_host_image(pixel), vec4(arriving.distance));
}
