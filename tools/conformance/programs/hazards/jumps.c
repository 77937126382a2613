// Jump tables, computed goto, inline assembly that jumps, and setjmp.
int printf(const char *, ...);
#define APART __attribute__((noinline))
volatile int seen;

#define CASES(extra)                      \
  switch (choice) {                       \
    case 0: seen += 3; extra; break;      \
    case 1: seen *= 5; break;             \
    case 2: seen ^= 77; seen++; break;    \
    case 3: seen -= choice * seen; break; \
    case 4: seen <<= 2; break;            \
    case 5: seen |= 9; seen--; break;     \
    case 6: seen = -seen; break;          \
    case 7: seen = seen / 3; break;       \
    case 8: seen = seen + 17; break;      \
    case 9: seen = seen % 11; break;      \
    case 10: seen = seen & 0x5a; break;   \
    case 11: seen = ~seen; break;         \
    case 12: seen = seen >> 1; break;     \
    case 13: seen = seen * seen; break;   \
    case 14: seen = choice; break;        \
  }

APART void table(int choice) { CASES() }

// The size of the assembly is unknown, so the table's entries stay wide.
APART void table_with_assembly(int choice) { CASES(__asm__ volatile("nop")) }

// Each case starts with the same comparison, but Thumb1's compact table destroys the flags.
APART void table_of_tests(int choice, int value) {
  switch (choice) {
    case 0: if (value < 0) seen += 3; break;
    case 1: if (value < 0) seen *= 5; break;
    case 2: if (value < 0) seen ^= 77; break;
    case 3: if (value < 0) seen = -seen; break;
    case 4: if (value < 0) seen <<= 2; break;
    case 5: if (value < 0) seen |= 9; break;
  }
}

APART int interpret(const unsigned char *code) {
  static void *const handlers[] = {&&add, &&twice, &&stop};
  int value = 1;
  goto *handlers[*code++];
add:
  value += *code++;
  goto *handlers[*code++];
twice:
  value *= 2;
  goto *handlers[*code++];
stop:
  return value;
}

#if defined __x86_64__ || defined __i386__
#define JUMP "jmp %l0"
#elif defined __riscv
#define JUMP "j %l0"
#elif defined __hexagon__
#define JUMP "jump %l0"
#else
#define JUMP "b %l0"
#endif

APART int assembly_goto(int value) {
  __asm__ goto(JUMP :::: skipped);
  seen = value;
skipped:
  return value + seen;
}

// Only the assembly refers to the label, which is also the next block.
APART int assembly_goto_next(int value) {
  __asm__ goto(JUMP :::: next);
next:
  return value + 1;
}

#ifndef __hexagon__
#include <setjmp.h>
static jmp_buf place;
APART void leave(int value) { longjmp(place, value); }
APART int returns_twice(int value) {
  volatile int visits = value;
  if (setjmp(place) < 3) leave(++visits);
  return visits;
}
#else
int returns_twice(int value) { return value; }
#endif

int main(int count, char **arguments) {
  for (int choice = 0; choice < 16; choice++) {
    table(choice);
    table_with_assembly(choice);
    table_of_tests(choice, -count);
    printf("%d ", seen);
  }
  const unsigned char code[] = {0, 4, 1, 1, 0, count, 2};
  printf("%d %d %d\n", interpret(code), assembly_goto(count), assembly_goto_next(count));
  printf("%d\n", returns_twice(count - 1));
  return 0;
}
