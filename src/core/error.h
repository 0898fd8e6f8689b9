// Reporting a failure to the host.
#ifndef SPECULA_CORE_ERROR_H
#define SPECULA_CORE_ERROR_H

#include <specula/specula.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define SPCI_PRINTF __attribute__((format(gnu_printf, 3, 4)))
#elif defined(__GNUC__)
#define SPCI_PRINTF __attribute__((format(printf, 3, 4)))
#else
#define SPCI_PRINTF
#endif

/// Describes the failure in `error`, if the host gave one, and returns `result`.
spc_result spci_fail(spc_error *error, spc_result result, const char *format, ...) SPCI_PRINTF;

/// Returns from the caller with the result of a call that failed.
#define SPCI_TRY(call)                   \
  do {                                   \
    const spc_result tried_ = (call);    \
    if (tried_ != SPC_OK) return tried_; \
  } while (0)

/// Returns SPC_ERROR_ARGUMENT from a caller that has an `error`, unless the condition holds.
#define SPCI_REQUIRE(condition, ...)                                            \
  do {                                                                          \
    if (!(condition)) return spci_fail(error, SPC_ERROR_ARGUMENT, __VA_ARGS__); \
  } while (0)

#endif
