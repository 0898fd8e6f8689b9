#include "core/irradiance/face_budget.h"

// Faces get one part in USUAL_PART of the rays if they need it, and one in REPAID_PART while they take a loan back.
enum { USUAL_PART = 3, REPAID_PART = 2 };

// A loan is one part in this many of what the stale cubes take, so a few probes hardly wait. With a smaller loan the
// first cubes keep the old bounced light for a whole round; with a larger one, reflections are slow to start.
enum { LOAN_PART = 3 };

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t part_of(uint64_t rays, uint64_t parts) { return rays / parts + (rays % parts > 0); }

void spci_start_lending(spci_face_budget *budget) { budget->lending |= !budget->lent; }

uint64_t spci_face_share(spci_face_budget *budget, uint64_t rays, uint64_t due, uint64_t stale) {
  const uint64_t usual = part_of(rays, USUAL_PART);
  if (!rays || !due) return 0;
  if (due <= usual) {  // something other than rays limits the faces, so they could never make up for a wait
    *budget = (spci_face_budget){0};
    return due;
  }
  budget->lending = budget->lending && budget->lent + usual <= stale / LOAN_PART;
  if (budget->lending) {
    budget->lent += usual;
    return 0;
  }
  const uint64_t repaid = least(budget->lent, least(due, part_of(rays, REPAID_PART)) - usual);
  budget->lent -= repaid;
  return usual + repaid;
}
