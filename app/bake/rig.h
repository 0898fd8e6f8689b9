// A list of probes on the GPU, ready to light a renderer: captured here, or loaded from a bake.
#ifndef APP_BAKE_RIG_H
#define APP_BAKE_RIG_H

#include "render/render.h"

typedef struct rig_options {
  uint32_t face_size;
  uint32_t mips;           ///< 0 ends the chain at 4x4
  uint32_t distance_size;  ///< 0 is face_size
  uint32_t bounces;
  uint32_t memory_mib;  ///< for resident cubes; past it, probes are captured in batches. 0 is automatic
  /// Above 0, the rig is for a host with frames of its own: probes keep their update policies, cubes
  /// fade, residency follows the eye, nothing is captured yet, and this many more probes can be added.
  /// Pool 0 is then always live.
  uint32_t editable;
} rig_options;

rig_options rig_default_options(void);

typedef struct probe_rig probe_rig;

/// Captures every bounce of every probe, and waits. `device` and `r` must outlive the rig.
/// No probes give a null rig, unless it is editable.
bool rig_capture(gpu *device, renderer *r, const probe_list *probes, const rig_options *options, probe_rig **made,
                 fault *why);

/// Opens a bake, whose `folder` must outlive the rig. rig_focus or rig_stream loads its files.
bool rig_open_bake(gpu *device, renderer *r, const char *folder, const probe_list *index, const rig_options *options,
                   probe_rig **made, fault *why);

/// Accepts null. The GPU must be idle.
void rig_destroy(probe_rig *rig);

/// For the renderer. Null for a null rig.
const render_probes *rig_probes(const probe_rig *rig);

/// The id of the list's probe `index`, whose `user` is that index.
spc_probe_id rig_id(const probe_rig *rig, uint32_t index);

/// Makes the probes final for a picture, and waits. If not all fit, it takes those that matter most
/// to the view; with a null camera, the first that fit. Accepts a null rig.
bool rig_focus(probe_rig *rig, const scene_camera *camera, double aspect, fault *why);

/// Records the loads that are due, in a frame of the host's own. Accepts a null rig.
bool rig_stream(probe_rig *rig, VkCommandBuffer commands, fault *why);

#endif
