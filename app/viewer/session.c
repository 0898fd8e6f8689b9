#include "viewer/session.h"

#include <stdarg.h>
#include <stdio.h>

void session_say(session *s, const char *format, ...) {
  fault line;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line.text, sizeof line.text, format, arguments);
  va_end(arguments);
  fault_set(&s->message, "%s", line.text);
  fprintf(stderr, "specula: %s\n", s->message.text);
  s->message_time = glfwGetTime();
  s->redraw = true;
}
