#define SPC_HLSL
#include "irradiance.glsl"
