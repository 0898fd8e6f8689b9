#include "base/fault.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/progress.h"

// Names come from users' files, so they may hold line breaks or terminal escapes.
static void format_line(fault *line, const char *format, va_list arguments) {
  vsnprintf(line->text, sizeof line->text, format, arguments);
  for (char *c = line->text; *c; c++) {
    if (iscntrl((unsigned char)*c)) *c = ' ';
  }
}

bool fault_set_list(fault *why, const char *format, va_list arguments) {
  fault line;  // an argument may be why->text itself
  format_line(&line, format, arguments);
  *why = line;
  return false;
}

bool fault_set(fault *why, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fault_set_list(why, format, arguments);
  va_end(arguments);
  return false;
}

bool fault_within(fault *why, const char *format, ...) {
  fault context;
  va_list arguments;
  va_start(arguments, format);
  format_line(&context, format, arguments);
  va_end(arguments);
  return fault_set(why, "%s: %s", context.text, why->text);
}

bool library_ok(spc_result result, const spc_error *error, fault *why) {
  return result == SPC_OK || fault_set(why, "%s", error->text);
}

void fault_warn(const char *format, ...) {
  fault line;
  va_list arguments;
  va_start(arguments, format);
  format_line(&line, format, arguments);
  va_end(arguments);
  progress_clear();
  fprintf(stderr, "specula: warning: %s\n", line.text);
}
