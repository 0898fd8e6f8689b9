// A check as one HTML page, with no script and nothing to fetch.
#ifndef APP_SURVEY_REPORT_H
#define APP_SURVEY_REPORT_H

#include "survey/check.h"

/// The file appears whole or not at all.
bool report_write(check *c, const char *title, const char *path, fault *why);

#endif
