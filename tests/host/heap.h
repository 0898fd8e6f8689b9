// A device allocator that counts what the library takes, and can be difficult.
#ifndef TESTS_HOST_HEAP_H
#define TESTS_HOST_HEAP_H

#include "gpu/gpu.h"

typedef struct host_heap {
  const gpu *g;
  bool poison;  ///< fills what it can map with ones, which are NaN in every float format
  bool split;   ///< has no memory that is both local to the device and mapped
  bool full;    ///< refuses everything
  uint64_t bytes;
  uint32_t live;
  uint32_t made;
  uint64_t offsets;  ///< every size and alignment asked for, ORed
} host_heap;

/// Gives out memory at offsets that are not 0.
spc_vk_allocator host_heap_allocator(host_heap *heap);

#endif
