// The resources that the volume's passes share.
#define SPC_SHADER
#include "vulkan/irradiance/work_layout.h"

#define SPC_PROXY_LAYOUT binding = 0
layout(binding = 1, std430) buffer VolumeVectors { uvec4 volume_vectors[]; };
layout(binding = 1, std430) readonly buffer VolumeWords { uint volume_words[]; };
layout(binding = 2, std430) buffer WorkVectors { uvec4 work[]; };
layout(binding = 2, std430) buffer WorkWords { uint work_words[]; };
layout(binding = 3, std430) buffer Links { uvec2 links[]; };
layout(binding = 4) uniform samplerCube sky;
layout(push_constant) uniform Push { fill_push push; };

#define SPC_IRRADIANCE_VECTOR(index) volume_vectors[index]
#define SPC_IRRADIANCE_WORD(index) volume_words[index]
#include "specula/irradiance.glsl"
#include "vulkan/irradiance/scalars.glsl"

struct Sample {
  uint index;
  bool exists;  // it is not a block's padding
  bool few_rays;
  ivec3 place;
  uint level;
  vec3 position;  // metres from the proxy's origin
  float cell;     // metres
  uint seed;      // the same wherever the sample is stored
};

vec3 position_of(ivec3 place, uint level) {
  ivec3 cells = (place << level) - ivec3(volume_vectors[SPC_IRRADIANCE_ORIGIN_CELL].xyz);
  return (vec3(cells) - uintBitsToFloat(volume_vectors[SPC_IRRADIANCE_ORIGIN_WITHIN].xyz)) * finest_cell();
}

Sample read_sample(uint index) {
  uvec4 place = work[WORK_PLACES(push.capacity) + index];
  uint level = place.w & SPC_LEVEL_MASK;
  return Sample(index, level != SPC_LEVEL_MASK, (place.w & WORK_FEW_RAYS) != 0u, ivec3(place.xyz), level,
                position_of(ivec3(place.xyz), level), finest_cell() * float(1u << level),
                hash(place.x + hash(place.y + hash(place.z + hash(level + 1u)))));
}

// For a pass with a workgroup for each sample of each job.
fill_job group_job() {
  uvec4 job = work[WORK_JOBS + gl_WorkGroupID.y];
  return fill_job(job.x, job.y, job.z, uintBitsToFloat(job.w));
}

Sample group_sample() { return read_sample(group_job().block * FILL_BLOCK_SAMPLES + gl_WorkGroupID.x); }

uint record_of(uint index) { return SPC_IRRADIANCE_HEADER_VECTORS + SPC_SAMPLE_VECTORS * index; }
uint index_of(uint record) { return (record - SPC_IRRADIANCE_HEADER_VECTORS) / SPC_SAMPLE_VECTORS; }

uint link_count(Sample s) { return s.few_rays ? push.links / WORK_FEW_RAYS_PART : push.links; }

// Item `item` of a sample that has `count`. A block's samples lie side by side, for passes that take one each.
uint interleaved(uint index, uint item, uint count) {
  return (index / FILL_BLOCK_SAMPLES * count + item) * FILL_BLOCK_SAMPLES + index % FILL_BLOCK_SAMPLES;
}

uint neighbour_word(uint index, uint neighbour) {
  return 4u * WORK_NEIGHBOURS(push.capacity) + interleaved(index, neighbour, FILL_NEIGHBOURS);
}

// Neighbours 2i and 2i + 1 are opposite.
ivec3 neighbour_offset(uint neighbour) {
  uint code = neighbour / 2u;
  return (ivec3(code % 3u, code / 3u % 3u, code / 9u) - 1) * ((neighbour & 1u) == 0u ? 1 : -1);
}
