// The ready-made resources. Every cube array takes one trilinear sampler.
#if defined(SPC_SET) || defined(SPC_OPENGL)

#ifdef SPC_HLSL
#define SPC_AT(slot) [[vk::binding(slot, SPC_SET)]]
SPC_AT(SPC_BINDING_HEADER) cbuffer spc_header_block { spc_table_header spc_header; };
SPC_AT(SPC_BINDING_RECORDS) StructuredBuffer<spc_record> spc_records;
SPC_AT(SPC_BINDING_CLUSTERS) StructuredBuffer<uint> spc_clusters;
// A texture and a sampler at one binding share its combined image sampler.
#define SPC_CUBES(name, slot)                  \
  SPC_AT(slot) TextureCubeArray<float4> name; \
  SPC_AT(slot) SamplerState name##_sampler;
#define SPC_SAMPLE_CUBES(name, at, lod) name.SampleLevel(name##_sampler, at, lod)
#define SPC_GATHER_CUBES(name, at) name.Gather(name##_sampler, at)
#else
#ifdef SPC_OPENGL
#define SPC_AT(slot) binding = slot
#else
#define SPC_AT(slot) set = SPC_SET, binding = slot
#endif
layout(SPC_AT(SPC_BINDING_HEADER), std140) uniform spc_header_block {
  spc_table_header spc_header;
#ifdef SPC_SMALL_TABLE
  spc_record spc_first_records[SPC_SMALL_TABLE_RECORDS];
#define SPC_FIELD(index, field) (int(SPC_SMALL_TABLE) != 0 ? spc_first_records[index].field : spc_records[index].field)
#endif
};
layout(SPC_AT(SPC_BINDING_RECORDS), std430) readonly buffer spc_record_block { spc_record spc_records[]; };
layout(SPC_AT(SPC_BINDING_CLUSTERS), std430) readonly buffer spc_cluster_block { uint spc_clusters[]; };
#define SPC_CUBES(name, slot) layout(SPC_AT(slot)) uniform samplerCubeArray name;
#define SPC_SAMPLE_CUBES(name, at, lod) textureLod(name, at, lod)
#define SPC_GATHER_CUBES(name, at) textureGather(name, at)
#endif

// From SPC_BINDING_CUBES on. HLSL's attributes take only literals.
SPC_CUBES(spc_radiance0, 3) SPC_CUBES(spc_irradiance0, 4) SPC_CUBES(spc_distance0, 5) SPC_CUBES(spc_bounds0, 6)
SPC_CUBES(spc_radiance1, 7) SPC_CUBES(spc_irradiance1, 8) SPC_CUBES(spc_distance1, 9) SPC_CUBES(spc_bounds1, 10)
SPC_CUBES(spc_radiance2, 11) SPC_CUBES(spc_irradiance2, 12) SPC_CUBES(spc_distance2, 13) SPC_CUBES(spc_bounds2, 14)
SPC_CUBES(spc_radiance3, 15) SPC_CUBES(spc_irradiance3, 16) SPC_CUBES(spc_distance3, 17) SPC_CUBES(spc_bounds3, 18)

// Branches, because indexing samplers by a varying value needs a feature that not every device has.
#define SPC_SAMPLER(function, cubes0, cubes1, cubes2, cubes3)                               \
  vec4 function(uint pool, vec4 at, float lod) {                                            \
    SPC_BRANCH if (uint(SPC_POOLS) < 2u || pool == 0u) return SPC_SAMPLE_CUBES(cubes0, at, lod); \
    SPC_BRANCH if (uint(SPC_POOLS) < 3u || pool == 1u) return SPC_SAMPLE_CUBES(cubes1, at, lod); \
    SPC_BRANCH if (uint(SPC_POOLS) < 4u || pool == 2u) return SPC_SAMPLE_CUBES(cubes2, at, lod); \
    return SPC_SAMPLE_CUBES(cubes3, at, lod);                                               \
  }
SPC_SAMPLER(spc_sample_radiance, spc_radiance0, spc_radiance1, spc_radiance2, spc_radiance3)
SPC_SAMPLER(spc_sample_irradiance, spc_irradiance0, spc_irradiance1, spc_irradiance2, spc_irradiance3)
SPC_SAMPLER(spc_sample_distance, spc_distance0, spc_distance1, spc_distance2, spc_distance3)
SPC_SAMPLER(spc_sample_bounds, spc_bounds0, spc_bounds1, spc_bounds2, spc_bounds3)

vec4 spc_gather_distance(uint pool, vec4 at) {
  SPC_BRANCH if (uint(SPC_POOLS) < 2u || pool == 0u) return SPC_GATHER_CUBES(spc_distance0, at);
  SPC_BRANCH if (uint(SPC_POOLS) < 3u || pool == 1u) return SPC_GATHER_CUBES(spc_distance1, at);
  SPC_BRANCH if (uint(SPC_POOLS) < 4u || pool == 2u) return SPC_GATHER_CUBES(spc_distance2, at);
  return SPC_GATHER_CUBES(spc_distance3, at);
}

#define SPC_HEADER spc_header
#define SPC_RECORD(index) spc_records[index]
#define SPC_CLUSTER_WORD(index) spc_clusters[index]

#else

// SPC_SAMPLE gives a trilinear vec4 from a pool's cube array of one part, which is a constant such
// as SPC_RADIANCE. `at` is a direction and a cube index. SPC_GATHER gives four distance texels.
#define spc_sample_radiance(pool, at, lod) SPC_SAMPLE(SPC_RADIANCE, pool, at, lod)
#define spc_sample_irradiance(pool, at, lod) SPC_SAMPLE(SPC_IRRADIANCE, pool, at, lod)
#define spc_sample_distance(pool, at, lod) SPC_SAMPLE(SPC_DISTANCE, pool, at, lod)
#define spc_sample_bounds(pool, at, lod) SPC_SAMPLE(SPC_BOUNDS, pool, at, lod)
#define spc_gather_distance(pool, at) SPC_GATHER(pool, at)

#endif

#ifndef SPC_FIELD
#define SPC_FIELD(index, field) SPC_RECORD(index).field
#endif
