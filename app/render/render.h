// The reference renderer: an ordinary host of the library's public API.
//
// The caller owns the probes. Where they are null, a picture is lit by the sky and the lights alone.
// A renderer has one frame in flight: the GPU must have finished a frame before the next begins.
#ifndef APP_RENDER_RENDER_H
#define APP_RENDER_RENDER_H

#include <specula/reflect.h>
#include <specula/vulkan_irradiance.h>

#include "gpu/gpu.h"
#include "image/sun.h"
#include "proxy/scene_proxy.h"
#include "scene/scene.h"

typedef struct renderer renderer;

typedef enum render_sky_kind {
  RENDER_SKY_DEFAULT = 0,  ///< a hemisphere gradient
  RENDER_SKY_NONE,
  RENDER_SKY_COLOUR,
  RENDER_SKY_CUBE,
} render_sky_kind;

typedef struct render_sky {
  render_sky_kind kind;
  float colour[3];
  float_cube cube;  ///< as environment_load gives it; 512 across is plenty
  /// Optional: the same sky before sun_extract dimmed it. Cameras see this one; captures and reflections do not, since
  /// a light stands for the sun there.
  float_cube backdrop;
  sky_sun sun;  ///< what was taken out; the caller adds that light to the scene
} render_sky;

/// The gradient of RENDER_SKY_DEFAULT.
bool render_paint_default_sky(float_cube *cube, fault *why);

typedef struct render_options {
  /// The most memory that textures may take, past which the largest are scaled down with a warning. 0 is half of a
  /// GPU's memory, or 1,024 on a device that is the CPU.
  uint32_t texture_mib;
  /// Null, or the scene's own `images`. Each is then replaced, once it is on the GPU, by a mip of at most 2,048 a
  /// side, so that a large texture is not held twice.
  scene_image *shrinkable_images;
} render_options;

/// `device` and `level` must outlive the renderer; `background` is not needed afterwards.
bool render_create_with(gpu *device, const scene *level, const render_sky *background, const render_options *options,
                        renderer **made, fault *why);

/// The same, with all options zero.
bool render_create(gpu *device, const scene *level, const render_sky *background, renderer **made, fault *why);

/// Accepts null. The GPU must be idle.
void render_destroy(renderer *r);

/// Reads the scene's instance transforms, deforming meshes and lights again, at the next frame, as after scene_pose.
/// Their counts must not change.
void render_scene_moved(renderer *r);

const scene *render_scene(const renderer *r);

/// Where most of the scene's triangles are.
void render_busiest_point(const renderer *r, double point[3]);

/// The largest radiance that a capture should meet: the sky's, an emitter's or a lit surface's.
float render_peak_radiance(const renderer *r);

/// The radiance under which a pixel holds only traces of the sky and the sun, such as rounding lets into a sealed room.
float render_black_level(const renderer *r);

/// The spc_pool_desc.scale that keeps that radiance within half floats: 1 where it already is.
float render_pool_scale(const renderer *r);

// Probes

#define RENDER_MAX_FACES 64  // drawn in one frame; the rest stay due

/// `vk` needs max_views above a frame's faces; the library's defaults suit six faces and a camera.
typedef struct render_probes {
  spc_set *set;
  spc_vk_probes *vk;
  /// Optional: other probes, whose cubes light the captured faces in place of the last bounce's.
  /// render_begin_frame begins their frame too, and they take the faces' views.
  const struct render_probes *light;
  bool first_sweep;  ///< those have no cubes yet
  /// Cull each face's probes into clusters, which pays from a few dozen probes. Each face then
  /// counts against max_culled_views: render_settle needs 6.
  bool cull_faces;
  /// Optional: the set's bounces. Those before the last only light later ones, and are drawn more cheaply.
  uint32_t bounces;
  /// Optional, and made for `vk`. render_begin_frame gives it the scene's pose and lights, and records its update.
  spc_vk_proxy *proxy;
  scene_proxy *proxy_source;  ///< what `proxy` was made from
  /// With a proxy: where the renderer keeps the reflection pass that it makes when a view first needs one. The caller
  /// destroys it before the proxy.
  spc_vk_reflections **reflections;
  uint32_t reflected_layers;  ///< those of the proxy that the pass shows
  /// Optional, and made for `vk`: diffuse light in place of the probes'. render_begin_frame records its update.
  spc_vk_irradiance *volume;
  spc_irradiance *volume_source;  ///< what `volume` was made from
  bool volume_follows;            ///< it has `proxy`, and is filled again as the scene changes
  bool volume_is_static;          ///< it then ignores dynamic instances
  bool relit;                     ///< it also relights the probes, so no face is drawn
} render_probes;

/// Begins a frame for the renderer and the probes, then records the due faces and the budget of
/// filter steps. Due loads are the caller's to make, before or after render_draw.
bool render_begin_frame(renderer *r, VkCommandBuffer commands, const render_probes *probes, const spc_frame_desc *frame,
                        fault *why);

typedef struct render_settle_desc {
  double eye[3];  ///< decides which probes are resident, if not all fit
  /// Optional. Called after each frame with the faces drawn so far and spc_stale_probes.
  void (*progress)(void *user, uint32_t faces, uint32_t stale);
  /// Needed for baked pools. Fills `baked`, whose texels must last until the next call or the return.
  bool (*load)(void *user, const spc_load *load, spc_baked *baked, fault *why);
  void *user;
} render_settle_desc;

/// Submits frames and waits, until every resident probe is captured or loaded and has faded in, and the volume's light
/// is final.
bool render_settle(renderer *r, const render_probes *probes, const render_settle_desc *desc, fault *why);

/// A point of a surface, and the unit vector towards whoever sees it.
typedef struct render_diffuse_point {
  double position[3];
  float normal[3], to_eye[3];
} render_diffuse_point;

typedef struct render_diffuse_score {
  double error;    ///< the root mean square of the points' errors, as shares of the brighter of the two lights
  double bias;     ///< the relative error of their summed light
  double covered;  ///< the volume's mean coverage
} render_diffuse_score;

/// Compares the probes' volume with paths traced through their proxy, at one point or more, in a frame of its own.
bool render_score_diffuse(renderer *r, const render_probes *probes, const render_diffuse_point *points, uint32_t count,
                          render_diffuse_score *score, fault *why);

// Views

#define RENDER_MAX_SIZE 16384
#define RENDER_MAX_SAMPLES 1024

/// After the library's three modes: the reflection pass where there is a proxy, and else SPC_PARALLAX_DISTANCE.
#define RENDER_PARALLAX_MESH 3u

typedef enum render_path { RENDER_FORWARD = 0, RENDER_DEFERRED } render_path;

typedef enum render_show {
  RENDER_SHOW_SHADED = 0,
  RENDER_SHOW_REFLECTION,  ///< the specular light from probes, screen and sky, alone
  RENDER_SHOW_DIFFUSE,     ///< the diffuse light from the volume, probes and sky, alone
  RENDER_SHOW_WEIGHTS,     ///< a colour for each probe, mixed by weight; black is the sky
  RENDER_SHOW_DISTANCE,    ///< metres along the reflected ray to its hit, as grey; 0 for a miss
  RENDER_SHOW_STEPS,       ///< the trace's steps, from blue (none) to red (max_steps)
  RENDER_SHOW_MIRROR,      ///< every lit surface as a perfect white mirror, without its normal map
  RENDER_SHOW_COUNT,
} render_show;

/// The name that --show takes.
const char *render_show_name(render_show show);

/// A probe drawn over the scene, never captured: its shape in lines, and a mirror ball where it captures.
typedef struct render_gizmo {
  spc_probe_desc probe;
  float ball_radius;  ///< metres; 0 for no ball
  float colour[3];    ///< the lines' radiance
} render_gizmo;

typedef struct render_view {
  scene_camera camera;  ///< its aspect is ignored: pixels are square
  uint32_t width, height;
  uint32_t samples;  ///< 1 is one sample at each pixel's centre; 0, the default, is cheap anti-aliasing
  render_path path;
  bool ssr;
  uint32_t parallax;  ///< the most exact mode allowed: an SPC_PARALLAX value, or RENDER_PARALLAX_MESH
  uint32_t max_blend;
  uint32_t max_steps;
  render_show show;
  bool all_metal;         ///< every lit surface is a white metal, as in RENDER_SHOW_MIRROR, whatever is shown
  float metal_roughness;  ///< of that metal
  const render_gizmo *gizmos;
  uint32_t gizmo_count;
} render_view;

/// 1280x720 from the origin towards -Z, at 60 degrees, forward, with the library's default lookup.
render_view render_default_view(void);

/// Whether the view takes its reflections from the reflection pass.
bool render_traces(const render_probes *probes, const render_view *view);

/// Linear radiance in RGBA32F, top row first, in VK_IMAGE_LAYOUT_GENERAL and ready for any shader or
/// transfer to read. It is the renderer's, and lasts until the next view is drawn.
typedef struct render_picture {
  VkImage image;
  VkImageView view;
  uint32_t width, height;
} render_picture;

/// Records one view, once in a frame, after render_begin_frame.
bool render_draw(renderer *r, VkCommandBuffer commands, const render_probes *probes, const render_view *view,
                 render_picture *picture, fault *why);

/// Draws a view in a frame of its own, which captures nothing, and waits. `rgb` takes 3 floats a pixel.
bool render_to_host(renderer *r, const render_probes *probes, const render_view *view, float *rgb, fault *why);

#endif
