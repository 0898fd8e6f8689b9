// Which shown probes may continue each other's rays. Kept up to date as probes come, go and move,
// so that a table only copies it.
#ifndef SPECULA_CORE_NEIGHBOURS_H
#define SPECULA_CORE_NEIGHBOURS_H

#include "core/volume.h"

#define SPCI_NO_SEAT 0xffffu
#define SPCI_SEAT_WORDS (SPC_MAX_RECORDS / 64)

/// One probe that has distance to trace.
typedef struct spci_seat {
  const spci_volume *volume;  ///< its slot's; null if the seat is free
  spci_vec centre;
  double reach;  ///< bounding radius with blend distance and slack
  spci_vec capture;
  float blend_distance;
  float slack;
  uint32_t probe;
  bool moved;     ///< since its touches were found
  bool unsorted;  ///< a probe has left `nearest`, and another may deserve the place
  uint16_t count;
  uint16_t nearest[SPC_MAX_NEIGHBOURS];
  float distances[SPC_MAX_NEIGHBOURS];  ///< squared, between capture positions
} spci_seat;

typedef struct spci_neighbours {
  uint32_t count;   ///< seats ever used
  uint32_t cursor;  ///< where the search for moved probes goes on
  bool unsorted;    ///< some seat is
  spci_seat seats[SPC_MAX_RECORDS];
  uint64_t touches[SPC_MAX_RECORDS][SPCI_SEAT_WORDS];  ///< a bit for each pair
} spci_neighbours;

/// Adds a probe and returns its seat. `volume` must stay until it leaves.
uint16_t spci_take_seat(spci_neighbours *all, uint32_t probe, const spc_probe_desc *desc, const spci_volume *volume,
                        spci_vec capture);

/// Notes a new shape or capture position, for spci_follow_moves.
void spci_move_seat(spci_neighbours *all, uint16_t seat, const spc_probe_desc *desc, spci_vec capture);

void spci_leave_seat(spci_neighbours *all, uint16_t seat);

/// Finds the neighbours of a few of the probes that moved, in turn, so that a ship full of probes
/// costs a frame no more than a few do.
void spci_follow_moves(spci_neighbours *all);

/// Fills the places that probes have left in the lists.
void spci_refill_neighbours(spci_neighbours *all);

#endif
