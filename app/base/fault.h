// The one line that says why something failed: the file, the place, the cause and the way out.
#ifndef APP_BASE_FAULT_H
#define APP_BASE_FAULT_H

#include <specula/specula.h>
#include <stdarg.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fault {
  char text[1024];
} fault;

/// Sets the text and returns false, for `return fault_set(...)`. Control characters become spaces.
bool fault_set(fault *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// As fault_set, for a function that takes a format of its own.
bool fault_set_list(fault *why, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/// Puts "context: " before the text and returns false.
bool fault_within(fault *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// True for SPC_OK; otherwise the library's words become the fault.
bool library_ok(spc_result result, const spc_error *error, fault *why);

/// Prints "specula: warning: ..." on standard error, as one line.
void fault_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#ifdef __cplusplus
}
#endif

#endif
