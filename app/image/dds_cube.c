// DDS cubes, after Microsoft's "Programming Guide for DDS". Words are little-endian, as every
// machine that runs the command is. Each face is stored with all its mips before the next.
#include <float.h>
#include <specula/ktx2.h>
#include <stdlib.h>
#include <string.h>

#include "image/containers.h"
#include "image/flip.h"

#define FOUR_CC(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)
#define DDS_MAGIC FOUR_CC('D', 'D', 'S', ' ')
#define DX10 FOUR_CC('D', 'X', '1', '0')
#define OUR_MARK FOUR_CC('S', 'P', 'C', 'L')

enum {
  DDSD_REQUIRED = 0x1007,  // caps, height, width and pixel format
  DDSD_PITCH = 0x8,
  DDSD_MIPMAPCOUNT = 0x20000,
  DDSD_LINEARSIZE = 0x80000,
  DDPF_FOURCC = 0x4,
  DDSCAPS_COMPLEX = 0x8,
  DDSCAPS_TEXTURE = 0x1000,
  DDSCAPS_MIPMAP = 0x400000,
  DDSCAPS2_CUBEMAP = 0x200,
  DDSCAPS2_ALL_FACES = 0xfc00,
  DDS_DIMENSION_TEXTURE2D = 3,
  DDS_RESOURCE_MISC_TEXTURECUBE = 0x4,
};

typedef struct dds_header {
  uint32_t magic, size, flags, height, width, pitch, depth, mips;
  struct {  // the reserved words, which other readers pass over
    uint32_t mark, version;
    float scale;
    uint32_t mirror, unused[7];
  } ours;
  uint32_t format_size, format_flags, four_cc, bits, masks[4];
  uint32_t caps, caps2, unused[3];
  struct {  // present if four_cc is DX10
    uint32_t format, dimension, flags, array_size, alpha_mode;
  } dx10;
} dds_header;

_Static_assert(sizeof(dds_header) == 148, "the header is stored as it lies in memory");

#define LEGACY_HEADER_BYTES offsetof(dds_header, dx10)

// Codes of DXGI_FORMAT and, where it has one, D3DFORMAT.
static const struct dds_format {
  spc_format format;
  uint32_t dxgi, d3d;
} formats[] = {
    {SPC_FORMAT_RGBA32F, 2, 116},  {SPC_FORMAT_RGBA16F, 10, 113}, {SPC_FORMAT_RGBA16, 11, 36},
    {SPC_FORMAT_B10G11R11, 26, 0}, {SPC_FORMAT_R16, 56, 0},       {SPC_FORMAT_RGB9E5, 67, 0},
    {SPC_FORMAT_BC6H, 95, 0},      {SPC_FORMAT_BC6H, 94, 0},  // typeless
};

#define FORMAT_COUNT (sizeof formats / sizeof *formats)

bool dds_cube_matches(const void *data, size_t size) { return size >= 4 && memcmp(data, "DDS ", 4) == 0; }

static size_t face_bytes(const spc_cube *cube, uint32_t level) {
  return spc_level_bytes(cube->format, cube->face_size, level) / 6;
}

static bool read_header(const void *data, size_t size, dds_header *header, size_t *header_bytes, fault *why) {
  memcpy(header, data, size < sizeof *header ? size : sizeof *header);
  bool extended = header->format_flags & DDPF_FOURCC && header->four_cc == DX10;
  *header_bytes = extended ? sizeof *header : LEGACY_HEADER_BYTES;
  if (size < *header_bytes) return fault_set(why, "the file is cut short, within its header");
  if (!extended) memset(&header->dx10, 0, sizeof header->dx10);
  if (header->size != LEGACY_HEADER_BYTES - 4) return fault_set(why, "the DDS header is damaged");
  if (!(header->dx10.flags & DDS_RESOURCE_MISC_TEXTURECUBE) && !(header->caps2 & DDSCAPS2_CUBEMAP)) {
    return fault_set(why, "it is a flat DDS image of %ux%u, not a cube", header->width, header->height);
  }
  if (!extended && (header->caps2 & DDSCAPS2_ALL_FACES) != DDSCAPS2_ALL_FACES) {
    return fault_set(why, "the cube lacks some of its six faces");
  }
  if (header->width == header->height) return true;
  return fault_set(why, "the cube's faces are %ux%u, not square", header->width, header->height);
}

static bool read_format(const dds_header *header, spc_format *format, fault *why) {
  uint32_t d3d = header->format_flags & DDPF_FOURCC ? header->four_cc : 0;
  for (size_t i = 0; i < FORMAT_COUNT; i++) {
    *format = formats[i].format;
    if (header->dx10.format == formats[i].dxgi || (d3d && d3d == formats[i].d3d)) return true;
  }
  fault_set(why, "save it as R16G16B16A16_FLOAT, R32G32B32A32_FLOAT, R9G9B9E5_SHAREDEXP, R11G11B10_FLOAT or BC6H_UF16");
  if (d3d == DX10) return fault_within(why, "DXGI format %u is not read", header->dx10.format);
  return fault_within(why, "its 8-bit, DXT or other legacy format is not read");
}

// Some tools count faces in the array size, so that one cube says 6.
static bool count_cubes(const dds_header *header, size_t cube_bytes, size_t present, uint32_t *cubes, fault *why) {
  *cubes = header->dx10.array_size ? header->dx10.array_size : 1;
  if (*cubes % 6 == 0 && present / cube_bytes == *cubes / 6) *cubes /= 6;
  if (present / cube_bytes >= *cubes) return true;
  return fault_set(why, "the file is cut short: it has %zu bytes of texels, not %zu", present, cube_bytes * *cubes);
}

static bool read_our_words(const dds_header *header, cube_file *file, fault *why) {
  if (header->ours.mark != OUR_MARK) return true;
  if (!cube_file_check_version(header->ours.version, why)) return false;
  if (!(header->ours.scale >= FLT_MIN && header->ours.scale <= FLT_MAX) || header->ours.mirror > CUBE_MIRROR_YZ) {
    return fault_set(why, "the scale or orientation in its header is damaged");
  }
  file->texels.scale = header->ours.scale;
  return cube_file_set(file, SPC_KEY_ORIENTATION, cube_mirror_orientation(header->ours.mirror), why);
}

bool dds_cube_decode(const void *data, size_t size, cube_file *file, fault *why) {
  dds_header header = {0};
  spc_format format = SPC_FORMAT_NONE;
  size_t offset = 0, cube_bytes = 0;
  file->container = CUBE_DDS;
  if (!read_header(data, size, &header, &offset, why) || !read_format(&header, &format, why)) return false;
  uint32_t mips = header.mips ? header.mips : 1;  // writers do not all set its flag
  if (!stored_cube_measure(format, header.width, mips, &cube_bytes, why) ||
      !count_cubes(&header, cube_bytes, size - offset, &file->cubes, why) ||
      !stored_cube_create(format, header.width, mips, &file->texels, why)) {
    return false;
  }
  for (uint32_t face = 0; face < 6; face++) {
    for (uint32_t level = 0; level < mips; level++) {
      size_t bytes = face_bytes(&file->texels.cube, level);
      memcpy((uint8_t *)stored_cube_level(&file->texels, level) + face * bytes, (const uint8_t *)data + offset, bytes);
      offset += bytes;
    }
  }
  return read_our_words(&header, file, why);
}

static uint32_t dxgi_code(spc_format format) {
  size_t i = 0;
  while (i + 1 < FORMAT_COUNT && formats[i].format != format) i++;
  return formats[i].dxgi;
}

static dds_header make_header(const stored_cube *texels, cube_mirror mirror) {
  const spc_cube *cube = &texels->cube;
  bool blocks = cube->format == SPC_FORMAT_BC6H;
  return (dds_header){
      .magic = DDS_MAGIC,
      .size = LEGACY_HEADER_BYTES - 4,
      .flags = DDSD_REQUIRED | DDSD_MIPMAPCOUNT | (blocks ? DDSD_LINEARSIZE : DDSD_PITCH),
      .height = cube->face_size,
      .width = cube->face_size,
      .pitch = (uint32_t)(face_bytes(cube, 0) / (blocks ? 1 : cube->face_size)),
      .mips = cube->mips,
      .ours = {.mark = OUR_MARK, .version = 1, .scale = texels->scale, .mirror = mirror},
      .format_size = 32,
      .format_flags = DDPF_FOURCC,
      .four_cc = DX10,
      .caps = DDSCAPS_TEXTURE | DDSCAPS_COMPLEX | (cube->mips > 1 ? DDSCAPS_MIPMAP : 0),
      .caps2 = DDSCAPS2_CUBEMAP | DDSCAPS2_ALL_FACES,
      .dx10 = {dxgi_code(cube->format), DDS_DIMENSION_TEXTURE2D, DDS_RESOURCE_MISC_TEXTURECUBE, .array_size = 1},
  };
}

bool dds_cube_encode(const cube_file *file, uint8_t **data, size_t *size, fault *why) {
  cube_mirror mirror;
  if (!cube_mirror_of(cube_file_get(file, SPC_KEY_ORIENTATION), &mirror, why)) return false;
  dds_header header = make_header(&file->texels, mirror);
  *size = sizeof header + file->texels.bytes;
  *data = malloc(*size);
  if (!*data) return fault_set(why, "out of memory for a file of %zu bytes", *size);
  uint8_t *end = mempcpy(*data, &header, sizeof header);
  const spc_cube *cube = &file->texels.cube;
  for (uint32_t face = 0; face < 6; face++) {
    for (uint32_t level = 0; level < cube->mips; level++) {
      size_t bytes = face_bytes(cube, level);
      end = mempcpy(end, (const uint8_t *)cube->levels[level] + face * bytes, bytes);
    }
  }
  return true;
}
