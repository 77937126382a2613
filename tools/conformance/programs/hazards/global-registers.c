// A variable in a register, which calls and inline assembly read and write with no operand to say so.
// FLAGS: -ffixed-x20
// PLATFORMS: aarch64 riscv64
int printf(const char *, ...);
#define APART __attribute__((noinline))

register long shared asm("x20");
static volatile unsigned long seen, ends;

APART void look(void) { seen = seen * 31 + shared; }
APART void look_with(long extra) { seen = seen * 31 + shared + extra; }
APART void bump(void) { shared += 7; }
APART void end(void) { ends++; }

// Both arms write the same value, but each must do so above its call.
APART void write_then_call(int choice, long *out) {
  if (choice > 3) {
    if (choice & 1) {
      *out = 1;
      shared = 5;
      look();
    }
  } else {
    shared = 5;
    look_with(1);
  }
  end();
}

// Both arms read it, one above a call that changes it.
APART long read_around_call(int choice) {
  long value;
  if (choice & 2) {
    value = shared + 3;
    bump();
  } else {
    look();
    value = shared + 3;
  }
  end();
  return value;
}

// The sums look alike, and are not.
APART void sum_again(void) {
  look_with(shared + 40);
  bump();
  look_with(shared + 40);
}

// Only the caller reads what the early exit writes.
APART long write_then_return(long value) {
  if (value & 1) {
    shared = value;
    return 0;
  }
  look();
  shared = value + 1;
  return seen;
}

APART void change_in_assembly(void) {
  look_with(shared + 9);
#ifdef __riscv
  asm volatile("addi x20, x20, 1");
#else
  asm volatile("add x20, x20, 1");
#endif
  // In the same block, llc's own scheduler would move this read above the assembly.
  if (ends) look_with(shared + 9);
}

int main(void) {
  long callers = shared, out = 0;
  for (int round = 0; round < 8; round++) {
    shared = round + 100;
    write_then_call(round, &out);
    long value = read_around_call(round);
    sum_again();
    write_then_return(round);
    change_in_assembly();
    seen %= 1000003;
    printf("%ld %lu %ld\n", value, seen, shared);
  }
  shared = callers;
  return 0;
}
