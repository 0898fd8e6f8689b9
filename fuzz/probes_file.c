// Parses a probes file. What it accepts must be writable, and what is written must be accepted.
#include <stdlib.h>

#include "scene/probe_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  probe_list list, again;
  fault why;
  if (!probe_list_parse(data, size, &list, &why)) return 0;
  char *text;
  size_t length;
  if (!probe_list_format(&list, &text, &length, &why)) abort();
  if (!probe_list_parse(text, length, &again, &why) || again.count != list.count) abort();
  free(text);
  probe_list_free(&again);
  probe_list_free(&list);
  return 0;
}
