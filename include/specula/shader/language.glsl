// What lets one source serve as GLSL and, with SPC_HLSL defined, as HLSL.
#ifndef SPECULA_LANGUAGE_GLSL
#define SPECULA_LANGUAGE_GLSL

#ifdef SPC_HLSL
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define ivec3 int3
#define uvec2 uint2
#define uvec3 uint3
#define uvec4 uint4
#define mix lerp
#define inversesqrt rsqrt
#define findLSB firstbitlow
#define floatBitsToUint asuint
#define uintBitsToFloat asfloat
#define SPC_BRANCH [branch]
#define SPC_LOOP [loop]
#elif defined(GL_EXT_control_flow_attributes) && !defined(SPC_OPENGL)
#extension GL_EXT_control_flow_attributes : enable
#define SPC_BRANCH [[dont_flatten]]
#define SPC_LOOP [[dont_unroll]]
#else
#define SPC_BRANCH
#define SPC_LOOP
#endif

#endif
