#include <stdio.h>
#include <stdlib.h>

static void elsewhere(void) {
  puts("diverted");
  exit(0);
}

// Finds its own saved return address on the stack, and replaces it.
__attribute__((noinline)) static void overwrite(void) {
  void *volatile local;
  void *volatile *word = &local;
  __asm__("" : "+r"(word));
  puts("overwriting");
  fflush(stdout);
  void *address = __builtin_return_address(0);
  do word++;
  while (*word != address);
  *word = elsewhere;
}

int main(void) {
  overwrite();
  puts("returned");
  return 0;
}
