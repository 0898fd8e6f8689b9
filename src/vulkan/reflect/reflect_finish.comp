#version 450
// Writes the result: gives each pixel its cells' light and its own ray's, smooths the stepped edges within sharp
// reflections, and blends glossy ones with their history.
#extension GL_GOOGLE_include_directive : require
#define CELLS_ACCESS readonly
#include "vulkan/reflect/upsample.glsl"

layout(local_size_x = REFLECT_SQUARE_SIDE, local_size_y = REFLECT_SQUARE_SIDE) in;
layout(binding = REFLECT_BINDING_MOTION) uniform sampler2D motions;
layout(binding = REFLECT_BINDING_HISTORY) uniform sampler2D history;
layout(binding = REFLECT_BINDING_SHARP) uniform sampler2D sharp;
layout(binding = REFLECT_BINDING_DISTANCES, r32f) writeonly uniform image2D distances;
layout(binding = REFLECT_BINDING_RESULT, rgba16f) writeonly uniform image2D result;

// An edge is smoothed if the levels around a pixel differ by this share of the highest. Less softens textures.
const float EDGE_CONTRAST = 0.25;

// An edge is followed for this many pixels each way. More smooths shallower steps, and smears corners.
const float EDGE_REACH = 1.6;

// The share of a pixel that the blur along its edge replaces. More also dims lines one pixel wide.
const float EDGE_SMOOTHING = 0.5;

// The pixels at both ends of that must be on the pixel's own plane, within this many pixel widths.
const float EDGE_PLANE_TOLERANCE = 2.0;

// The history's share of a still, glossy pixel.
const float HISTORY_SHARE = 0.85;

// The history is held within this share of the present light. Noise is smaller than that; a ghost would be larger.
const float HISTORY_RANGE = 0.12;

// A reflection does not move with its surface, so the history counts less as the motion nears this share of the blur.
const float HISTORY_MOTION_SHARE = 0.1;

// A filtered read stays this many pixels further in, since even a weight of 0 lets in a NaN from beyond the viewport.
const float BORDER_MARGIN = 1.0 / 256.0;

vec2 inside_view(vec2 place) { return min(max(place, 0.5 + BORDER_MARGIN), vec2(view_size()) - 0.5 - BORDER_MARGIN); }

vec4 sharp_at(vec2 centre) {
  return textureLod(sharp, inside_view(centre) / vec2(textureSize(sharp, 0)), 0.0);
}

// The sky's brightness is not known, so it counts as `sky`.
float level(vec4 light, float sky) { return luminance(light.rgb) + sky * (1.0 - light.a); }

// Each of these is the mean of four pixels, which hold every value of the dither once.
vec4 remove_dither(vec4 light, vec4 a, vec4 b, vec4 c, vec4 d) {
  vec4 weights = step(0.0, vec4(a.a, b.a, c.a, d.a));
  return weights != vec4(0) ? mat4(a, b, c, d) * weights / dot(weights, vec4(1)) : light;
}

// Blurs along an edge, never across it, in the manner of Lottes's FXAA.
vec4 smooth_edge(ivec2 pixel, vec4 light) {
  vec2 centre = vec2(pixel) + 0.5;
  vec4 a = sharp_at(centre + vec2(-0.5, -0.5)), b = sharp_at(centre + vec2(0.5, -0.5));
  vec4 c = sharp_at(centre + vec2(-0.5, 0.5)), d = sharp_at(centre + 0.5);
  if ((ray_marks(light) & RAY_IS_DITHERED) != 0u) return remove_dither(light, a, b, c, d);
  float sky = luminance(a.rgb + b.rgb + c.rgb + d.rgb) + 1e-12;
  vec4 levels = vec4(level(a, sky), level(b, sky), level(c, sky), level(d, sky));
  vec2 rise = vec2(dot(levels, vec4(-1, 1, -1, 1)), dot(levels, vec4(-1, -1, 1, 1)));
  float highest = max(max(levels.x, levels.y), max(levels.z, levels.w));
  if (min(min(a.a, b.a), min(c.a, d.a)) < 0.0 || length(rise) <= 2.0 * EDGE_CONTRAST * highest) return light;

  Pixel p = read_pixel(pixel);
  vec2 along = normalize(vec2(-rise.y, rise.x)) * EDGE_REACH;
  ivec2 end = ivec2(sign(along) * ceil(abs(along)));
  float bend = depth_at(pixel + end) + depth_at(pixel - end) - 2.0 * p.depth;
  vec4 blurred = 0.25 * (sharp_at(centre + along) + sharp_at(centre - along) + sharp_at(centre + along / 3.0) +
                         sharp_at(centre - along / 3.0));
  bool sound = abs(bend) < EDGE_PLANE_TOLERANCE * p.unit && blurred.a >= 0.0 && abs(blurred.a - light.a) <= 1.0;
  // A read may have touched a texel of weights too lightly to show, which must not lower the coverage.
  blurred = max(blurred, vec4(0, 0, 0, min(min(min(a.a, b.a), min(c.a, d.a)), light.a)));
  return sound ? mix(light, blurred, EDGE_SMOOTHING) : light;
}

vec4 blend_history(ivec2 pixel, vec4 light) {
  Pixel p = read_pixel(pixel);
  vec2 motion = texelFetch(motions, in_host_image(pixel), 0).xy * vec2(view.motion_scale_x, view.motion_scale_y);
  vec2 before = vec2(pixel) + 0.5 + motion;
  if (!all(lessThanEqual(abs(before - 0.5 * vec2(view_size())), 0.5 * vec2(view_size()) - 0.5))) return light;
  vec2 in_history = (inside_view(before) + vec2(view.left, view.top)) / vec2(textureSize(history, 0));
  vec4 past = textureLod(history, in_history, 0.0);
  past.rgb *= view.history_gain;
  // The sky's share is held in the same way, so that a sealed room stays sealed.
  vec4 range = HISTORY_RANGE * vec4(light.rgb, min(light.a, 1.0 - light.a));
  float slide = length(motion) / max(HISTORY_MOTION_SHARE * lobe_cells(p, 0.0) * float(view.spacing), 1e-6);
  vec4 blended =
      mix(light, clamp(past, light - range, light + range), HISTORY_SHARE * glossy_share(p) * exp(-slide * slide));
  return clamp(blended, vec4(0), vec4(vec3(HALF_MAX), 1));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!in_view(pixel)) return;
  vec4 light = texelFetch(sharp, pixel, 0);
  CellWeights found = CellWeights(unpack_weights(light), 0.0);
  if (light.a >= 0.0) {
    found.own_share = 1.0;
    if ((ray_marks(light) & RAY_IS_MIXED) != 0u) found = weigh_cells(pixel, read_pixel(pixel));
    light = smooth_edge(pixel, light);
    light.rgb = without_marks(light.rgb);
  }
  CellLight glossy = CellLight(vec4(0), 0.0, 0.0, 0.0);
  if (found.own_share < 1.0 && found.weights != vec4(0)) glossy = mix_cells(pixel, found.weights);
  light = found.own_share > 0.0 ? mix(glossy.light, light, found.own_share) : glossy.light;
  if (has(REFLECT_HAS_HISTORY) && found.own_share < 1.0) light = blend_history(pixel, light);
  if (DISTANCES && found.own_share == 0.0) imageStore(distances, in_host_image(pixel), vec4(glossy.distance));
  imageStore(result, in_host_image(pixel), vec4(light.rgb, round_coverage(light.a)));
}
