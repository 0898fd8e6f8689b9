// A binary heap of probes, for picking the first few of many without sorting them all.
#ifndef SPECULA_CORE_HEAP_H
#define SPECULA_CORE_HEAP_H

#include <specula/specula.h>

typedef struct spci_ranked {
  double key;
  uint32_t probe;
} spci_ranked;

/// The largest key is on top, at items[0]; among equal keys, the lowest probe.
typedef struct spci_heap {
  uint32_t count;
  spci_ranked items[SPC_MAX_RECORDS];
} spci_heap;

/// Adds an item in no order. Call spci_heap_order after the last.
static inline void spci_heap_append(spci_heap *heap, double key, uint32_t probe) {
  heap->items[heap->count++] = (spci_ranked){key, probe};
}

void spci_heap_order(spci_heap *heap);
void spci_heap_replace_top(spci_heap *heap, spci_ranked item);

/// Removes the top item and returns its probe.
uint32_t spci_heap_pop(spci_heap *heap);

#endif
