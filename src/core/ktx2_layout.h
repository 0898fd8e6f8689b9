// What the KTX 2.0 reader and writer share.
#ifndef SPECULA_CORE_KTX2_LAYOUT_H
#define SPECULA_CORE_KTX2_LAYOUT_H

#include <specula/ktx2.h>

#define SPCI_KTX2_IDENTIFIER "\xabKTX 20\xbb\r\n\x1a\n"

enum { SPCI_KTX2_IDENTIFIER_BYTES = 12, SPCI_KTX2_HEADER_BYTES = 80, SPCI_KTX2_LEVEL_ENTRY_BYTES = 24 };

/// Checks the format and the counts, but no level. Impossible values give `malformed`.
spc_result spci_check_ktx2_shape(const spc_ktx2 *image, spc_result malformed, spc_error *error);

/// Checks that the key/value block holds nothing but whole pairs.
spc_result spci_check_ktx2_metadata(const spc_ktx2 *image, spc_result malformed, spc_error *error);

/// Copies the host's image to `ours`, at this library's size, and checks its shape and its levels.
spc_result spci_read_ktx2_desc(spc_ktx2 *ours, const spc_ktx2 *theirs, spc_error *error);

#endif
