// Reads the host's depth, normals and roughness.
#include "vulkan/reflect/pass.glsl"

layout(binding = REFLECT_BINDING_DEPTH) uniform sampler2D depths;
layout(binding = REFLECT_BINDING_NORMALS) uniform sampler2D normals;
layout(binding = REFLECT_BINDING_ROUGHNESS) uniform sampler2D roughnesses;

// A lobe is traced for each pixel up to the first of these widths, in cells, and by the cells alone from the second.
// Less blurs sharp reflections to the cells' size; more costs rays, and shows a single ray where a blur is due.
const float SHARP_LOBE_CELLS = 0.4;
const float GLOSSY_LOBE_CELLS = 0.8;

// The steepest that a surface is taken to be, in pixel widths of depth for each pixel.
const float MAX_SLOPE = 200.0;

// Depth that bends by more than this many pixel widths to both sides says nothing of a surface's slope. Less trusts the
// shading normals of curved surfaces more; more bends the rays of surfaces that are under three pixels wide.
const float MAX_DEPTH_BEND = 0.5;

struct Pixel {
  bool reflects;
  float depth;  // as stored, less the clear depth
  vec3 position;
  float width;  // of the pixel there, in metres
  float unit;   // the change in `depth` for a step of `width` away from the eye, as a magnitude
  vec3 normal;
  float alpha;  // GGX's: the square of roughness
};

float depth_at(ivec2 pixel) {
  return texelFetch(depths, in_host_image(clamp(pixel, ivec2(0), view_size() - 1)), 0).x - view.clear_depth;
}

vec4 unproject(vec2 pixel, float depth) {
  return view.unproject[0] * pixel.x + view.unproject[1] * pixel.y + view.unproject[2] * depth + view.unproject[3];
}

// A pixel within the view, before its normal and roughness are decoded.
struct Stored {
  float depth;
  vec3 normal;      // from -1 to 1
  float roughness;  // or its square
};

Stored read_stored(ivec2 pixel) {
  ivec2 at = in_host_image(pixel);
  float depth = texelFetch(depths, at, 0).x;
  vec4 normal = texelFetch(normals, at, 0), material = normal;
  if (!DIFFUSE && has(REFLECT_ROUGHNESS_APART)) material = texelFetch(roughnesses, at, 0);
  float roughness = DIFFUSE ? 1.0 : dot(material, view.roughness_channel) + view.roughness_bias;
  return Stored(depth - view.clear_depth, normal.xyz * view.normal_scale + view.normal_bias, max(roughness, 0.0));
}

vec3 to_normal(vec3 stored) {
  if (has(REFLECT_OCTAHEDRAL)) stored = from_octahedron(stored.xy);
  vec3 normal = view.to_world[0].xyz * stored.x + view.to_world[1].xyz * stored.y + view.to_world[2].xyz * stored.z;
  return normal * inversesqrt(max(dot(normal, normal), 1e-20));
}

float to_roughness(float stored) { return has(REFLECT_SQUARED_ROUGHNESS) ? sqrt(stored) : stored; }

// `pixel` is within the view.
Pixel read_pixel(ivec2 pixel) {
  Stored stored = read_stored(pixel);
  Pixel p;
  p.depth = stored.depth;
  vec4 place = unproject(vec2(pixel), p.depth);
  p.position = place.xyz / place.w;
  p.width = view.pixel_width / abs(place.w);
  vec3 deeper = view.unproject[2].xyz - p.position * view.unproject[2].w;
  p.unit = view.pixel_width * inversesqrt(dot(deeper, deeper));
  p.normal = to_normal(stored.normal);
  float roughness = to_roughness(stored.roughness);
  p.alpha = min(roughness * roughness, 1.0);
  p.reflects = abs(p.depth) > view.clear_tolerance && (DIFFUSE || roughness <= view.max_roughness) &&
               dot(p.normal, p.normal) > 0.5;
  return p;
}

vec3 towards_eye(vec3 position) { return normalize(view.eye.xyz - position * view.eye.w); }

// How many cells a point spreads over in a reflection, if it is 1 / `nearness` metres along the ray.
float lobe_cells(Pixel p, float nearness) {
  float eye_nearness = inversesqrt(max(dot(p.position, p.position), 1e-20));
  // Parallel rays have no such limit, so the scene is taken to be as deep as the view is wide.
  eye_nearness = view.eye.w > 0.0 ? eye_nearness : 1.0 / (p.width * float(view.width));
  return 2.0 * p.alpha / (p.width * float(view.spacing) * (nearness + eye_nearness));
}

// The share of a pixel's reflection that may come from the cells.
float glossy_share(Pixel p) {
  return clamp((lobe_cells(p, 0.0) - SHARP_LOBE_CELLS) / (GLOSSY_LOBE_CELLS - SHARP_LOBE_CELLS), 0.0, 1.0);
}

// The change in depth to the next pixel along an axis. A plane's depth is linear on screen, so the side whose next two
// pixels continue in a straight line is the pixel's own surface. If neither does, the shading normal decides.
float depth_step(ivec2 pixel, Pixel p, ivec2 axis) {
  float depth = p.depth;
  float before = depth - depth_at(pixel - axis), after = depth_at(pixel + axis) - depth;
  float bend_before = abs(depth - 2.0 * before - depth_at(pixel - 2 * axis));
  float bend_after = abs(depth + 2.0 * after - depth_at(pixel + 2 * axis));
  bool use_after = !in_view(pixel - axis) || (in_view(pixel + axis) && bend_after < bend_before);
  vec4 plane = vec4(p.normal, -dot(p.normal, p.position));
  float by_normal = -dot(plane, view.unproject[axis.y]) / dot(plane, view.unproject[2]);
  bool narrow = (use_after ? bend_after : bend_before) > MAX_DEPTH_BEND * p.unit && !isnan(by_normal);
  return narrow ? by_normal : use_after ? after : before;
}

// The change in depth across and down the screen, in the pixel's units.
vec2 depth_slope(ivec2 pixel, Pixel p) {
  vec2 slope = vec2(depth_step(pixel, p, ivec2(1, 0)), depth_step(pixel, p, ivec2(0, 1))) / p.unit;
  return clamp(slope, -MAX_SLOPE, MAX_SLOPE);
}

// The normal of the surface that was drawn, on the eye's side.
vec3 geometric_normal(Pixel p, vec2 slope) {
  vec4 across = view.unproject[0] + view.unproject[2] * (slope.x * p.unit);
  vec4 down = view.unproject[1] + view.unproject[2] * (slope.y * p.unit);
  vec3 normal = normalize(cross((across.xyz - p.position * across.w) / view.pixel_width,
                                (down.xyz - p.position * down.w) / view.pixel_width));
  return dot(normal, towards_eye(p.position)) < 0.0 ? -normal : normal;
}

// A ray starts a little way back towards the eye, where space is known to be free, since rounding could put the start
// behind a wall that meets its surface. That is this share of the way, and this share of the stored depth: two steps of
// a 24-bit or float depth. More of either shifts the reflection.
const float START_PULL = 2e-5;
const float DEPTH_ROUNDING = 1.2e-7;

vec3 ray_start(Pixel p) {
  float rounding = DEPTH_ROUNDING * abs(p.depth + view.clear_depth) * p.width / p.unit;
  return p.position + towards_eye(p.position) * (START_PULL * length(p.position) + rounding);
}
