// Numbers as text that reads back exactly, with a point whatever the host's locale.
#ifndef SPECULA_CORE_DECIMAL_H
#define SPECULA_CORE_DECIMAL_H

#include <stdbool.h>

typedef struct spci_decimal {
  char text[32];
} spci_decimal;

/// As few digits as give back the finite `value`, or its nearest float if `single`.
spci_decimal spci_print_decimal(double value, bool single);

/// Reads a finite number at `*text` and moves past it.
bool spci_parse_decimal(const char **text, double *value);

#endif
