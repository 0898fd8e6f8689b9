#include "core/heap.h"

static bool above(spci_ranked a, spci_ranked b) { return (a.key > b.key) | ((a.key == b.key) & (a.probe < b.probe)); }

static void sink(spci_heap *heap, uint32_t at, spci_ranked item) {
  for (uint32_t child = 2 * at + 1; child < heap->count; child = 2 * at + 1) {
    if (child + 1 < heap->count) child += above(heap->items[child + 1], heap->items[child]);
    if (!above(heap->items[child], item)) break;
    heap->items[at] = heap->items[child];
    at = child;
  }
  heap->items[at] = item;
}

void spci_heap_order(spci_heap *heap) {
  for (uint32_t at = heap->count / 2; at-- > 0;) sink(heap, at, heap->items[at]);
}

void spci_heap_replace_top(spci_heap *heap, spci_ranked item) { sink(heap, 0, item); }

uint32_t spci_heap_pop(spci_heap *heap) {
  const uint32_t top = heap->items[0].probe;
  heap->count--;
  sink(heap, 0, heap->items[heap->count]);
  return top;
}
