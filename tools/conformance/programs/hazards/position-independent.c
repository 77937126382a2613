// Addresses that are computed at run time: of globals, thread-locals, jump tables and constants.
// FLAGS: -fPIC
#include <stdarg.h>
int printf(const char *, ...);
#define APART __attribute__((noinline))

#ifdef __hexagon__
#define __thread
#endif

__thread int shared = 5;
static __thread int first = 6, second = 7;
int global = 8;
static int local = 9;
extern int other_name __attribute__((alias("global")));

APART int use_thread_locals(int step) { return (shared += step) + (first += step) * (second += step); }
APART int use_globals(int step) { return (other_name += step) + (local *= step); }

APART const char *choose(int choice) {
  switch (choice) {
    case 0: local++; return "zero";
    case 1: global--; return "one";
    case 2: shared++; return "two";
    case 3: first *= 2; return "three";
    case 4: second ^= 1; return "four";
    default: return "many";
  }
}

// It is set aside on ARM, and takes its alias along.
APART int add_first(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  return va_arg(arguments, int) + first + local + other_name;
}
int add_alias(int, ...) __attribute__((alias("add_first")));

int main(int count, char **arguments) {
  for (int choice = 0; choice < 6; choice++)
    printf("%s %d %d\n", choose(choice), use_thread_locals(count), use_globals(count + 1));
  printf("%d\n", add_alias(1, count));
  return 0;
}
