#version 450
// One Jacobi sweep: each sample's light becomes its direct light, plus what the surfaces at its kept hits reflect.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/irradiance/work.glsl"
#include "vulkan/irradiance/light.glsl"
#include "vulkan/irradiance/link.glsl"

layout(local_size_x = FILL_BLOCK_SAMPLES) in;

// A workgroup is idle if no sample's light changes by this share. Much less, and rounding would keep it busy.
const float SETTLED = 0.004;

// An idle workgroup takes part in one sweep of this many, until all are idle in that one. Less lets a few slow samples,
// as in a white cupboard, keep the whole volume at work; more holds up light that takes many bounces to arrive.
const uint REST_SWEEPS = 8u;

const uint GROUP_SAMPLES = FILL_BLOCK_SAMPLES / WORK_BOUNCE_SLICES;

shared RaySums later_slices[FILL_BLOCK_SAMPLES - GROUP_SAMPLES];

uint busy_word() {
  return 4u * (WORK_BUSY_SWEEPS(push.capacity) + push.first_block + gl_WorkGroupID.x) + gl_WorkGroupID.y;
}

bool takes_part() {
  bool waking = push.sweep % REST_SWEEPS == 0u && work_words[WORK_LAST_BUSY_SWEEP] + REST_SWEEPS >= push.sweep;
  return push.forced != 0u || waking || work_words[busy_word()] + 1u >= push.sweep;
}

RaySums sum_links(Sample s, uint slice, uint count) {
  RaySums sums = RaySums(mat3x4(0), mat3x4(0), mat3x4(0), vec4(0));
  // Each link is read a turn early, so that the wait for it overlaps the work on the one before.
  uvec2 next = links[interleaved(s.index, slice, push.links)];
  for (uint i = slice; i < count; i += WORK_BOUNCE_SLICES) {
    Link link = unpack_link(next);
    next = links[interleaved(s.index, min(i + WORK_BOUNCE_SLICES, count - 1u), push.links)];
    uint at = total_light_of(link.index);
    uvec4 second = work[at + 1u];
    vec3 light = spc_unscaled_light(work[at], second, spc_normal_terms(link.normal)).rgb * uintBitsToFloat(second.w);
    vec4 radiance = vec4(link.colour * light, 1);
    sums.positive += outerProduct(radiance, max(link.direction, 0.0));
    sums.negative += outerProduct(radiance, max(-link.direction, 0.0));
    sums.products += outerProduct(radiance, link.direction * link.direction.yzx);
    sums.spread += spread_terms(radiance.rgb, 1.0);
  }
  return sums;
}

void store_total(Sample s, RaySums sums) {
  for (uint i = gl_LocalInvocationIndex; i < FILL_BLOCK_SAMPLES - GROUP_SAMPLES; i += GROUP_SAMPLES) {
    RaySums more = later_slices[i];
    sums = RaySums(sums.positive + more.positive, sums.negative + more.negative, sums.products + more.products,
                   sums.spread + more.spread);
  }
  Light bounced = light_of(sums), direct = load_light(direct_light_of(s.index));
  Light light = weighted_sum(direct, 1.0, bounced, 1.0);
  light.noise = length(vec2(direct.noise, bounced.noise));
  float before = uintBitsToFloat(work[total_light_of(s.index) + 1u].w);
  if (abs(peak_of(light) - before) > SETTLED * before) {
    work_words[WORK_LAST_BUSY_SWEEP] = work_words[busy_word()] = push.sweep;
  }
  store_light(next_light_of(s.index), light);
}

void main() {
  if (!takes_part()) return;
  uint lane = gl_LocalInvocationIndex, slice = lane / GROUP_SAMPLES;
  Sample s = read_sample((push.first_block + gl_WorkGroupID.x) * FILL_BLOCK_SAMPLES + gl_WorkGroupID.y * GROUP_SAMPLES +
                         lane % GROUP_SAMPLES);
  bool lit = has_light(direct_light_of(s.index));
  RaySums sums = sum_links(s, slice, lit ? link_count(s) : 0u);
  if (slice > 0u) later_slices[lane - GROUP_SAMPLES] = sums;
  barrier();
  // A loop that runs at most once, because some drivers run both sides of a branch.
  for (bool stores = lit && slice == 0u; stores; stores = false) store_total(s, sums);
}
