// The shader include, bound to the view's probes. Include it after pass.glsl.
layout(constant_id = REFLECT_CONSTANT_POOLS) const uint POOLS = 4u;
#define SPC_SET 1
#define SPC_POOLS POOLS
#include "specula/specula.glsl"
