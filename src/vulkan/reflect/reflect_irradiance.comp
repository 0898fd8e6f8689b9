#version 450
// Writes each pixel's diffuse light: the volume's, times what the contact rays left of it. A pixel takes the volume's
// light from the cells around it if they face its way, and otherwise samples the volume itself.
#extension GL_GOOGLE_include_directive : require
#define CELLS_ACCESS readonly
#include "vulkan/reflect/upsample.glsl"
#define SPC_IRRADIANCE_LAYOUT binding = REFLECT_BINDING_VOLUME
#include "specula/irradiance.glsl"

layout(local_size_x = REFLECT_GROUP_SIDE, local_size_y = REFLECT_GROUP_SIDE) in;
layout(binding = REFLECT_BINDING_SHARP) uniform sampler2D volume_light;
layout(binding = REFLECT_BINDING_IRRADIANCE, rgba16f) writeonly uniform image2D irradiance;

// The cells serve while their mean normal is this near the pixel's, and one has a mismatch under the second value.
// Less of either is slower; more blurs normal maps, and the edges of thin things.
const float MAX_NORMAL_ERROR = 0.12;
const float MAX_MISMATCH = 2.0;

// A cell past this has no weight. Much more would leave a weight too small for a float.
const float MAX_SHARED_MISMATCH = 60.0;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!in_view(pixel)) return;
  Pixel p = read_pixel(pixel);
  vec4 light = vec4(0);
  if (p.reflects) {
    CellSurface own = CellSurface(p.depth, p.unit, vec2(0), p.normal, p.alpha);
    vec3 share = vec3(0), normal = vec3(0);
    float total = 0.0, least = MAX_SHARED_MISMATCH;
    ivec4 around = cells_around(pixel);
    for (int corner = 0; corner < 4; corner++) {
      ivec2 cell = corner_of(around, corner);
      CellSurface other = unpack_surface(cells[cell_index(cell)]);
      vec2 offset = vec2(cell_pixel(cell) - pixel);
      vec2 bilinear = max(1.0 - abs(offset) * view.inverse_spacing, MIN_BILINEAR_WEIGHT);
      float unlike = mismatch(own, other, other.slope, offset), weight = bilinear.x * bilinear.y * exp(-unlike);
      vec3 its_share = unpack_light(cells[push.source + cell_index(cell)]).light.rgb;
      vec4 its_light = texelFetch(volume_light, cell, 0);
      if (unlike < MAX_SHARED_MISMATCH) {
        light += weight * its_light;
        share += weight * its_share;
        normal += weight * other.normal;
        total += weight;
        least = min(least, unlike);
      }
    }
    share = total > 0.0 ? share / total : vec3(1);
    light /= total;
    // A loop that runs at most once, because some drivers run both sides of a branch.
    for (bool alone = least > MAX_MISMATCH || distance(normal / total, p.normal) > MAX_NORMAL_ERROR; alone;
         alone = false) {
      light = spc_irradiance_at(p.position + view.to_volume, p.normal, geometric_normal(p, depth_slope(pixel, p)),
                                towards_eye(p.position));
      light.rgb *= view.exposure;
    }
    light.rgb *= share;
  }
  imageStore(irradiance, in_host_image(pixel), vec4(fit_half(light.rgb), round_coverage(light.a)));
}
