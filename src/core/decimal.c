// Only the radix character depends on the locale, so the C library is never asked to read one.
#include "core/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 80, MAX_EXPONENT = 100000 };

static const char digits[] = "0123456789";

static spci_decimal print_digits(double value, int precision) {
  char local[64];
  snprintf(local, sizeof local, "%.*g", precision, value);
  const size_t whole = strspn(local, "0123456789e+-");
  const char *fraction = local + whole + strcspn(local + whole, digits);
  spci_decimal decimal;
  snprintf(decimal.text, sizeof decimal.text, "%.*s%s%s", (int)whole, local, *fraction ? "." : "", fraction);
  return decimal;
}

spci_decimal spci_print_decimal(double value, bool single) {
  for (int precision = single ? 6 : 15; precision < 17; precision++) {
    const spci_decimal decimal = print_digits(value, precision);
    const char *text = decimal.text;
    double back;
    if (spci_parse_decimal(&text, &back) && (single ? (float)back == (float)value : back == value)) return decimal;
  }
  return print_digits(value, 17);
}

static bool parse_exponent(const char **text, long *exponent) {
  *exponent = 0;
  if (**text != 'e' && **text != 'E') return true;
  const char *sign = *text + 1;
  if (strspn(sign + (*sign == '-' || *sign == '+'), digits) == 0) return false;
  char *end;
  *exponent = strtol(sign, &end, 10);
  *text = end;
  return *exponent > -MAX_EXPONENT && *exponent < MAX_EXPONENT;
}

bool spci_parse_decimal(const char **text, double *value) {
  const size_t sign = **text == '-' || **text == '+';
  const size_t whole = sign + strspn(*text + sign, digits);
  const char *fraction = *text + whole + ((*text)[whole] == '.');
  const size_t places = strspn(fraction, digits);
  const char *end = fraction + places;
  long exponent;
  if (whole + places == sign || whole + places > MAX_DIGITS || !parse_exponent(&end, &exponent)) return false;

  char plain[MAX_DIGITS + 16];
  snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)whole, *text, (int)places, fraction, exponent - (long)places);
  *value = strtod(plain, NULL);
  *text = end;
  return isfinite(*value);
}
