#include "core/descriptor.h"

#include <string.h>

#include "core/error.h"

static uint32_t size_of(const void *desc) { return *(const uint32_t *)desc; }

static spc_result check_size(const void *theirs, const void *ours, const char *type, spc_error *error) {
  if (!theirs) return spci_fail(error, SPC_ERROR_ARGUMENT, "the %s is null", type);
  const uint32_t size = size_of(theirs);
  if (size <= sizeof size || size % sizeof size != 0) {
    return spci_fail(error, SPC_ERROR_ARGUMENT, "%s.size is %u; set it to sizeof(%s)", type, size, type);
  }
  if (size > size_of(ours)) {
    return spci_fail(error, SPC_ERROR_VERSION, "%s.size is %u, but this library knows %u bytes; link a newer one", type,
                     size, size_of(ours));
  }
  return SPC_OK;
}

static void copy_fields(void *to, const void *from, uint32_t size) {
  memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

spc_result spci_read_desc(void *ours, const void *theirs, const char *type, spc_error *error) {
  SPCI_TRY(check_size(theirs, ours, type, error));
  copy_fields(ours, theirs, size_of(theirs));
  return SPC_OK;
}

spc_result spci_write_desc(void *theirs, const void *ours, const char *type, spc_error *error) {
  SPCI_TRY(check_size(theirs, ours, type, error));
  copy_fields(theirs, ours, size_of(theirs));
  return SPC_OK;
}

void spci_fill_desc(void *theirs, size_t size, const void *defaults) {
  if (!theirs || size < sizeof(uint32_t)) return;
  memset(theirs, 0, size);
  memcpy(theirs, defaults, size < size_of(defaults) ? size : size_of(defaults));
  *(uint32_t *)theirs = (uint32_t)size;
}
