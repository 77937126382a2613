/* What the `trace-calls` pass of authored.config.ts calls. */
#include <stdio.h>
#include <stdlib.h>

static const char *first;
static long calls, depth;

long trace_enter(const char *name, long marker) {
  if (marker != -123456789) abort();
  if (!first) first = name;
  calls++;
  return ++depth;
}

/* It gets what `trace_enter` gave to the same call. */
void trace_leave(long expected) {
  if (depth-- != expected) abort();
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "%s was first, and %ld calls were %s\n", first, calls, depth == 0 ? "balanced" : "unbalanced");
}
