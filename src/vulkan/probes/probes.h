// What spc_vk_probes holds, and the passes that work on it.
#ifndef SPECULA_VULKAN_PROBES_H
#define SPECULA_VULKAN_PROBES_H

#include "core/backend.h"
#include "vulkan/device/device.h"

#define SPCI_BOUNDS_PASSES 3
#define SPCI_BOUNDS_BINDINGS \
  { SPCI_SAMPLED, SPCI_SAMPLED, SPCI_STORAGE_IMAGE }

/// The first member of an object whose deletion is deferred, since frames in flight may still use it once it is
/// replaced.
typedef struct spci_retired {
  struct spci_retired *next;
  uint64_t last_frame;
  void (*destroy)(const spc_vk *vk, void *object);
} spci_retired;

/// A cube array that holds one part (radiance, say) of all a pool's probes.
typedef struct spci_cube_array {
  spci_image image;
  VkImageView cubes;                 ///< all mips, for sampling
  VkImageView layers[SPC_MAX_MIPS];  ///< each mip, for writing; null where only loads write
} spci_cube_array;

/// What a cube's faces were traced from. Two cubes that agree in all of it have the same distances.
typedef struct spci_traced_cube {
  uint32_t ticket;  ///< of its capture
  uint32_t faces;   ///< how many in a row agree; 0 after one that the host drew
  double position[3], origin[3];
  float range;
  uint32_t layers;
  uint64_t revision;  ///< of the proxy's static instances
  bool has_bounds;    ///< copied from another cube
} spci_traced_cube;

/// The GPU objects of one pool.
typedef struct spci_pool_images {
  spci_retired retired;
  uint32_t generation;
  bool layouts_ready;  ///< its images have left their undefined layout
  spc_pool_info info;
  spci_cube_array parts[SPC_PART_COUNT];
  spci_sets bounds_sets;     ///< one for each mip
  spci_sets resample_sets;   ///< only if these replaced earlier images
  uint32_t max_batch;        ///< of the filter
  spc_vk_filter *filter;     ///< live pools only
  spci_traced_cube *traced;  ///< live pools only: for each cube
  spci_buffer staging;       ///< baked pools only: a region for each frame in flight
  uint32_t max_loads;        ///< that fit one such region
  uint32_t loads;            ///< this frame
} spci_pool_images;

/// A table for each view of each frame in flight.
typedef struct spci_tables {
  spci_retired retired;
  size_t capacity;  ///< of one table
  spc_table_header *scratch;
  spci_buffer tables;
  spci_buffer staging;  ///< only if `tables` cannot be mapped
  spci_buffer clusters;
  VkDeviceSize table_stride;
  VkDeviceSize cluster_stride;
} spci_tables;

struct spc_vk_probes {
  spc_vk *vk;
  spc_vk_probes_desc desc;
  uint64_t frame;  ///< 0 before the first
  struct {
    uint32_t views, culls, faces;
  } used;  ///< this frame
  spci_pipeline ingest, bounds[SPCI_BOUNDS_PASSES], resample, cull;
  spci_sets view_sets, ingest_sets, cull_sets;
  spci_image placeholder;
  VkImageView placeholder_cubes;
  bool placeholder_ready;
  spci_pool_images *pools[SPC_MAX_POOLS];
  spci_tables *tables;
  spci_retired *retired;
};

/// The index of this frame's item `used` in a ring that has `per_frame` items for each frame in flight.
static inline uint32_t spci_ring_slot(const spc_vk_probes *probes, uint32_t per_frame, uint32_t used) {
  return (uint32_t)(probes->frame % probes->desc.frames_in_flight) * per_frame + used;
}

/// Starts every call that records commands. It refuses a call outside a frame, and brings the pools' images and the
/// tables up to date with the set.
spc_result spci_begin_recording(spc_vk_probes *probes, VkCommandBuffer commands, spc_error *error);

/// Destroys an object once the frames in flight have finished, or with the probes. Accepts null.
void spci_retire(spc_vk_probes *probes, spci_retired *retired);

// pool_images.c

spc_result spci_create_pool_images(const spc_vk_probes *probes, uint32_t pool, spci_pool_images **images,
                                   spc_error *error);

/// Whether the pool has the formats and sizes of `images` again, with every cube where it was.
bool spci_pool_images_fit(const spc_set *set, uint32_t pool, const spci_pool_images *images);

void spci_init_pool_layouts(const spc_vk *vk, VkCommandBuffer commands, spci_pool_images *images);

// views.c

/// The spc_view_desc.origin that a view was prepared with, which it keeps in its reserved words.
void spci_view_origin(const spc_vk_view *view, double origin[3]);

spc_result spci_create_tables(const spc_vk_probes *probes, spci_tables **tables, spc_error *error);

// ingest.c

spc_result spci_create_ingest(spc_vk_probes *probes, spc_error *error);

// bounds.c

spc_result spci_create_bounds(spc_vk_probes *probes, spc_error *error);
spc_result spci_bind_bounds(const spc_vk_probes *probes, spci_pool_images *images, spc_error *error);

/// Makes the bounds of up to SPCI_MAX_BATCH cubes from their distance, with barriers before and after.
void spci_record_bounds(const spc_vk_probes *probes, VkCommandBuffer commands, const spci_pool_images *images,
                        const uint32_t *cubes, uint32_t count);

// resample.c

spc_result spci_create_resample(spc_vk_probes *probes, spc_error *error);
spc_result spci_bind_resample(const spc_vk_probes *probes, const spci_pool_images *from, spci_pool_images *to,
                              spc_error *error);
void spci_record_resample(const spc_vk_probes *probes, VkCommandBuffer commands, uint32_t pool,
                          const spci_pool_images *from, const spci_pool_images *to);

// cull.c

#define SPCI_MAX_TILES 256
#define SPCI_MAX_SLICES 64

/// The push constants of cull.comp. The position at screen (x, y) and depth d is
/// `origin + to_world * (x w, y w, d)`, where `w = w_terms[0] + w_terms[1] d`.
typedef struct spci_frustum {
  float to_world[3][4];  ///< columns
  float origin[3];
  float rounding;  ///< metres that cover rounding
  float w_terms[2];
} spci_frustum;

spc_result spci_create_cull(spc_vk_probes *probes, spc_error *error);

/// Words that one cluster takes.
static inline uint32_t spci_cluster_words(uint32_t records) { return 1 + spci_groups(records, 32); }

/// Fits the grid to the camera and to the records that follow `header`, and describes it there.
spc_result spci_plan_cull(const spc_vk_camera *camera, const double origin[3], const uint32_t grid[3],
                          spc_table_header *header, spci_frustum *frustum, spc_error *error);
void spci_record_cull(spc_vk_probes *probes, VkCommandBuffer commands, const spci_frustum *frustum,
                      const spc_vk_view *view);

#endif
