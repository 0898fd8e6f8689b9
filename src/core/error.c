#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

spc_result spci_fail(spc_error *error, spc_result result, const char *format, ...) {
  if (!error) return result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
  return result;
}
