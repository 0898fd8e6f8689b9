// Progress of long work, on standard error. A terminal gets one line that rewrites itself; a log
// gets a plain line every ten seconds. Quick work shows nothing. Call from one thread at a time.
#ifndef APP_BASE_PROGRESS_H
#define APP_BASE_PROGRESS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Reports that `done` of `total` parts of `task`, such as "Capturing probes", are finished.
/// It is cheap to call often. Reaching the total clears the line.
void progress_show(const char *task, uint64_t done, uint64_t total);

/// Clears the line, before other text is printed.
void progress_clear(void);

#ifdef __cplusplus
}
#endif

#endif
