// Writing KTX 2.0, with the basic block of the Khronos Data Format Specification 1.3.
#include <string.h>

#include "core/error.h"
#include "core/format.h"
#include "core/ktx2_layout.h"

enum { MAX_VALUE_BYTES = 1 << 24 };

// A sample's channel and qualifiers
enum { RED = 0, GREEN = 1, BLUE = 2, ALPHA = 15, EXPONENT = 0x20, SIGNED = 0x40, FLOAT = 0x80 };
enum { MODEL_RGBSDA = 1, MODEL_BC6H = 133, PRIMARIES_BT709 = 1, TRANSFER_LINEAR = 1, DESCRIPTOR_VERSION = 2 };

typedef struct sample {
  uint32_t offset, bits, channel, lower, upper;
} sample;

typedef struct descriptor {
  spc_format format;
  uint32_t count;
  sample samples[6];
} descriptor;

#define ONE 0x3f800000U  // as a float's bits
#define MINUS_ONE 0xbf800000U
#define UNORM16(index, channel) \
  { 16 * (index), 16, channel, 0, 65535 }
#define SFLOAT(bits, index, channel) \
  { (bits) * (index), bits, (channel) | FLOAT | SIGNED, MINUS_ONE, ONE }
#define UFLOAT(offset, bits, channel) \
  { offset, bits, (channel) | FLOAT, 0, ONE }
#define SHARED(channel) \
  {9 * (channel), 9, channel, 0, 8448}, { 27, 5, (channel) | EXPONENT, 15, 31 }

static const descriptor descriptors[] = {
    {SPC_FORMAT_R16, 1, {UNORM16(0, RED)}},
    {SPC_FORMAT_RG16F, 2, {SFLOAT(16, 0, RED), SFLOAT(16, 1, GREEN)}},
    {SPC_FORMAT_RGBA16, 4, {UNORM16(0, RED), UNORM16(1, GREEN), UNORM16(2, BLUE), UNORM16(3, ALPHA)}},
    {SPC_FORMAT_RGBA16F, 4, {SFLOAT(16, 0, RED), SFLOAT(16, 1, GREEN), SFLOAT(16, 2, BLUE), SFLOAT(16, 3, ALPHA)}},
    {SPC_FORMAT_RGBA32F, 4, {SFLOAT(32, 0, RED), SFLOAT(32, 1, GREEN), SFLOAT(32, 2, BLUE), SFLOAT(32, 3, ALPHA)}},
    {SPC_FORMAT_B10G11R11, 3, {UFLOAT(0, 11, RED), UFLOAT(11, 11, GREEN), UFLOAT(22, 10, BLUE)}},
    {SPC_FORMAT_RGB9E5, 6, {SHARED(RED), SHARED(GREEN), SHARED(BLUE)}},
    {SPC_FORMAT_BC6H, 1, {UFLOAT(0, 128, RED)}},
};

/// With no memory, only counts.
typedef struct output {
  uint8_t *memory;
  uint64_t at;
} output;

typedef struct pair_list {
  uint32_t count;
  spc_ktx2_pair pairs[SPC_KTX2_MAX_PAIRS];  ///< sorted by key
} pair_list;

/// Where the sections that the header points to came to lie.
typedef struct sections {
  uint64_t descriptor, metadata, metadata_end, levels[SPC_MAX_MIPS];
} sections;

static void put(output *out, const void *bytes, size_t size) {
  if (out->memory && size > 0) memcpy(out->memory + out->at, bytes, size);
  out->at += size;
}

static void put32(output *out, uint64_t value) {
  const uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
  put(out, bytes, sizeof bytes);
}

static void put64(output *out, uint64_t value) {
  put32(out, value);
  put32(out, value >> 32);
}

static void pad(output *out, uint32_t alignment) {
  while (out->at % alignment != 0) put(out, "", 1);
}

static void put_header(output *out, const spc_ktx2 *image, const sections *at) {
  const uint64_t words[] = {image->format,
                            spci_find_format(image->format)->word_bytes,
                            image->width,
                            image->height,
                            0,  // depth
                            image->layers,
                            image->faces,
                            image->mips,
                            image->supercompression,
                            at->descriptor,
                            at->metadata - at->descriptor,
                            at->metadata,
                            at->metadata_end - at->metadata};
  put(out, SPCI_KTX2_IDENTIFIER, SPCI_KTX2_IDENTIFIER_BYTES);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) put32(out, words[i]);
  put64(out, 0);  // The offset and the length of global data, which these schemes lack.
  put64(out, 0);
  for (uint32_t level = 0; level < image->mips; level++) {
    put64(out, at->levels[level]);
    put64(out, image->levels[level].size);
    put64(out, spc_ktx2_level_bytes(image, level));
  }
}

static void put_descriptor(output *out, const spci_format *format) {
  const descriptor *found = descriptors;
  while (found->format != format->format) found++;
  const uint32_t block_bytes = 24 + 16 * found->count;
  put32(out, 4 + block_bytes);
  put32(out, 0);  // Khronos's basic block
  put32(out, DESCRIPTOR_VERSION | block_bytes << 16);
  put32(out,
        (format->format == SPC_FORMAT_BC6H ? MODEL_BC6H : MODEL_RGBSDA) | PRIMARIES_BT709 << 8 | TRANSFER_LINEAR << 16);
  put32(out, (format->block_size - 1) | (format->block_size - 1) << 8);
  put64(out, format->block_bytes);  // one plane
  for (const sample *next = found->samples; next < found->samples + found->count; next++) {
    put32(out, next->offset | (next->bits - 1) << 16 | next->channel << 24);
    put32(out, 0);  // its position in the block
    put32(out, next->lower);
    put32(out, next->upper);
  }
}

static void put_pair(output *out, const spc_ktx2_pair *pair) {
  const size_t key_bytes = strlen(pair->key) + 1;
  put32(out, key_bytes + pair->value.size);
  put(out, pair->key, key_bytes);
  put(out, pair->value.data, pair->value.size);
  pad(out, 4);
}

// Runs twice: the pass that only counts finds the offsets that the header needs.
static void put_file(output *out, const spc_ktx2 *image, const pair_list *list, sections *at) {
  const spci_format *format = spci_find_format(image->format);
  put_header(out, image, at);
  at->descriptor = out->at;
  put_descriptor(out, format);
  at->metadata = out->at;
  for (uint32_t i = 0; i < list->count; i++) put_pair(out, &list->pairs[i]);
  at->metadata_end = out->at;
  for (uint32_t level = image->mips; level-- > 0;) {
    if (!image->supercompression) pad(out, format->block_bytes < 4 ? 4 : format->block_bytes);
    at->levels[level] = out->at;
    put(out, image->levels[level].data, image->levels[level].size);
  }
}

static spc_result set_pair(pair_list *list, spc_ktx2_pair pair, spc_error *error) {
  SPCI_REQUIRE(pair.key && *pair.key, "one of the pairs has no key");
  SPCI_REQUIRE((pair.value.data || pair.value.size == 0) && pair.value.size <= MAX_VALUE_BYTES,
               "one of the pairs has a value that is null or over %d bytes", MAX_VALUE_BYTES);
  uint32_t place = 0;
  while (place < list->count && strcmp(list->pairs[place].key, pair.key) < 0) place++;
  if (place == list->count || strcmp(list->pairs[place].key, pair.key) != 0) {
    SPCI_REQUIRE(list->count < SPC_KTX2_MAX_PAIRS, "there are more than %d pairs", SPC_KTX2_MAX_PAIRS);
    memmove(list->pairs + place + 1, list->pairs + place, (list->count++ - place) * sizeof pair);
  }
  list->pairs[place] = pair;
  return SPC_OK;
}

static spc_result gather_pairs(pair_list *list, const spc_ktx2 *image, const spc_ktx2_pair *pairs, uint32_t pair_count,
                               spc_error *error) {
  static const char writer[] = "Specula";
  SPCI_REQUIRE(pairs || pair_count == 0, "pairs is null, but pair_count is %u", pair_count);
  SPCI_TRY(spci_check_ktx2_metadata(image, SPC_ERROR_ARGUMENT, error));
  spc_ktx2_pair pair = {"KTXwriter", {writer, sizeof writer}};
  SPCI_TRY(set_pair(list, pair, error));
  for (size_t cursor = 0; spc_ktx2_next_pair(image, &cursor, &pair);) SPCI_TRY(set_pair(list, pair, error));
  for (uint32_t i = 0; i < pair_count; i++) SPCI_TRY(set_pair(list, pairs[i], error));
  return SPC_OK;
}

spc_result spc_write_ktx2(const spc_ktx2 *image, const spc_ktx2_pair *pairs, uint32_t pair_count, void *memory,
                          size_t capacity, size_t *written, spc_error *error) {
  spc_ktx2 ours;
  pair_list list = {0};
  SPCI_TRY(spci_read_ktx2_desc(&ours, image, error));
  SPCI_TRY(gather_pairs(&list, &ours, pairs, pair_count, error));
  sections at = {0};
  output counter = {0};
  put_file(&counter, &ours, &list, &at);
  if (counter.at > (memory ? capacity : SIZE_MAX)) {
    return spci_fail(error, SPC_ERROR_FULL, "capacity is %.0f bytes, but the file takes %.0f", (double)capacity,
                     (double)counter.at);
  }
  if (memory) put_file(&(output){memory, 0}, &ours, &list, &at);
  if (written) *written = (size_t)counter.at;
  return SPC_OK;
}
