// A list of probes on the GPU, ready to light a renderer: captured here, or loaded from a bake.
#ifndef APP_BAKE_LIGHTING_H
#define APP_BAKE_LIGHTING_H

#include "render/render.h"

typedef enum diffuse_source { DIFFUSE_VOLUME = 0, DIFFUSE_PROBES } diffuse_source;

typedef struct volume_options {
  diffuse_source diffuse;
  double spacing;  ///< in the scene's units; 0 is the library's default
  uint32_t rays;   ///< 0 for a number that suits the device
} volume_options;

typedef struct lighting_options {
  uint32_t face_size;
  uint32_t mips;           ///< 0 ends the chain at 4x4
  uint32_t distance_size;  ///< 0 is face_size
  uint32_t bounces;
  uint32_t memory_mib;  ///< for resident cubes; past it, probes are captured in batches. 0 is automatic
  /// Above 0, the lighting is for a host with frames of its own: probes keep their update policies, cubes
  /// fade, residency follows the eye, nothing is captured yet, and this many more probes can be added.
  /// Pool 0 is then always live.
  uint32_t editable;
  bool relight;  ///< probes are traced through the proxy under the present lights, and neither drawn nor loaded
  proxy_options proxy;
  volume_options volume;
} lighting_options;

lighting_options lighting_default_options(void);

typedef struct scene_lighting scene_lighting;

/// Builds the proxy, fills the volume, captures every bounce of every probe, and waits. `device` and `r` must outlive
/// the lighting. No probes give a null lighting, unless it is editable.
bool lighting_capture(gpu *device, renderer *r, const probe_list *probes, const lighting_options *options,
                      scene_lighting **made, fault *why);

/// Opens a bake, whose `folder` must outlive the lighting. lighting_focus or lighting_stream loads its files.
/// A bake of release 1.0 has no proxy, and nor has its lighting.
bool lighting_open_bake(gpu *device, renderer *r, const char *folder, const probe_list *index,
                        const lighting_options *options, scene_lighting **made, fault *why);

/// Accepts null. The GPU must be idle.
void lighting_destroy(scene_lighting *lighting);

/// For the renderer. Null for a null lighting.
const render_probes *lighting_probes(const scene_lighting *lighting);

/// Whether its probes are loaded from files, so that no change of light reaches them.
bool lighting_is_baked(const scene_lighting *lighting);

/// From now on its live probes are relit, as with lighting_options.relight. False if it has no volume to light them, or
/// is not editable.
bool lighting_start_relighting(scene_lighting *lighting);

/// The id of the list's probe `index`, whose `user` is that index.
spc_probe_id lighting_id(const scene_lighting *lighting, uint32_t index);

/// Makes the probes final for a picture, and waits. If not all fit, it takes those that matter most
/// to the view; with a null camera, the first that fit. Accepts a null lighting.
bool lighting_focus(scene_lighting *lighting, const scene_camera *camera, double aspect, fault *why);

/// Records the loads that are due, in a frame of the host's own. Accepts a null lighting.
bool lighting_stream(scene_lighting *lighting, VkCommandBuffer commands, fault *why);

#endif
