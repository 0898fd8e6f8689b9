// sample_points.comp, as an HLSL engine would write it.
#define SPC_IRRADIANCE_LAYOUT 0, 0
#include "specula/irradiance.hlsl"

struct Point {
  float4 position, normal, geometric_normal, to_eye, result;
};
[[vk::binding(1, 0)]] RWStructuredBuffer<Point> points;

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  Point p = points[thread.x];
  points[thread.x].result = spc_irradiance_at(p.position.xyz, p.normal.xyz, p.geometric_normal.xyz, p.to_eye.xyz);
}
