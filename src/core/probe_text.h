// A probe's description as text, for SPC_KEY_PROBE: a line for each setting, its name then its values.
#ifndef SPECULA_CORE_PROBE_TEXT_H
#define SPECULA_CORE_PROBE_TEXT_H

#include <specula/specula.h>

#define SPCI_PROBE_TEXT_BYTES 1024

/// `desc` must be valid. Its pool is left out, since that is the loading host's to choose.
void spci_print_probe(const spc_probe_desc *desc, char text[SPCI_PROBE_TEXT_BYTES]);

/// Skips settings that it does not know, so a later version may add some that are safe to ignore.
spc_result spci_parse_probe(const char *text, spc_probe_desc *desc, spc_error *error);

#endif
