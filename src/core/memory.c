#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"

spc_result spci_check_allocator(const spc_allocator *allocator, spc_error *error) {
  if (!allocator->allocate == !allocator->release) return SPC_OK;
  return spci_fail(error, SPC_ERROR_ARGUMENT, "allocator needs both allocate and release, or neither");
}

void *spci_allocate(const spc_allocator *allocator, size_t bytes) {
  if (!allocator->allocate) return calloc(1, bytes);
  void *memory = allocator->allocate(allocator->user, bytes);
  if (memory) memset(memory, 0, bytes);
  return memory;
}

void spci_release(const spc_allocator *allocator, void *memory) {
  if (!memory) return;
  if (allocator->release) {
    allocator->release(allocator->user, memory);
  } else {
    free(memory);
  }
}
