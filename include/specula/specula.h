// Specula's core: the probe set, its schedule and the table that shaders read. No Vulkan, no files.
//
// Space is glTF's: right-handed, +Y up, metres. Absolute positions are doubles.
// The library keeps no globals and takes no locks. Calls on one set need the host's own
// synchronisation; functions that take a const set may run together.
// A descriptor starts with its size and only ever grows at its end: begin from its defaults function.
#ifndef SPECULA_SPECULA_H
#define SPECULA_SPECULA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layout.h"

/// The release that these headers belong to. Release 1.0 defines none of them, so `#if` reads its version as 0.
#define SPC_VERSION_MAJOR 1
#define SPC_VERSION_MINOR 1
#define SPC_VERSION_PATCH 0
#define SPC_MAKE_VERSION(major, minor, patch) (10000 * (major) + 100 * (minor) + (patch))
#define SPC_VERSION SPC_MAKE_VERSION(SPC_VERSION_MAJOR, SPC_VERSION_MINOR, SPC_VERSION_PATCH)

// An anonymous union gives a member a second name. C99 has them only as an extension.
#ifdef __GNUC__
#define SPC_TWO_NAMES __extension__ union
#else
#define SPC_TWO_NAMES union
#endif

#ifndef SPC_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SPC_API __attribute__((visibility("default")))
#else
#define SPC_API
#endif
#endif

/// Declares `type name(void)`, which returns a descriptor's defaults. It is inline because a newer
/// library's struct may be larger than the host's; bindings for other languages call `init`.
#define SPC_DEFAULTS(type, name, init)                                                 \
  SPC_API void init(type *desc, size_t size); /* NOLINT(bugprone-macro-parentheses) */ \
  static inline type name(void) {                                                      \
    type desc;                                                                         \
    init(&desc, sizeof desc);                                                          \
    return desc;                                                                       \
  }                                                                                    \
  struct type

#ifdef __cplusplus
extern "C" {
#endif

/// The SPC_VERSION of the library that is running, which a shared one may have higher than the headers.
SPC_API uint32_t spc_version(void);

// Errors and memory

typedef enum spc_result {
  SPC_OK = 0,
  SPC_ERROR_ARGUMENT = 1,
  SPC_ERROR_HOST_MEMORY = 2,
  SPC_ERROR_DEVICE_MEMORY = 3,
  SPC_ERROR_FULL = 4,       ///< a capacity chosen at creation is used up
  SPC_ERROR_STALE = 5,      ///< the id, face or load is no longer current; skip it and go on
  SPC_ERROR_NOT_READY = 6,  ///< the probe has no whole cube on the GPU
  SPC_ERROR_CORRUPT = 7,
  SPC_ERROR_VERSION = 8,  ///< written by a newer Specula
  SPC_ERROR_UNSUPPORTED = 9,
  SPC_ERROR_DEVICE = 10,  ///< the device is lost, or failed in some other way
} spc_result;

/// Why a call failed, in one line. Every `spc_error *` may be null. A failed call changes nothing.
typedef struct spc_error {
  char text[256];
} spc_error;

/// The host's heap; all zero means malloc and free. Memory must be aligned as malloc's is.
typedef struct spc_allocator {
  void *(*allocate)(void *user, size_t bytes);
  void (*release)(void *user, void *memory);
  void *user;
} spc_allocator;

// Cubes

/// Values are those of VkFormat.
typedef enum spc_format {
  SPC_FORMAT_NONE = 0,
  SPC_FORMAT_R16 = 70,     ///< unsigned normalised: distance
  SPC_FORMAT_RG16F = 83,   ///< for files only: a BRDF table
  SPC_FORMAT_RGBA16 = 91,  ///< unsigned normalised: bounds
  SPC_FORMAT_RGBA16F = 97,
  SPC_FORMAT_RGBA32F = 109,
  SPC_FORMAT_B10G11R11 = 122,
  SPC_FORMAT_RGB9E5 = 123,
  SPC_FORMAT_BC6H = 143,  ///< unsigned
} spc_format;

/// The cubes that make one probe.
typedef enum spc_part {
  SPC_PART_RADIANCE = 0,    ///< mip i of n is the GGX convolution at roughness i / (n - 1)
  SPC_PART_IRRADIANCE = 1,  ///< RGBA16F, one mip: irradiance / pi, so a constant sky keeps its value
  SPC_PART_DISTANCE = 2,    ///< R16, one mip: radial distance
  SPC_PART_BOUNDS = 3,      ///< RGBA16 mips made from the distance, from half its size down to 2
  SPC_PART_COUNT = 4,
} spc_part;

#define SPC_MAX_MIPS 16
#define SPC_IRRADIANCE_SIZE 16

/// A view of a cube's texels, which it does not own. Each level holds the faces +X -X +Y -Y +Z -Z,
/// tightly packed, in Vulkan's orientation. `mips` is 0 for a cube that is absent.
typedef struct spc_cube {
  spc_format format;
  uint32_t face_size;
  uint32_t mips;
  const void *levels[SPC_MAX_MIPS];
} spc_cube;

/// Bytes in one level (six faces) of a cube, or 0 for an unknown format.
SPC_API size_t spc_level_bytes(spc_format format, uint32_t face_size, uint32_t level);

/// The mip count whose chain ends at 4x4.
SPC_API uint32_t spc_default_mips(uint32_t face_size);

// The set

typedef struct spc_set spc_set;

typedef struct spc_set_desc {
  uint32_t size;
  uint32_t max_probes;  ///< default 1,024; at most 1,048,576
  /// Passes in a live probe's capture, at most 64; default 3. With 1, captured surfaces get direct light,
  /// emission and the sky. With more, a first capture starts dark inside the probes' shapes and
  /// each pass is lit by the passes before it.
  uint32_t bounces;
  /// For a new cube to replace an old one or the sky; default 0.25. A frame at least this long, as
  /// at a camera cut, has no fades, and nor have the loads of the set's first frame. A relit cube takes half.
  float fade_seconds;
  spc_allocator allocator;
} spc_set_desc;

SPC_DEFAULTS(spc_set_desc, spc_default_set_desc, spc_init_set_desc);

/// Makes an empty set. The core allocates here and in spc_add_pool, and never in a frame.
SPC_API spc_result spc_create_set(const spc_set_desc *desc, spc_set **set, spc_error *error);

/// Accepts null. Destroy the set's spc_vk_probes first.
SPC_API void spc_destroy_set(spc_set *set);

/// Storage for probes of one size and format.
typedef struct spc_pool_desc {
  uint32_t size;
  bool baked;              ///< its probes are loaded by the host, not captured; default false
  spc_format format;       ///< of radiance; default RGBA16F, which a live pool must use
  uint32_t face_size;      ///< a power of two from 32 to 1,024; default 128
  uint32_t mips;           ///< 2 or more; 0, the default, ends the chain at 4x4
  uint32_t distance_size;  ///< a power of two from 32 to 1,024; 0, the default, is face_size
  uint32_t max_resident;   ///< probes on the GPU at once; default 32; lowered to SPC_MAX_RECORDS in all
  uint32_t spares;         ///< more cubes, which recaptures hold until they have faded in; default 2
  uint64_t max_bytes;      ///< lowers max_resident until the cubes fit; 0, the default, is no limit
  float scale;             ///< a live pool stores radiance divided by this, to pass half floats' 65,504; default 1
} spc_pool_desc;

/// What a pool came to, after defaults and the limits of its budget and the device.
typedef struct spc_pool_info {
  uint32_t size;   ///< set by the caller
  uint32_t cubes;  ///< in each array: residents and spares
  uint32_t max_resident;
  uint32_t resident;               ///< now
  uint64_t bytes_per_probe;        ///< all parts
  spc_cube parts[SPC_PART_COUNT];  ///< shapes only: the levels are null
} spc_pool_info;

SPC_DEFAULTS(spc_pool_desc, spc_default_pool_desc, spc_init_pool_desc);

/// Pools are numbered from 0 in the order added, up to SPC_MAX_POOLS. `pool` may be null.
SPC_API spc_result spc_add_pool(spc_set *set, const spc_pool_desc *desc, uint32_t *pool, spc_error *error);

/// Removes the last pool, which must have no probes: at a change of level, or when the device has no
/// memory for it.
SPC_API spc_result spc_remove_pool(spc_set *set, uint32_t pool, spc_error *error);

/// Changes a live pool's face size and recaptures its probes. Until then each shows its old cube,
/// resampled. `mips` and `distance_size` are as in spc_pool_desc.
SPC_API spc_result spc_resize_pool(spc_set *set, uint32_t pool, uint32_t face_size, uint32_t mips,
                                   uint32_t distance_size, spc_error *error);

SPC_API spc_result spc_get_pool(const spc_set *set, uint32_t pool, spc_pool_info *info, spc_error *error);

// Probes

/// All zero is no probe. A removed probe's id never becomes valid again.
typedef struct spc_probe_id {
  uint32_t index;
  uint32_t generation;
} spc_probe_id;

typedef enum spc_shape { SPC_SHAPE_BOX = 0, SPC_SHAPE_SPHERE = 1 } spc_shape;

/// When a live probe is captured again. Any probe obeys spc_request_update.
typedef enum spc_update {
  SPC_UPDATE_ONCE = 0,       ///< when it becomes resident
  SPC_UPDATE_ON_CHANGE = 1,  ///< also when its capture position moves or a reported change reaches it
  SPC_UPDATE_ALWAYS = 2,
  SPC_UPDATE_ON_REQUEST = 3,  ///< not even once, until asked
} spc_update;

typedef struct spc_probe_desc {
  uint32_t size;
  spc_shape shape;
  double position[3];        ///< the shape's centre
  double rotation[4];        ///< the shape's, as a quaternion (x, y, z, w)
  double capture_offset[3];  ///< capture position minus position, along the world's axes
  float box_size[3];         ///< whole extents
  float radius;
  float blend_distance;  ///< coverage is full inside the shape and fades over this outside; default 0.5
  float intensity;       ///< default 1
  float range;           ///< the farthest distance stored; 0, the default, follows the shape's size
  int32_t priority;      ///< higher covers lower; equals blend
  uint32_t parallax;     ///< an SPC_PARALLAX value; default distance
  spc_update update;
  uint32_t capture_mask;  ///< handed back with each face: the layers to draw; default all
  uint32_t receive_mask;  ///< lights surfaces whose layers share a bit with this; default all
  uint32_t pool;
  bool enabled;   ///< default true
  bool diffuse;   ///< supplies irradiance as well as reflections; default true
  bool fallback;  ///< stands in for the sky where no probe covers, and stays resident
  uint64_t user;  ///< the host's own; handed back with faces and loads
} spc_probe_desc;

SPC_DEFAULTS(spc_probe_desc, spc_default_probe_desc, spc_init_probe_desc);

/// Says whether spc_add_probe would accept the values in `desc`, its pool apart.
SPC_API spc_result spc_check_probe(const spc_probe_desc *desc, spc_error *error);

/// `id` may be null.
SPC_API spc_result spc_add_probe(spc_set *set, const spc_probe_desc *desc, spc_probe_id *id, spc_error *error);
SPC_API spc_result spc_remove_probe(spc_set *set, spc_probe_id id, spc_error *error);

/// Fills `desc`, whose size the caller has set.
SPC_API spc_result spc_get_probe(const spc_set *set, spc_probe_id id, spc_probe_desc *desc, spc_error *error);

/// Changes a probe. Its shape follows at once; its cube stays where it was captured, and a capture
/// under way finishes from the pose it began with. A jump longer than the shape is a teleport:
/// the cube is dropped and faces already handed out become stale.
SPC_API spc_result spc_edit_probe(spc_set *set, spc_probe_id id, const spc_probe_desc *desc, spc_error *error);

/// Moves a probe rigidly to a new pose of its shape, cube and capture position included, as when
/// it rides a ship. Nothing is recaptured, and a capture under way rides along.
SPC_API spc_result spc_carry_probe(spc_set *set, spc_probe_id id, const double position[3], const double rotation[4],
                                   spc_error *error);

/// Makes a live probe due for capture, or a baked one due for loading again.
SPC_API spc_result spc_request_update(spc_set *set, spc_probe_id id, spc_error *error);

/// Reports that geometry or light changed within a world box, or everywhere if both are null.
/// It reaches the probes whose shapes, with their blend distance, touch the box.
SPC_API void spc_report_change(spc_set *set, const double low[3], const double high[3]);

/// True if the probe is resident, has finished all its bounces and has faded in, with no update due.
/// A probe that updates always is ready once that has first been so.
SPC_API bool spc_probe_ready(const spc_set *set, spc_probe_id id);

/// How many of the probes that the last frame wanted resident are not ready: 0 when the set is.
SPC_API uint32_t spc_stale_probes(const spc_set *set);

// Frames

#define SPC_MAX_EYES 8

/// The work that finishes a captured cube, its distance bounds and its filtering, is cut into this many update steps.
#define SPC_UPDATE_STEPS 4

typedef struct spc_frame_desc {
  uint32_t size;
  float seconds;                 ///< since the last frame, for fades; default 1/60
  uint32_t eye_count;            ///< default 1
  double eyes[SPC_MAX_EYES][3];  ///< residency and urgency follow the nearest
  uint32_t max_faces;            ///< cube faces for the host to draw, for the whole set; default 1
  SPC_TWO_NAMES {
    uint32_t max_update_steps;  ///< the budget for finishing captured cubes; SPC_UPDATE_STEPS finish one; default 1
    uint32_t max_steps;         ///< its name in release 1.0
  };
  uint32_t max_loads;  ///< baked probes to upload; default 4
  /// More loads to list, so that a host can fetch early and pass over slow files. It still makes
  /// at most max_loads. Default 0.
  uint32_t look_ahead;
  uint64_t max_rays;  ///< through the proxy, for the irradiance volume and for relighting; default 200,000
} spc_frame_desc;

SPC_DEFAULTS(spc_frame_desc, spc_default_frame_desc, spc_init_frame_desc);

/// Advances fades, chooses the resident probes and plans the frame's faces and loads.
/// A Vulkan host calls spc_vk_begin_frame, which calls this.
SPC_API spc_result spc_begin_frame(spc_set *set, const spc_frame_desc *frame, spc_error *error);

/// A cube face to draw: 90 degrees or more about `forward`, from `position`. Any roll, handedness
/// and depth convention will do, since ingest is told the matrices that were used.
typedef struct spc_face {
  spc_probe_id probe;
  uint64_t user;
  double position[3];
  float forward[3];
  float up[3];         ///< an up vector that suits `forward`
  float range;         ///< metres; what lies farther is stored at this distance
  uint32_t index;      ///< 0 to 5: +X -X +Y -Y +Z -Z
  uint32_t face_size;  ///< draw at this size, or a multiple of it to anti-alias
  uint32_t bounce;     ///< from 0
  uint32_t capture_mask;
  uint32_t ticket;  ///< tells this capture from a later one
  uint32_t reserved[4];
} spc_face;

/// Lists the faces to draw this frame, most urgent first, and returns how many it wrote.
/// Asking changes nothing: a face stays due until it is ingested.
SPC_API uint32_t spc_due_faces(const spc_set *set, spc_face *faces, uint32_t capacity);

/// A baked probe that has become resident and needs its cubes.
typedef struct spc_load {
  spc_probe_id probe;
  uint64_t user;
  uint32_t pool;
  uint32_t cube;  ///< where in the pool's arrays they go
  uint32_t ticket;
  uint32_t reserved[3];
} spc_load;

/// Lists the loads to make this frame, nearest first, and returns how many it wrote.
/// A load stays due until it is made, so a host may fetch the data over several frames.
SPC_API uint32_t spc_due_loads(const spc_set *set, spc_load *loads, uint32_t capacity);

// Tables

typedef struct spc_view_desc {
  uint32_t size;
  uint32_t max_blend;  ///< probes blended at a point: 0 (off) to SPC_MAX_BLEND, the default
  double origin[3];    ///< what the shader's positions are relative to; best near the eye
  /// The face about to be drawn, whose table holds the light for its bounce; null for a camera.
  const spc_face *face;
  uint32_t parallax;  ///< the most exact SPC_PARALLAX mode allowed; default distance
  SPC_TWO_NAMES {
    uint32_t max_march_steps;  ///< along one reflected ray, over all probes; with 0 no ray is marched; default 64
    uint32_t max_steps;        ///< its name in release 1.0
  };
  bool no_sky;  ///< the scene has none, so the nearest probe serves where none covers
} spc_view_desc;

SPC_DEFAULTS(spc_view_desc, spc_default_view_desc, spc_init_view_desc);

/// The most bytes that spc_write_table can write, with the pools added so far.
SPC_API size_t spc_table_capacity(const spc_set *set);

/// Writes an spc_table_header and its spc_records, front to back, reading none of it.
/// `written` may be null. A Vulkan host calls spc_vk_prepare_view, which calls this.
SPC_API spc_result spc_write_table(const spc_set *set, const spc_view_desc *view, void *table, size_t capacity,
                                   size_t *written, spc_error *error);

// Baked probes

/// A whole probe in host memory, which it does not own.
typedef struct spc_baked {
  uint32_t size;
  float scale;  ///< radiance and irradiance are stored divided by this
  /// Radiance and irradiance are required. Without distance a probe falls back to its shape;
  /// without bounds, the Vulkan back end makes them.
  spc_cube parts[SPC_PART_COUNT];
  spc_probe_desc probe;  ///< as captured, with the range that its distances use
} spc_baked;

typedef struct spc_bytes {
  const void *data;
  size_t size;
} spc_bytes;

SPC_DEFAULTS(spc_baked, spc_default_baked, spc_init_baked);

/// Serialises one part as a KTX2 file that also describes the probe. With `memory` null, only
/// reports the size in `written`.
SPC_API spc_result spc_write_baked(const spc_baked *baked, spc_part part, void *memory, size_t capacity,
                                   size_t *written, spc_error *error);

/// Parses a probe's files, in the order of spc_part; one that is absent has null data. `baked`,
/// whose size the caller has set, then points into them. Supercompressed files are refused.
SPC_API spc_result spc_read_baked(const spc_bytes files[SPC_PART_COUNT], spc_baked *baked, spc_error *error);

/// A pool that fits this probe and others baked like it.
SPC_API void spc_init_baked_pool_desc(spc_pool_desc *desc, size_t size, const spc_baked *baked);
static inline spc_pool_desc spc_baked_pool_desc(const spc_baked *baked) {
  spc_pool_desc desc;
  spc_init_baked_pool_desc(&desc, sizeof desc, baked);
  return desc;
}

/// Tells the set that the host has copied `baked` to the load's place in its own textures.
/// The cube stands at the probe's capture position, turned as spc_carry_probe has turned the probe
/// since it was added or last captured.
/// A Vulkan host calls spc_vk_load, which copies and calls this.
SPC_API spc_result spc_finish_load(spc_set *set, const spc_load *load, const spc_baked *baked, spc_error *error);

#ifdef __cplusplus
}
#endif

#endif
