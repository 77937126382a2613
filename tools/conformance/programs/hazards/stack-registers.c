// On x86-64, clang allows a global register variable only in the stack pointer and the frame pointer.
// FLAGS: -fno-omit-frame-pointer
// PLATFORMS: x86-64
int printf(const char *, ...);
#define APART __attribute__((noinline))

register unsigned long stack asm("rsp");
register unsigned long frame asm("rbp");
static volatile int calls;

APART void count(void) { calls++; }

// A path that needs no frame of its own still reads the frame pointer.
APART int is_below(unsigned long callers, int choice) {
  if (choice & 1) return frame < callers;
  count();
  count();
  return 2 * (stack < callers) + (stack <= frame);
}

APART int holds(int size) {
  unsigned long above = frame;
  volatile char bytes[size];
  bytes[0] = 1;
  count();
  return (unsigned long)bytes < above && stack <= (unsigned long)bytes;
}

int main(void) {
  for (int round = 1; round < 5; round++) printf("%d %d\n", is_below(frame, round), holds(100 * round));
  return 0;
}
