#version 450
// Gives a sample up to four planes that bound what it sees of the cells around it. Each ray's hit offers its triangle's
// plane, and the one that best matches what all the rays found is taken, four times over. A wall is thus exact at any
// angle and however thin, whichever way it is wound, and a chair's leg takes no plane. Then it finds their feet.
#extension GL_GOOGLE_include_directive : require
#include "vulkan/irradiance/work.glsl"
#include "vulkan/irradiance/rays.glsl"

layout(local_size_x = FILL_ROUND_RAYS) in;

// Cells along an axis within which planes are judged. With less, too few rays meet a wall that cuts a far corner of the
// sample's own cells. A plane must come within MARGIN of those.
const float REACH = 1.6, MARGIN = 0.1;

// A plane gains the length of each ray that it rightly hides, as a share of the ray's length within REACH. It loses
// this much for a length that it wrongly hides, and for a hit. Less cuts across open space; more lets light round the
// wall beside a window.
const float HIDING_COST = 0.25, HIDDEN_HIT_COST = 0.1;

// The costs are this much lower for a wall, which is a plane that rays also meet beyond REACH, and lower still for a
// sample out of doors. Outside a building's corner, a plane hides more wrongly than rightly, but it must be taken.
const float WALL_COST = 0.05, OUT_OF_DOORS_COST = 0.005;

const float HIT_TOLERANCE = 0.04, LEAST_GAIN = 0.005, GAIN_STEPS = 4096.0;

// A ray is open if it passes this many cells of level 0, or this share of the coarsest cell, which is about as large as
// the scene. The second keeps a coarse volume from taking its one room for a cushion.
const float OPEN_CELLS = 3.0, OPEN_TOP_CELLS = 0.25;

// A sample is buried, as in a wall or a cushion, if under the first share of its rays are open and over the second meet
// the backs of triangles. Backs alone would bury every room that is wound inside out.
const float BURIED_OPEN_SHARE = 0.2, BURIED_BACK_SHARE = 0.3;

// It is cramped, as between two cushions, if under this share of its rays go that part of an open ray's length. Less
// leaves black blots around cracks; more would take in a room's corners, from which an eighth of rays leave.
const float CRAMPED_SHARE = 0.1, ROOMY_DISTANCE = 1.0 / 3.0;

// It is shut in if under this share are open, and out of doors if over this share meet the sky.
const float SHUT_IN = 0.03, OUT_OF_DOORS = 0.3;

// Cells between a foot and its surface. Less puts feet in grooves, which makes blotches; more misses nearby light.
const float FOOT_GAP = 0.1;

// A dynamic instance gives a plane only where it is flat for this many cells, as a door is. It moves through coarse
// cells, where the planes of a curved one would draw patches on it. More lets light through a small door.
const float MIN_DYNAMIC_FLAT = 0.5;

// A sample is inside a dynamic instance, however large, if over this share of its rays meet the backs of those.
const float INSIDE_DYNAMIC = 0.7;

const float FAR = 1e6;  // cells
const float GOLDEN_TURN = 0.381966;

shared vec4 rays[FILL_ROUND_RAYS];     // to the edge of REACH; then how many times that it went
shared float limits[FILL_ROUND_RAYS];  // the share that the planes so far leave in view
shared bool dynamic_hits[FILL_ROUND_RAYS];
shared uint best[4], open_rays, roomy_rays, back_hits, dynamic_backs, sky_rays, served_hits;
shared vec4 planes[4];

// The share of a ray that lies before a plane, which is a normal away from the sample and a distance.
float share_before(vec4 plane, vec3 ray) {
  float approach = dot(plane.xyz, ray);
  return approach > max(plane.w, 1e-9) ? plane.w / approach : 1.0;
}

bool is_out_of_doors() { return float(sky_rays) > OUT_OF_DOORS * float(FILL_ROUND_RAYS); }

float gain_of(vec4 plane, uint count) {
  float gain = 0.0, cost = 0.0;
  bool wall = false;
  for (uint i = 0u; i < count; i++) {
    vec4 ray = rays[i];
    float limit = limits[i], before = share_before(plane, ray.xyz), hit = ray.w - HIT_TOLERANCE;
    gain += max(limit - max(before, ray.w), 0.0);
    cost += HIDING_COST * max(min(limit, ray.w) - before, 0.0);
    cost += ray.w < 1.0 && before < hit && limit >= hit ? HIDDEN_HIT_COST : 0.0;
    wall = wall || (ray.w > 1.0 && abs(dot(plane.xyz, ray.xyz) * ray.w - plane.w) < HIT_TOLERANCE / 4.0);
  }
  return gain - cost * (is_out_of_doors() ? OUT_OF_DOORS_COST : wall ? WALL_COST : 1.0);
}

// Whether a dynamic hit far enough from `own` lies on its plane too.
bool is_flat(vec4 plane, vec3 own, uint count) {
  bool found = false;
  for (uint i = 0u; i < count; i++) {
    vec3 hit = rays[i].xyz * rays[i].w;
    found = found || (dynamic_hits[i] && abs(dot(plane.xyz, hit) - plane.w) < HIT_TOLERANCE / 8.0 &&
                      distance(hit, own) > MIN_DYNAMIC_FLAT);
  }
  return found;
}

// Whether a surface near the sample takes light from it, for want of a finer one.
bool serves(Sample s, vec3 offset) {
  uint corner = s.level > 0u ? spc_find_corner(2 * s.place + ivec3(round(2.0 * offset)), s.level - 1u) : 0u;
  return corner == 0u || volume_words[corner] == 0u;
}

// Cells to a plane's foot, which stops short of anything in the way. It is negative if no surface there takes light
// from the sample.
float find_foot(Sample s, vec4 plane) {
  vec3 offset = plane.xyz * plane.w;
  float cells = -1.0;
  // A loop that runs at most once, because some drivers run both sides of a branch.
  for (bool wanted = plane.w < dot(abs(plane.xyz), vec3(1)) && serves(s, offset); wanted; wanted = false) {
    SpcProxyHit hit = spc_trace_proxy(sample_ray(s.position, plane.xyz, plane.w * s.cell, 0.5));
    cells = max(hit.distance / s.cell - FOOT_GAP, 0.0);
  }
  return cells;
}

void store_planes(Sample s) {
  float open_share = float(open_rays) / float(FILL_ROUND_RAYS);
  bool buried = open_share < BURIED_OPEN_SHARE && float(back_hits) > BURIED_BACK_SHARE * float(FILL_ROUND_RAYS);
  buried = buried || float(dynamic_backs) > INSIDE_DYNAMIC * float(FILL_ROUND_RAYS);
  bool cramped = float(roomy_rays) < CRAMPED_SHARE * float(FILL_ROUND_RAYS);
  if (buried || cramped) planes[0] = vec4(0);
  if (buried) planes[1] = vec4(0);
  uvec4 words = uvec4(0);
  for (uint i = 0u; i < 4u; i++) {
    vec3 normal = round(planes[i].xyz * SPC_SIGNED_BYTE_SCALE) + SPC_SIGNED_BYTE_ZERO;
    float least = planes[i].xyz != vec3(0) ? 1.0 : 0.0;  // a distance of 0 marks a sample with no weight
    words |= uvec4(normal, clamp(planes[i].w * SPC_PLANE_STEPS, least, 255.0)) << (8u * i);
  }
  volume_vectors[record_of(s.index)] = words;
  bool enclosed = buried || cramped || open_share < SHUT_IN;
  bool few_rays = enclosed || is_out_of_doors() || (s.level > 0u && served_hits == 0u);
  work[WORK_PLACES(push.capacity) + s.index].w = s.level | (few_rays ? WORK_FEW_RAYS : 0u);
}

void main() {
  Sample s = group_sample();
  if (!s.exists || (group_job().flags & FILL_PLANES) == 0u) return;
  uint lane = gl_LocalInvocationIndex;
  vec3 direction = direction_at(1.0 - float(2u * lane + 1u) / float(FILL_ROUND_RAYS), GOLDEN_TURN * float(lane));
  SpcProxyHit hit = spc_trace_proxy(sample_ray(s.position, direction, SPC_NO_LIMIT, 0.5));
  float reach = REACH / max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
  float cells = min(hit.distance, reach * s.cell) / s.cell;
  bool near = hit.distance < reach * s.cell;
  SpcProxySurface surface = SpcProxySurface(-direction, false, false, 0.0);
  if (spc_found(hit)) surface = spc_proxy_surface(hit, direction);
  vec3 away = -surface.normal;
  vec4 plane = vec4(away, cells * dot(away, direction));
  near = near && plane.w < dot(abs(away), vec3(1)) + MARGIN;
  rays[lane] = vec4(direction * reach, min(hit.distance, FAR * s.cell) / (reach * s.cell));
  limits[lane] = 1.0;
  dynamic_hits[lane] = surface.dynamic;
  if (lane < 4u) {
    best[lane] = 0u;
    planes[lane] = vec4(0, 0, 0, 2);
  }
  if (lane == 0u) open_rays = roomy_rays = back_hits = dynamic_backs = sky_rays = served_hits = 0u;
  barrier();
  float top_cell = exp2(float(volume_vectors[SPC_IRRADIANCE_TABLE].w - 1u));
  float open_distance = min(OPEN_CELLS, OPEN_TOP_CELLS * top_cell) * finest_cell();
  if (hit.distance > open_distance) atomicAdd(open_rays, 1u);
  if (hit.distance > ROOMY_DISTANCE * open_distance) atomicAdd(roomy_rays, 1u);
  if (surface.back) atomicAdd(back_hits, 1u);
  if (surface.back && surface.dynamic) atomicAdd(dynamic_backs, 1u);
  if (!spc_found(hit)) atomicAdd(sky_rays, 1u);
  if (cells * REACH < reach && serves(s, cells * direction)) atomicAdd(served_hits, 1u);
  bool on_flat = is_flat(plane, cells * direction, near && surface.dynamic ? FILL_ROUND_RAYS : 0u);
  near = near && (on_flat || !surface.dynamic);
  barrier();
  for (uint i = 0u; i < 4u; i++) {
    // A plane is no use once its own ray is hidden.
    near = near && limits[lane] > rays[lane].w + HIT_TOLERANCE / 4.0;
    float gain = gain_of(plane, near ? FILL_ROUND_RAYS : 0u);
    uint bid = gain > LEAST_GAIN ? uint(gain * GAIN_STEPS) * FILL_ROUND_RAYS + lane : 0u;
    if (bid != 0u) atomicMax(best[i], bid);
    barrier();
    if (bid != 0u && bid == best[i]) planes[i] = plane;
    near = near && best[i] != 0u;
    barrier();
    limits[lane] = min(limits[lane], share_before(planes[i], direction * reach));
    barrier();
  }
  if (lane == 0u) store_planes(s);
  barrier();
  vec4 plane_of_lane = lane < 4u ? planes[lane] : vec4(0);
  // Along the normal as it is stored, since that is where rays will start.
  plane_of_lane.xyz = round(plane_of_lane.xyz * SPC_SIGNED_BYTE_SCALE) / SPC_SIGNED_BYTE_SCALE;
  float foot = find_foot(s, plane_of_lane);
  if (lane < 4u) work_words[4u * (WORK_FEET(push.capacity) + s.index) + lane] = floatBitsToUint(foot);
}
