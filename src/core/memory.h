// The host's heap.
#ifndef SPECULA_CORE_MEMORY_H
#define SPECULA_CORE_MEMORY_H

#include <specula/specula.h>

/// Refuses an allocator that has only one of its two functions.
spc_result spci_check_allocator(const spc_allocator *allocator, spc_error *error);

/// Zeroed memory, or null.
void *spci_allocate(const spc_allocator *allocator, size_t bytes);

/// Accepts null. `allocator` may lie inside `memory`.
void spci_release(const spc_allocator *allocator, void *memory);

#endif
