// ask.comp, as an HLSL engine would write it.
#define SPC_SET 1
#define SPC_POOLS 2
#include "specula/specula.hlsl"

#include "answer.glsl"

[[vk::binding(0, 0)]] StructuredBuffer<query> queries;
[[vk::binding(1, 0)]] RWStructuredBuffer<answer> answers;

[numthreads(QUERY_GROUP, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) { answers[thread.x] = answer_query(queries[thread.x]); }
