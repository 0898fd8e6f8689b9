#define SPC_HLSL
#include "specula.glsl"
