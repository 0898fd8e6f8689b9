// Answers a buffer of queries, through the ready-made bindings or, with OWN_BINDINGS, through set 0.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(constant_id = 0) const uint POOLS = 1u;
#define SPC_POOLS POOLS

#ifdef OWN_BINDINGS
#include "specula/shader/types.glsl"
layout(binding = 2, std140) uniform Header { spc_table_header my_header; };
layout(binding = 3, std430) readonly buffer Records { spc_record my_records[]; };
layout(binding = 4, std430) readonly buffer Clusters { uint my_clusters[]; };
#define POOL(name, first)                                       \
  layout(binding = first) uniform samplerCubeArray name##0;     \
  layout(binding = first + 1) uniform samplerCubeArray name##1; \
  layout(binding = first + 2) uniform samplerCubeArray name##2; \
  layout(binding = first + 3) uniform samplerCubeArray name##3;
POOL(first, 5)
POOL(second, 9)
#define SAMPLE(name, part, at, lod)                      \
  (part == SPC_RADIANCE     ? textureLod(name##0, at, lod) \
   : part == SPC_IRRADIANCE ? textureLod(name##1, at, lod) \
   : part == SPC_DISTANCE   ? textureLod(name##2, at, lod) \
                            : textureLod(name##3, at, lod))
#define SPC_HEADER my_header
#define SPC_RECORD(index) my_records[index]
#define SPC_CLUSTER_WORD(index) my_clusters[index]
#define SPC_SAMPLE(part, pool, at, lod) (pool == 0u ? SAMPLE(first, part, at, lod) : SAMPLE(second, part, at, lod))
#define SPC_GATHER(pool, at) (pool == 0u ? textureGather(first2, at) : textureGather(second2, at))
#else
layout(constant_id = 1) const uint SMALL_TABLE = 1u;
#define SPC_SMALL_TABLE SMALL_TABLE
#define SPC_SET 1
#endif

#include "specula/specula.glsl"

#include "answer.glsl"

layout(local_size_x = QUERY_GROUP) in;
layout(binding = 0, std430) readonly buffer Queries { query queries[]; };
layout(binding = 1, std430) writeonly buffer Answers { answer answers[]; };

void main() { answers[gl_GlobalInvocationID.x] = answer_query(queries[gl_GlobalInvocationID.x]); }
