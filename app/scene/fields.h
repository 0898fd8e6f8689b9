// Typed fields of JSON objects. The first failure is kept and every getter returns its fallback on
// failure, so a reader fetches a run of fields and then checks once. An object may be null.
#ifndef APP_SCENE_FIELDS_H
#define APP_SCENE_FIELDS_H

#include <jansson.h>
#include <stdint.h>

#include "base/fault.h"

#define FIELD_NONE UINT32_MAX

typedef struct fields {
  fault *why;
  bool failed;
} fields;

/// Parses UTF-8, with or without a byte-order mark, into an object that the caller releases.
json_t *fields_parse(fields *f, const void *text, size_t size, size_t flags);

/// Fails, unless that has happened already. Returns false.
bool fields_fail(fields *f, const char *format, ...) __attribute__((format(printf, 2, 3)));

/// Takes the result of a call that reports to `f->why`. Returns it.
bool fields_check(fields *f, bool succeeded);

/// True if nothing has failed. Otherwise puts the place, such as `mesh 3 "door"`, before the text.
bool fields_within(fields *f, const char *kind, size_t index, const json_t *object);

/// Fails if the key is absent.
bool field_require(fields *f, const json_t *object, const char *key);

/// Null if absent.
json_t *field_object(fields *f, const json_t *object, const char *key);
json_t *field_array(fields *f, const json_t *object, const char *key);
const char *field_string(fields *f, const json_t *object, const char *key);

/// Also accepts 0 and 1, which is how Blender exports its booleans.
bool field_bool(fields *f, const json_t *object, const char *key, bool fallback);

/// Numbers must fit a float.
double field_number(fields *f, const json_t *object, const char *key, double fallback);
float field_float(fields *f, const json_t *object, const char *key, float fallback);
int64_t field_integer(fields *f, const json_t *object, const char *key, int64_t low, int64_t high, int64_t fallback);

/// 32 bits, as a signed or an unsigned number.
uint32_t field_mask(fields *f, const json_t *object, const char *key, uint32_t fallback);

/// Leaves `values` alone, and returns false, if the key is absent. `count` is at most 16.
bool field_numbers(fields *f, const json_t *object, const char *key, double *values, size_t count);
bool field_floats(fields *f, const json_t *object, const char *key, float *values, size_t count);

/// The place of the key's string among `names`, which end with null.
uint32_t field_choice(fields *f, const json_t *object, const char *key, const char *const *names, uint32_t fallback);

/// A place in an array of `count`; FIELD_NONE if `value` is null. `name` is for the message.
uint32_t fields_index(fields *f, const json_t *value, const char *name, size_t count);

#endif
