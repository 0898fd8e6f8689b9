// A host that captures an analytic scene through the public API.
//
//   host h = {.scene = {.solids = solids, .count = 3}};
//   host_open(&h, &g, set, &why) && host_settle(&h, &why) && host_view(&h, NULL, NULL, &view, &why)
#ifndef TESTS_HOST_HOST_H
#define TESTS_HOST_HOST_H

#include "gpu/kernel.h"
#include "host/camera.h"

enum { HOST_MAX_SOLIDS = 200, HOST_MAX_FACES = 96 };

/// A box, or a sphere if it has a radius. Seen from within, it is a room.
typedef struct host_solid {
  float centre[3];
  float radius;
  float extent[3];         ///< half
  uint32_t hidden_layers;  ///< the layers that it is not on
  float rotation[4];       ///< a quaternion (x, y, z, w); all zero is none
  float emission[4];
  float mirror[4];  ///< the share of pool 0's light that it reflects, by their shapes, if the scene is lit
} host_solid;

/// Gives the radiance along a unit direction, and returns the distance: INFINITY for the sky.
typedef double host_tracer(void *user, const double from[3], const double direction[3], float radiance[3]);

typedef struct host_scene {
  const host_solid *solids;  ///< read at every frame
  uint32_t count;
  float sky[4];
  double origin[3];    ///< of the solids' positions
  bool lit;            ///< read by host_open
  host_tracer *trace;  ///< replaces all the above, and runs on the CPU
  void *user;
} host_scene;

/// How faces are drawn. All zero is the plainest way.
typedef struct host_style {
  host_lens lens;
  uint32_t target_size[2];  ///< 0 means the face's
  VkViewport viewport;      ///< all zero means the whole target
  float exposure;
  float depth_shift[2];  ///< from the pixel's centre
} host_style;

typedef struct host {
  host_scene scene;
  host_style style;
  /// Left zero, they become the defaults with budgets for HOST_MAX_FACES and for fades to end at once.
  spc_vk_probes_desc desc;
  spc_frame_desc frame;
  spc_vk *vk;  ///< null means the gpu's
  /// Gives the baked probe for a load. Null leaves loads due.
  const spc_baked *(*fetch)(const struct host *h, const spc_load *load);

  gpu *g;
  spc_set *set;
  spc_vk_probes *probes;
  uint32_t faces_drawn;  ///< since host_open
  gpu_image colour, depth;
  gpu_buffer solids, staging;
  VkDeviceSize staged;
  gpu_kernel kernel;
} host;

/// Makes the set's spc_vk_probes. Close the host even after a failure.
bool host_open(host *h, gpu *g, spc_set *set, fault *why);
void host_close(host *h);

/// Records a whole frame: begin, loads, faces and update.
bool host_record_frame(host *h, VkCommandBuffer commands, fault *why);

/// Runs one frame and waits for it.
bool host_frame(host *h, fault *why);

/// Runs frames until the set is ready.
bool host_settle(host *h, fault *why);

/// Prepares a view in a frame of its own that does no other work. `desc` and `camera` may be null.
/// The view lasts until two more frames have begun.
bool host_view(host *h, const spc_view_desc *desc, const spc_vk_camera *camera, spc_vk_view *view, fault *why);

/// `baked` points into `memory`, which the caller destroys.
bool host_read_back(host *h, spc_probe_id id, gpu_buffer *memory, spc_baked *baked, fault *why);

// The steps of a frame, for those who do something between them

/// Sizes the target for faces of `face_size`. Waits for the device, so call it outside a frame.
bool host_fit_target(host *h, uint32_t face_size, fault *why);
bool host_begin(host *h, VkCommandBuffer commands, fault *why);

/// Records the drawing of a face, between barriers, and describes it for spc_vk_ingest.
bool host_draw(host *h, VkCommandBuffer commands, const spc_face *face, spc_vk_capture *capture, fault *why);

/// True for SPC_OK; otherwise copies the error.
bool host_ok(spc_result result, const spc_error *error, fault *why);

#endif
