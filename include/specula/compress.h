// Compressing cubes to BC6H on the GPU. The rules at the top of vulkan.h apply. Encoding needs no
// device feature; only sampling the result needs textureCompressionBC.
#ifndef SPECULA_COMPRESS_H
#define SPECULA_COMPRESS_H

#include "vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spc_vk_encoder spc_vk_encoder;

/// The image and the buffer must outlive the encoder.
typedef struct spc_vk_encoder_desc {
  uint32_t size;
  VkImage source;        ///< an RGBA16F array of six layers a cube, with sampled usage
  VkImageLayout layout;  ///< of `source` whenever the encoder runs; default VK_IMAGE_LAYOUT_GENERAL
  uint32_t face_size;    ///< from 1 to 4,096
  uint32_t mips;         ///< levels to encode, from level 0; default 1
  uint32_t cubes;        ///< in `source`; default 1
  VkBuffer blocks;       ///< receives the result; needs storage usage
  VkDeviceSize bytes;    ///< the size of `blocks`
} spc_vk_encoder_desc;

/// Bytes that one encoded cube takes: the sum of spc_level_bytes over its mips.
SPC_API size_t spc_vk_encoded_bytes(uint32_t face_size, uint32_t mips);

SPC_DEFAULTS(spc_vk_encoder_desc, spc_vk_default_encoder_desc, spc_vk_init_encoder_desc);
SPC_API spc_result spc_vk_create_encoder(spc_vk *vk, const spc_vk_encoder_desc *desc, spc_vk_encoder **encoder,
                                         spc_error *error);
SPC_API void spc_vk_destroy_encoder(spc_vk_encoder *encoder);

/// Records the encoding of one cube as unsigned BC6H, at an `offset` in the buffer that is a multiple
/// of 16. Levels follow each other from the largest, each laid out as in spc_cube. Negative texels
/// and NaNs become 0, and infinite ones 65,504.
/// It records a barrier after earlier compute and transfer work, and one for transfers and the
/// host to read the blocks.
SPC_API spc_result spc_vk_encode_cube(spc_vk_encoder *encoder, VkCommandBuffer commands, uint32_t cube,
                                      VkDeviceSize offset, spc_error *error);

#ifdef __cplusplus
}
#endif

#endif
