#version 450
// Gives the cells that are marked FROM_VOLUME their light. So wide a lobe gathers nearly what a matte surface does,
// and the volume has that without the blotches that a few rays at a small lamp would leave.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/reflect/pass.glsl"
#include "vulkan/reflect/probes.glsl"
#define SPC_IRRADIANCE_LAYOUT binding = REFLECT_BINDING_VOLUME
#include "specula/irradiance.glsl"
#include "vulkan/reflect/gbuffer.glsl"
#include "vulkan/reflect/cells.glsl"
#include "vulkan/reflect/probe_grid.glsl"
#include "vulkan/reflect/nearest_probe.glsl"

layout(local_size_x = REFLECT_SQUARE_SIDE, local_size_y = REFLECT_SQUARE_SIDE / 2) in;

// Its weight in the filter, which is about a ray's, and its blur in cells. More blur echoes the outlines of nearer
// things; less shows the volume's faults more sharply.
const float VOLUME_WEIGHT = 0.55;
const float VOLUME_BLUR = 9.0;

// Among cells that have rays it is blurred as they are, and weighs this much. Less shows each ray that met a lamp as a
// spot; more lets it cross onto smoother surfaces.
const float WEIGHT_AMONG_RAYS = 2.2;

// It stops being so over this range of shares of the roughness from which no cell has rays.
const float FEW_RAYS = 0.98, NO_RAYS = 1.0;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (!is_cell(cell)) return;
  uvec4 surface = cells[cell_index(cell)];
  if ((surface.z & FROM_VOLUME) == 0u) return;
  Pixel p = read_pixel(cell_pixel(cell));
  vec3 surface_normal = geometric_normal(p, unpack_surface(surface).slope);
  // Not along the lobe's middle: off the normal, the volume's fit can ring to black beside a lamp.
  vec4 light = spc_irradiance_at(p.position + view.to_volume, p.normal, surface_normal, towards_eye(p.position));
  light = complete_from_nearest_probe(light, p.position, p.normal);
  light = finite_light(vec4(fit_half(light.rgb * view.exposure), light.a));
  float alone = smoothstep(FEW_RAYS, NO_RAYS, sqrt(p.alpha) / view.volume_roughness);
  float weight = mix(WEIGHT_AMONG_RAYS, VOLUME_WEIGHT, alone);
  float radius = mix(sqrt(min(lobe_cells(p, 0.0), HALF_MAX)), sqrt(VOLUME_BLUR), alone);
  cells[push.target + cell_index(cell)] = pack_light(CellLight(light, weight, radius, 0.0));
}
