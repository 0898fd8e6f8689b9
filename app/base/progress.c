#include "base/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double TERMINAL_SECONDS = 0.2, LOG_SECONDS = 10;

static atomic_bool line_shown;
static double last_shown;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void progress_clear(void) {
  if (atomic_exchange(&line_shown, 0)) fputs("\r\033[K", stderr);
}

void progress_show(const char *task, uint64_t done, uint64_t total) {
  if (done >= total) {
    progress_clear();
    return;
  }
  const int terminal = isatty(STDERR_FILENO);
  if (!last_shown) last_shown = now();
  if (now() - last_shown < (terminal ? TERMINAL_SECONDS : LOG_SECONDS)) return;
  last_shown = now();
  fprintf(stderr, terminal ? "\r%s: %d%%\033[K" : "%s: %d%%\n", task, (int)(100.0 * (double)done / (double)total));
  line_shown = terminal;
}
