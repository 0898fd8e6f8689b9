#include "core/neighbours.h"

enum { MOVES_A_FRAME = 8 };

// Rooms are a wall apart. The gap allowed follows the smaller shape, so it holds in any unit.
static const double slack_in_radii = 0.25;

static bool precedes(const spci_neighbours *all, const spci_seat *seat, uint32_t place, uint16_t other,
                     float distance) {
  if (distance != seat->distances[place]) return distance < seat->distances[place];
  return all->seats[other].probe < all->seats[seat->nearest[place]].probe;
}

static void offer(const spci_neighbours *all, spci_seat *seat, uint16_t other) {
  const spci_vec between = spci_sub(all->seats[other].capture, seat->capture);
  const float distance = (float)spci_dot(between, between);
  uint32_t place = seat->count;
  if (place < SPC_MAX_NEIGHBOURS) {
    seat->count++;
  } else if (!precedes(all, seat, --place, other, distance)) {
    return;
  }
  for (; place > 0 && precedes(all, seat, place - 1, other, distance); place--) {
    seat->nearest[place] = seat->nearest[place - 1];
    seat->distances[place] = seat->distances[place - 1];
  }
  seat->nearest[place] = other;
  seat->distances[place] = distance;
}

static void withdraw(spci_neighbours *all, spci_seat *seat, uint16_t other) {
  uint16_t kept = 0;
  for (uint32_t place = 0; place < seat->count; place++) {
    if (seat->nearest[place] == other) continue;
    seat->nearest[kept] = seat->nearest[place];
    seat->distances[kept++] = seat->distances[place];
  }
  if (seat->count == SPC_MAX_NEIGHBOURS && kept < seat->count) seat->unsorted = all->unsorted = true;
  seat->count = kept;
}

static void flip_touch(spci_neighbours *all, uint16_t a, uint16_t b) {
  all->touches[a][b / 64] ^= UINT64_C(1) << b % 64;
  all->touches[b][a / 64] ^= UINT64_C(1) << a % 64;
}

static uint32_t lowest_bit(uint64_t word) {
#ifdef __GNUC__
  return (uint32_t)__builtin_ctzll(word);
#else
  return (uint32_t)ilogb((double)(word & (0 - word)));
#endif
}

static uint32_t list_touching(const spci_neighbours *all, uint16_t seat, uint16_t others[SPC_MAX_RECORDS]) {
  uint32_t count = 0;
  for (uint32_t first = 0; first < all->count; first += 64) {
    for (uint64_t word = all->touches[seat][first / 64]; word; word &= word - 1) {
      others[count++] = (uint16_t)(first + lowest_bit(word));
    }
  }
  return count;
}

static bool touch(const spci_seat *a, const spci_seat *b) {
  const spci_vec between = spci_sub(a->centre, b->centre);
  const double reach = a->reach + b->reach;
  if (spci_dot(between, between) > reach * reach) return false;
  return spci_volumes_touch(a->volume, b->volume, a->blend_distance + b->blend_distance + spci_min(a->slack, b->slack));
}

static void join(spci_neighbours *all, uint16_t index) {
  spci_seat *seat = &all->seats[index];
  for (uint16_t other = 0; other < (uint16_t)all->count; other++) {
    if (other == index || !all->seats[other].volume || !touch(seat, &all->seats[other])) continue;
    flip_touch(all, index, other);
    offer(all, seat, other);
    offer(all, &all->seats[other], index);
  }
  seat->moved = false;
}

static void part(spci_neighbours *all, uint16_t index) {
  uint16_t others[SPC_MAX_RECORDS];
  const uint32_t count = list_touching(all, index, others);
  for (uint32_t i = 0; i < count; i++) {
    flip_touch(all, index, others[i]);
    withdraw(all, &all->seats[others[i]], index);
  }
  all->seats[index].count = 0;
  all->seats[index].unsorted = false;
}

void spci_move_seat(spci_neighbours *all, uint16_t seat, const spc_probe_desc *desc, spci_vec capture) {
  spci_seat *moved = &all->seats[seat];
  const double radius = spci_bounding_radius(desc);
  moved->centre = moved->volume->centre;
  moved->capture = capture;
  moved->blend_distance = desc->blend_distance;
  moved->slack = (float)(slack_in_radii * radius);
  moved->reach = radius + moved->blend_distance + moved->slack;
  moved->moved = true;
}

uint16_t spci_take_seat(spci_neighbours *all, uint32_t probe, const spc_probe_desc *desc, const spci_volume *volume,
                        spci_vec capture) {
  uint16_t seat = 0;
  while (all->seats[seat].volume) seat++;
  if (seat == all->count) all->count++;
  all->seats[seat] = (spci_seat){.volume = volume, .probe = probe};
  spci_move_seat(all, seat, desc, capture);
  join(all, seat);
  return seat;
}

void spci_leave_seat(spci_neighbours *all, uint16_t seat) {
  part(all, seat);
  all->seats[seat].volume = NULL;
  all->seats[seat].moved = false;
}

void spci_follow_moves(spci_neighbours *all) {
  for (uint32_t seen = 0, followed = 0; seen < all->count && followed < MOVES_A_FRAME; seen++) {
    if (++all->cursor >= all->count) all->cursor = 0;
    if (!all->seats[all->cursor].moved) continue;
    part(all, (uint16_t)all->cursor);
    join(all, (uint16_t)all->cursor);
    followed++;
  }
}

static void refill(spci_neighbours *all, uint16_t index) {
  uint16_t others[SPC_MAX_RECORDS];
  const uint32_t count = list_touching(all, index, others);
  spci_seat *seat = &all->seats[index];
  seat->count = 0;
  seat->unsorted = false;
  for (uint32_t i = 0; i < count; i++) offer(all, seat, others[i]);
}

void spci_refill_neighbours(spci_neighbours *all) {
  if (!all->unsorted) return;
  for (uint32_t seat = 0; seat < all->count; seat++) {
    if (all->seats[seat].unsorted) refill(all, (uint16_t)seat);
  }
  all->unsorted = false;
}
