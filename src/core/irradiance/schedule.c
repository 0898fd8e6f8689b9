#include "core/irradiance/schedule.h"

#include "core/memory.h"
#include "core/set.h"

// A block whose light has changed by this share starts its cycle again, and shows each step's result. After a smaller
// change it shows only whole cycles, which have no new noise. Less makes light shimmer; more makes it lag.
static const float URGENT_CHANGE = 0.1f;

// A change whose effect on a block is under this share is ignored there.
static const double LEAST_EFFECT = 0.001;

// A block's rank is its change, or this for a cycle that only needs finishing. It halves at NEAR_CELLS of level 0
// from the nearest eye, and doubles after PATIENCE frames, so that none starves.
static const double REFINING_RANK = 0.02, NEAR_CELLS = 16, PATIENCE = 8;

// Sweeps after the last new direct light. This many leave 4% of the light unfound where the albedo is 0.95; those that
// follow an idle sweep cost next to nothing.
enum { SWEEPS = 64 };

// While there are rays to trace, sweeps get one part in SWEEP_PART of the budget, and at most EARLY_SWEEPS in a frame.
enum { SWEEP_PART = 4, EARLY_SWEEPS = 2 };

enum { LINKS_PER_RAY = 96 };  // that a GPU follows in the time of one ray

// Shown light approaches the result exponentially, with this many time constants in the set's fade_seconds.
static const float FADE_RATE = 4;

bool spci_create_schedule(spci_schedule *schedule, const spc_allocator *allocator) {
  const size_t count = spci_blocks_for(schedule->volume->desc.max_samples);
  schedule->blocks = spci_allocate(allocator, count * sizeof *schedule->blocks);
  schedule->ranks = spci_allocate(allocator, count * sizeof *schedule->ranks);
  schedule->jobs = spci_allocate(allocator, count * sizeof *schedule->jobs);
  return schedule->blocks && schedule->ranks && schedule->jobs;
}

void spci_destroy_schedule(spci_schedule *schedule, const spc_allocator *allocator) {
  spci_release(allocator, schedule->blocks);
  spci_release(allocator, schedule->ranks);
  spci_release(allocator, schedule->jobs);
}

void spci_schedule_region(spci_schedule *schedule, const spci_region_slot *region) {
  const bool filled = region->header.filled;
  for (uint32_t i = 0; i < spci_blocks_for(region->header.sample_count); i++) {
    schedule->blocks[region->first_block + i] = (spci_block_state){.has_planes = filled,
                                                                   .needs_planes = true,
                                                                   .needs_links = true,
                                                                   .steps_done = schedule->steps,
                                                                   .change = filled && !schedule->has_changed ? 0 : 1};
  }
}

// `point` is in metres from the lattice's origin.
static double distance_to(const spci_sample_block *block, spci_vec point) {
  const spci_vec outside = {spci_max(spci_max(block->low[0] - point.x, point.x - block->high[0]), 0),
                            spci_max(spci_max(block->low[1] - point.y, point.y - block->high[1]), 0),
                            spci_max(spci_max(block->low[2] - point.z, point.z - block->high[2]), 0)};
  return spci_length(outside);
}

void spci_note_change(spci_schedule *schedule, const spci_change *change) {
  const spc_irradiance *volume = schedule->volume;
  const spci_vec centre = spci_sub(spci_vec_of(change->centre), spci_vec_of(volume->lattice.origin));
  schedule->has_changed = true;
  for (uint32_t i = 0; i < volume->block_end; i++) {
    const double distance = distance_to(&volume->blocks[i], centre);
    const double nearness = 1 / spci_max(distance / change->radius, 1), effect = nearness * nearness;
    if (effect < LEAST_EFFECT) continue;
    spci_block_state *block = &schedule->blocks[i];
    block->change = (float)spci_min(block->change + effect * change->amount, 1);
    schedule->light_jumped |= !change->geometry && effect * change->amount > URGENT_CHANGE;
    block->needs_links |= change->geometry;
    block->needs_planes |= change->geometry && distance < change->radius + 2 * volume->blocks[i].cell;
  }
}

void spci_note_new_index(spci_schedule *schedule) {
  for (uint32_t i = 0; i < schedule->volume->block_end; i++) {
    spci_block_state *block = &schedule->blocks[i];
    if (!block->has_direct) continue;
    block->needs_links = true;
    block->change = (float)spci_max(block->change, LEAST_EFFECT);
  }
}

static bool is_pending(const spci_schedule *schedule, uint32_t index) {
  const spci_block_state *block = &schedule->blocks[index];
  return schedule->volume->blocks[index].used && (block->change > 0 || block->steps_done < schedule->steps);
}

static bool starts_cycle(const spci_schedule *schedule, const spci_block_state *block) {
  return block->steps_done == schedule->steps || block->change > URGENT_CHANGE;
}

static double rank_of(const spci_schedule *schedule, const spc_set *set, uint32_t index) {
  const spci_sample_block *where = &schedule->volume->blocks[index];
  const spci_block_state *block = &schedule->blocks[index];
  double distance = INFINITY;
  for (uint32_t i = 0; i < set->eye_count; i++) {
    distance =
        spci_min(distance, distance_to(where, spci_sub(set->eyes[i], spci_vec_of(schedule->volume->lattice.origin))));
  }
  const double need = block->change + (block->steps_done < schedule->steps ? REFINING_RANK : 0);
  return need * (1 + block->frames_waited / PATIENCE) /
         (1 + distance / (NEAR_CELLS * schedule->volume->lattice.spacing));
}

// Links are chosen by the planes of the samples that they end at, so those that have none get them before all else.
static uint32_t rank_blocks(spci_schedule *schedule, const spc_set *set, bool *planes_only) {
  uint32_t count = 0;
  *planes_only = false;
  for (uint32_t i = 0; i < schedule->volume->block_end; i++) {
    *planes_only |= is_pending(schedule, i) && !schedule->blocks[i].has_planes;
  }
  for (uint32_t i = 0; i < schedule->volume->block_end; i++) {
    if (!is_pending(schedule, i) || (*planes_only && schedule->blocks[i].has_planes)) continue;
    schedule->ranks[count++] = (spci_heap_item){-rank_of(schedule, set, i), i};
    schedule->blocks[i].frames_waited++;
  }
  return count;
}

// The job that a block would have, with up to `steps` steps.
static fill_job job_for(const spci_schedule *schedule, uint32_t index, uint32_t steps) {
  const spci_block_state *block = &schedule->blocks[index];
  if (!steps) return (fill_job){.block = index, .flags = FILL_PLANES};
  const bool starts = starts_cycle(schedule, block);
  const uint32_t first = starts ? 0 : block->steps_done, left = schedule->steps - first;
  const float urgency = !starts                         ? block->urgency
                        : !block->has_direct            ? 1
                        : block->change > URGENT_CHANGE ? fminf(2 * block->change, 1)
                                                        : 0;
  const uint32_t flags = (block->needs_planes ? FILL_PLANES : 0) | (block->needs_links ? FILL_LINKS : 0);
  return (fill_job){.block = index,
                    .flags = starts ? flags : 0,
                    .steps = first | (steps < left ? steps : left) << 16,
                    .share = steps < left ? urgency : 1};
}

static uint64_t write_jobs(spci_schedule *schedule, uint32_t step_rays, uint32_t count, uint32_t steps) {
  uint64_t rays = 0;
  for (uint32_t i = 0; i < count; i++) {
    const fill_job *job = &schedule->jobs[i];
    schedule->jobs[i] = job_for(schedule, schedule->ranks[i].probe, steps);
    rays += (job->flags & FILL_PLANES ? FILL_ROUND_RAYS : 0) +
            (job->flags & FILL_LINKS ? schedule->links + FILL_NEIGHBOURS : 0) +
            (uint64_t)(job->steps >> 16) * step_rays;
  }
  return rays * FILL_BLOCK_SAMPLES;
}

static void finish_job(spci_schedule *schedule, const fill_job *job) {
  spci_block_state *block = &schedule->blocks[job->block];
  const uint32_t first = job->steps & 0xffff, steps = job->steps >> 16;
  block->has_planes = true;
  block->needs_planes &= !(job->flags & FILL_PLANES);
  block->needs_links &= !(job->flags & FILL_LINKS);
  block->frames_waited = 0;
  if (!steps) return;
  block->change = first ? block->change : 0;
  block->urgency = job->share;
  block->steps_done = first + steps;
  block->has_direct = true;
  if (job->share == 0 && !job->flags) return;
  schedule->forced_until = schedule->sweep + 1;
  schedule->sweeps_left = SWEEPS;
}

uint32_t spci_plan_jobs(spci_schedule *schedule, spc_set *set, uint32_t step_rays) {
  bool planes_only;
  schedule->light_jumped = false;
  uint32_t count = set->rays_left ? rank_blocks(schedule, set, &planes_only) : 0;
  if (!count) return 0;
  const uint64_t budget = set->rays_left - (planes_only ? 0 : set->rays_left / SWEEP_PART);
  uint32_t steps = planes_only ? 0 : schedule->steps;
  uint64_t rays = write_jobs(schedule, step_rays, count, steps);
  while (rays > budget && steps > 1) rays = write_jobs(schedule, step_rays, count, steps /= 2);
  while (rays > budget && count > 1) {
    const uint32_t fewer = (uint32_t)spci_max((double)count * (double)budget / (double)rays, 1);
    spci_select(schedule->ranks, count, fewer - 1);
    rays = write_jobs(schedule, step_rays, count = fewer, steps);
  }
  for (uint32_t i = 0; i < count; i++) finish_job(schedule, &schedule->jobs[i]);
  set->rays_left -= rays < budget ? rays : budget;
  return count;
}

static bool has_pending(const spci_schedule *schedule) {
  for (uint32_t i = 0; i < schedule->volume->block_end; i++) {
    if (is_pending(schedule, i)) return true;
  }
  return false;
}

spci_sweeps spci_plan_sweeps(spci_schedule *schedule, spc_set *set) {
  const uint32_t blocks = schedule->volume->block_end,
                 block_rays = FILL_BLOCK_SAMPLES * schedule->links / LINKS_PER_RAY;
  if (!blocks) schedule->sweeps_left = 0;
  if (!blocks || !schedule->sweeps_left || !set->rays_left) return (spci_sweeps){0};
  const uint32_t further = (uint32_t)spci_min((double)(set->rays_left - 1) / block_rays, (double)SWEEPS * blocks);
  const uint32_t affordable = further + 1;
  const uint32_t start = schedule->sweep_block < blocks ? schedule->sweep_block : 0;
  const uint32_t most = has_pending(schedule) ? EARLY_SWEEPS : SWEEPS;
  spci_sweeps plan = {.first_block = start, .first = schedule->sweep, .count = 1};
  const uint32_t frames = (blocks + affordable - 1) / affordable, share = (blocks + frames - 1) / frames;
  plan.block_count = share < blocks - start ? share : blocks - start;
  const uint32_t whole = affordable / blocks;
  if (plan.block_count == blocks) plan.count = (uint32_t)spci_min(spci_min(most, schedule->sweeps_left), whole);
  plan.fade = schedule->sweeps_left == plan.count ? 1 : fminf(FADE_RATE * set->fade_step * (float)frames, 1);
  schedule->sweep_block = (start + plan.block_count) % blocks;
  schedule->sweep += schedule->sweep_block ? 0 : plan.count;
  schedule->sweeps_left -= schedule->sweep_block ? 0 : plan.count;
  const uint64_t rays = (uint64_t)plan.count * plan.block_count * block_rays;
  set->rays_left -= rays < set->rays_left ? rays : set->rays_left;
  return plan;
}

float spci_backlog(const spci_schedule *schedule) {
  uint64_t blocks = 0, steps = 0;
  for (uint32_t i = 0; i < schedule->volume->block_end; i++) {
    const spci_block_state *block = &schedule->blocks[i];
    blocks += schedule->volume->blocks[i].used;
    if (is_pending(schedule, i)) steps += schedule->steps - (block->change > 0 ? 0 : block->steps_done);
  }
  // The sweeps count as one more step.
  return blocks ? ((float)steps / (float)blocks + (float)schedule->sweeps_left / SWEEPS) / (float)(schedule->steps + 1)
                : 0;
}
