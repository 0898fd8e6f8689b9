#include "core/probe_text.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/decimal.h"
#include "core/error.h"

typedef enum kind { DOUBLE, FLOAT, SIGNED, MASK, USER, FLAG, CHOICE } kind;

typedef struct setting {
  const char *name;
  size_t offset;
  kind kind;
  uint32_t count;
  const char *words[5];  ///< for a flag or a choice, by value
} setting;

#define FIELD(name) #name, offsetof(spc_probe_desc, name)

static const setting settings[] = {
    {FIELD(shape), CHOICE, 1, {"box", "sphere"}},
    {FIELD(position), DOUBLE, 3, {0}},
    {FIELD(rotation), DOUBLE, 4, {0}},
    {FIELD(capture_offset), DOUBLE, 3, {0}},
    {FIELD(box_size), FLOAT, 3, {0}},
    {FIELD(radius), FLOAT, 1, {0}},
    {FIELD(blend_distance), FLOAT, 1, {0}},
    {FIELD(intensity), FLOAT, 1, {0}},
    {FIELD(range), FLOAT, 1, {0}},
    {FIELD(priority), SIGNED, 1, {0}},
    {FIELD(parallax), CHOICE, 1, {"none", "shape", "distance"}},
    {FIELD(update), CHOICE, 1, {"once", "on_change", "always", "on_request"}},
    {FIELD(capture_mask), MASK, 1, {0}},
    {FIELD(receive_mask), MASK, 1, {0}},
    {FIELD(enabled), FLAG, 1, {"false", "true"}},
    {FIELD(diffuse), FLAG, 1, {"false", "true"}},
    {FIELD(fallback), FLAG, 1, {"false", "true"}},
    {FIELD(user), USER, 1, {0}},
};

enum { SETTING_COUNT = sizeof settings / sizeof *settings };

_Static_assert(sizeof(spc_shape) == sizeof(uint32_t), "choices are stored as 32 bits");

static spci_decimal print_value(const setting *field, const void *values, uint32_t i) {
  spci_decimal out = {{0}};
  switch (field->kind) {
    case DOUBLE:
      return spci_print_decimal(((const double *)values)[i], false);
    case FLOAT:  // The size that its shape does not use was never checked.
      return spci_print_decimal(isfinite(((const float *)values)[i]) ? ((const float *)values)[i] : 0, true);
    case SIGNED:
      return spci_print_decimal(*(const int32_t *)values, false);
    case MASK:
      return spci_print_decimal(*(const uint32_t *)values, false);
    case USER:
      snprintf(out.text, sizeof out.text, "%" PRIu64, *(const uint64_t *)values);
      break;
    case FLAG:
      snprintf(out.text, sizeof out.text, "%s", field->words[*(const bool *)values]);
      break;
    case CHOICE:
      snprintf(out.text, sizeof out.text, "%s", field->words[*(const uint32_t *)values]);
      break;
  }
  return out;
}

void spci_print_probe(const spc_probe_desc *desc, char text[SPCI_PROBE_TEXT_BYTES]) {
  const char *end = text + SPCI_PROBE_TEXT_BYTES;  // The longest text takes under 700.
  for (const setting *field = settings; field < settings + SETTING_COUNT; field++) {
    text += snprintf(text, (size_t)(end - text), "%s%s", field == settings ? "" : "\n", field->name);
    for (uint32_t i = 0; i < field->count; i++) {
      text +=
          snprintf(text, (size_t)(end - text), " %s", print_value(field, (const char *)desc + field->offset, i).text);
    }
  }
}

// Moves past `word` if the text starts with the whole of it.
static bool take_word(const char **text, const char *word) {
  const size_t length = strcspn(*text, " \r\n");
  if (length != strlen(word) || memcmp(*text, word, length) != 0) return false;
  *text += length;
  return true;
}

static bool parse_word(const setting *field, const char **text, void *value) {
  for (uint32_t i = 0; field->words[i]; i++) {
    if (!take_word(text, field->words[i])) continue;
    if (field->kind == FLAG) *(bool *)value = i != 0;
    if (field->kind == CHOICE) *(uint32_t *)value = i;
    return true;
  }
  return false;
}

static bool parse_user(const char **text, uint64_t *value) {
  if (**text < '0' || **text > '9') return false;
  char *end;
  errno = 0;
  *value = strtoull(*text, &end, 10);
  *text = end;
  return errno == 0;
}

static bool is_whole(double number, double low, double high) {
  return number >= low && number <= high && number == floor(number);
}

static bool parse_value(const setting *field, const char **text, void *values, uint32_t i) {
  if (field->words[0]) return parse_word(field, text, values);
  if (field->kind == USER) return parse_user(text, values);
  double number;
  if (!spci_parse_decimal(text, &number)) return false;
  if (field->kind == DOUBLE) {
    ((double *)values)[i] = number;
  } else if (field->kind == FLOAT && fabs(number) <= FLT_MAX) {
    ((float *)values)[i] = (float)number;
  } else if (field->kind == SIGNED && is_whole(number, INT32_MIN, INT32_MAX)) {
    *(int32_t *)values = (int32_t)number;
  } else if (field->kind == MASK && is_whole(number, 0, UINT32_MAX)) {
    *(uint32_t *)values = (uint32_t)number;
  } else {
    return false;
  }
  return true;
}

static bool parse_values(const setting *field, const char *text, spc_probe_desc *desc) {
  for (uint32_t i = 0; i < field->count; i++) {
    if (*text != ' ') return false;
    text += strspn(text, " ");
    if (!parse_value(field, &text, (char *)desc + field->offset, i)) return false;
  }
  text += strspn(text, " \r");
  return *text == '\n' || *text == '\0';
}

// What follows the name on its line, or null.
static const char *find_line(const char *text, const char *name) {
  while (!take_word(&text, name)) {
    text = strchr(text, '\n');
    if (!text) return NULL;
    text++;
  }
  return text;
}

spc_result spci_parse_probe(const char *text, spc_probe_desc *desc, spc_error *error) {
  *desc = spc_default_probe_desc();
  for (const setting *field = settings; field < settings + SETTING_COUNT; field++) {
    const char *values = find_line(text, field->name);
    if (!values || !parse_values(field, values, desc)) {
      return spci_fail(error, SPC_ERROR_CORRUPT, "the probe's %s is %s", field->name, values ? "malformed" : "missing");
    }
  }
  return spc_check_probe(desc, error) == SPC_OK ? SPC_OK : SPC_ERROR_CORRUPT;
}
