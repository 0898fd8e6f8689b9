#include "viewer/session.h"

#include <stdarg.h>
#include <stdio.h>

void session_say(session *s, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fault_set_list(&s->message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "specula: %s\n", s->message.text);
  s->message_time = glfwGetTime();
  s->redraw = true;
}
