// The reflection pass: from the host's depth, normals and roughness to an image of reflected light.
// The rules at the top of vulkan.h hold here too.
#ifndef SPECULA_REFLECT_H
#define SPECULA_REFLECT_H

#include "vulkan_irradiance.h"
#include "vulkan_proxy.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SPC_MAX_REFLECTION_SIZE 16384

/// The pass's pipelines and images. It shares its probes' rule for threads.
typedef struct spc_vk_reflections spc_vk_reflections;

typedef struct spc_vk_reflections_desc {
  uint32_t size;
  uint32_t max_views;     ///< each has an image of its own; default 1
  spc_vk_probes *probes;  ///< must outlive this
  spc_vk_proxy *proxy;    ///< the same; without one, rays march through the probes' distance cubes
  /// Must outlive this. It lights the hits that no probe saw; without one, the probes' irradiance does.
  /// It also gives the roughest surfaces their reflections: see spc_vk_reflect_desc.volume_roughness.
  spc_vk_irradiance *volume;
  /// How many rays the glossy surfaces of a whole view get, whatever its size; default 524,288. That is one for every
  /// four pixels at 1920 by 1080, and two for each pixel at 640 by 360.
  uint32_t glossy_rays;
  uint32_t max_passes;  ///< in a frame; 0, the default, is one for each view
  uint32_t max_pools;   ///< the most that the probes' set will have; 0, the default, is those it has now, or one
  bool host_hits;       ///< passes may have `hits`
  bool history;         ///< passes may have `motion`; each view then has a second image
  bool distances;       ///< each view also has an image of how far its rays went
  bool diffuse;         ///< and one of the volume's light with contact shadows; it needs `proxy` and `volume`
} spc_vk_reflections_desc;

SPC_DEFAULTS(spc_vk_reflections_desc, spc_vk_default_reflections_desc, spc_vk_init_reflections_desc);
SPC_API spc_result spc_vk_create_reflections(const spc_vk_reflections_desc *desc, spc_vk_reflections **reflections,
                                             spc_error *error);
SPC_API void spc_vk_destroy_reflections(spc_vk_reflections *reflections);

typedef enum spc_normal_encoding {
  SPC_NORMAL_XYZ = 0,               ///< in three channels, from -1 to 1
  SPC_NORMAL_XYZ_UNORM = 1,         ///< the same, from 0 to 1
  SPC_NORMAL_OCTAHEDRAL = 2,        ///< in two channels, from -1 to 1, with +Z in the middle of the square
  SPC_NORMAL_OCTAHEDRAL_UNORM = 3,  ///< the same, from 0 to 1
} spc_normal_encoding;

typedef enum spc_roughness_encoding {
  SPC_ROUGHNESS_PERCEPTUAL = 0,  ///< as glTF has it
  SPC_ROUGHNESS_ALPHA = 1,       ///< its square
  SPC_ROUGHNESS_SMOOTHNESS = 2,  ///< 1 less glTF's
} spc_roughness_encoding;

/// One view's surfaces. The images are single-sampled 2D views, with pixels in the same places, that a compute shader
/// can sample now: that barrier, and the one before they are drawn again, are the host's.
typedef struct spc_vk_reflect_desc {
  uint32_t size;
  uint32_t view_index;      ///< whose images take the result; under max_views
  const spc_vk_view *view;  ///< this frame's, from spc_vk_prepare_view
  spc_vk_camera camera;     ///< with any jitter that the images were drawn with
  VkViewport viewport;      ///< as they were drawn; only its pixels are read and written
  VkImageView depth;
  VkImageView normals;         ///< the shading normals, normal maps included
  VkImageView roughness;       ///< null means `normals`
  VkImageLayout depth_layout;  ///< default VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
  VkImageLayout layout;        ///< of all the other images; the same default
  float clear_depth;           ///< pixels at this depth are sky; default 1
  spc_normal_encoding normal_encoding;
  spc_roughness_encoding roughness_encoding;
  uint32_t roughness_channel;  ///< 0 to 3; default 3
  bool view_space_normals;     ///< they are along the view matrix's axes, not the world's
  /// Rougher pixels get no rays and no coverage. Default 1, so that a stored roughness of 2 leaves a pixel out.
  float max_roughness;
  float exposure;   ///< the result is radiance times this, which must fit half floats; default 1
  uint32_t layers;  ///< the layers of the proxy that are reflected; default all
  /// Picks the pattern of glossy rays. Change it in every frame only if frames are blended, by `motion` or by the
  /// host's own temporal anti-aliasing.
  uint32_t seed;
  /// Up to this many mirror pixels get a ray each; default 1,048,576, or half of 1920 by 1080. Past that, every other
  /// pixel of a smooth surface is filled in from its neighbours, starting at the view's edges.
  uint32_t sharp_rays;
  /// Optional: the host's own rays. Its first three channels go from the surface to the hit, along the world's axes.
  /// The fourth is 1 for a hit, -1 for a miss in that direction, and 0 where the host has no ray; between 0 and 1 it
  /// mixes the hit with the pass's own.
  VkImageView hits;
  VkImageView hit_normals;  ///< optional: the geometric normal at each hit, along the world's axes, from -1 to 1
  /// Optional: its first two channels, times `motion_scale`, go from a pixel to where its surface was in this view's
  /// last pass, in pixels. Glossy reflections are then blended over time. Leave it out after a cut.
  VkImageView motion;
  float motion_scale[2];  ///< default 1, 1
  /// Roughly the sky's mean luminance, without the exposure; default 1. It adds no light, but tells the filter how
  /// bright a ray through a window is.
  float sky_luminance;
  /// With a `volume` and no `hits`, surfaces this rough reflect the volume's light, with its sky and its layers, and
  /// have no rays. The change starts at 0.75 times this. Default 0.8; 2 keeps rays at any roughness.
  float volume_roughness;
} spc_vk_reflect_desc;

SPC_DEFAULTS(spc_vk_reflect_desc, spc_vk_default_reflect_desc, spc_vk_init_reflect_desc);

/// The pass's images, ready for any later shader to sample. A pixel is where it is in the host's images, so read it
/// with texelFetch at gl_FragCoord. They last until the view's next pass, which may give other images.
typedef struct spc_vk_reflected {
  /// RGBA16F: radiance, already multiplied by coverage, and then coverage. The sky's share is 1 - coverage.
  VkDescriptorImageInfo reflections;
  /// R32F, if asked for: metres to what is reflected, and 0 for the sky or the volume.
  VkDescriptorImageInfo distances;
  /// RGBA16F, if asked for: irradiance over pi, already multiplied by coverage and exposure, and then coverage.
  VkDescriptorImageInfo irradiance;
  uint64_t bytes;  ///< of device memory that the pass holds for all its views
  uint64_t reserved[16];
} spc_vk_reflected;

/// Records the pass. It allocates only when the viewport's size or far corner is not what the pass has room for.
SPC_API spc_result spc_vk_reflect(spc_vk_reflections *reflections, VkCommandBuffer commands,
                                  const spc_vk_reflect_desc *desc, spc_vk_reflected *reflected, spc_error *error);

#ifdef __cplusplus
}
#endif

#endif
