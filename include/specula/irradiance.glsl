// Sampling the irradiance volume, for GLSL 4.30 or later, GLSL ES 3.00 and, with SPC_HLSL defined, HLSL. It stands
// alone, or beside specula.glsl.
//
//   vec4 diffuse = spc_irradiance_at(position, normal, geometric_normal, to_eye);
//   vec3 irradiance = diffuse.rgb + other_irradiance * (1.0 - diffuse.a);
//
// Positions are in metres from spc_vk_irradiance_view.origin, and directions are unit vectors.
//
// Resources. Define one of these first:
//   SPC_IRRADIANCE_LAYOUT  the layout qualifiers of spc_vk_irradiance_view.buffer, such as `set = 2, binding = 1`;
//                          in HLSL, the arguments of vk::binding, such as `1, 2`
//   SPC_IRRADIANCE_VECTOR(index) and SPC_IRRADIANCE_WORD(index), which read the same bytes as a uvec4 and as a uint
#ifndef SPECULA_IRRADIANCE_GLSL
#define SPECULA_IRRADIANCE_GLSL

#include "shader/language.glsl"
#include "irradiance_layout.h"

#if defined(SPC_IRRADIANCE_LAYOUT) && defined(SPC_HLSL)
[[vk::binding(SPC_IRRADIANCE_LAYOUT)]] StructuredBuffer<uint4> spc_irradiance_vectors;
#define SPC_IRRADIANCE_VECTOR(index) spc_irradiance_vectors[index]
#define SPC_IRRADIANCE_WORD(index) spc_irradiance_vectors[(index) >> 2][(index) & 3u]
#elif defined(SPC_IRRADIANCE_LAYOUT)
layout(SPC_IRRADIANCE_LAYOUT, std430) readonly buffer spc_irradiance_vector_block { uvec4 spc_irradiance_vectors[]; };
layout(SPC_IRRADIANCE_LAYOUT, std430) readonly buffer spc_irradiance_word_block { uint spc_irradiance_words[]; };
#define SPC_IRRADIANCE_VECTOR(index) spc_irradiance_vectors[index]
#define SPC_IRRADIANCE_WORD(index) spc_irradiance_words[index]
#endif

#include "shader/irradiance_sample.glsl"
#include "shader/irradiance_cell.glsl"
#include "shader/irradiance_lookup.glsl"

#endif
