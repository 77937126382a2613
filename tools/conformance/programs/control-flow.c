// Shapes that are rare in other programs: interpreters, early exits, and paths that need no frame.

#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static unsigned sum;
static volatile unsigned never = 0xdeadbeef;

APART void note(unsigned value) { sum = sum * 31 + value; }
APART void fill(unsigned *slot, unsigned value) { *slot = value * 7; }

#ifndef __AMDGCN__
// The two accumulators trade places, so each of their PHIs reads the other.
APART unsigned threaded(const unsigned char *code, unsigned a, unsigned b) {
  static const void *const labels[] = {&&add, &&swap, &&mix, &&skip, &&call, &&stop};
  unsigned spare;
#define NEXT goto *labels[*code++]
  NEXT;
add: a += b; NEXT;
swap: spare = a; a = b; b = spare; NEXT;
mix: b ^= a << 3; NEXT;
skip: if (a & 1) NEXT; b++; NEXT;
call: note(a); NEXT;
stop: return a - b;
}
#endif

APART unsigned switched(const unsigned char *code, unsigned a, unsigned b) {
  for (;;) {
    unsigned old = a;
    a = b;
    b = old;
    switch (*code++) {
    case 0: a += b; break;
    case 1: break;
    case 2: b ^= a << 3; break;
    case 3: if (a & 1) b += 5; break;
    case 4: note(old); break;
    case 5: return a - b;
    default: __builtin_unreachable();
    }
  }
}

APART unsigned early_return(unsigned a, unsigned b) {
  if (a < b) return a + 1;
  note(a);
  return a ^ b;
}

APART void two_guards(const unsigned *p, unsigned a) {
  if (!(a & 1)) return;
  if (*p & 2) {
    note(a);
    note(*p);
    sum++;
  }
}

APART unsigned escaping(unsigned *given, unsigned a) {
  unsigned local, *p = given;
  if (a & 1) return 0;
  if (a & 2) fill(p = &local, a);
  return *p;
}

APART unsigned call_in_loop(unsigned count) {
  if (count > 9) return 1;
  for (unsigned i = 0; i < count; i++) note(i);
  return 2;
}

APART unsigned loop_with_exits(const unsigned char *code, unsigned count) {
  if (count < 3) return 7;
  for (unsigned i = 0; i < count; i++) {
    if (code[i] == 5) break;
    note(code[i]);
    if (sum % 11 == 0) break;
  }
  return 9;
}

APART unsigned checked(unsigned a) {
  if (a == never) abort();
  return a * 3;
}

APART unsigned tangled(unsigned a) {
  if (a & 8) return a;
  if (a & 1) goto second;
first:
  note(a++);
second:
  note(a * 2);
  if (a % 5) goto first;
  return a;
}

APART unsigned aligned(unsigned a) {
  if (a & 4) return 3;
  _Alignas(64) unsigned slot;
  fill(&slot, a);
  return slot;
}

int main(void) {
  unsigned char code[41];
  unsigned state = 1;
  for (unsigned round = 0; round < 64; round++) {
    for (unsigned i = 0; i < 40; i++) code[i] = ((state = state * 1103515245 + 12345) >> 16) % 5;
    code[40] = code[round % 41] = 5;
#ifndef __AMDGCN__
    note(threaded(code, round, state));
#endif
    note(switched(code, round, state));
    note(early_return(round, state % 64));
    two_guards(&state, round);
    note(escaping(&state, round));
    note(call_in_loop(round % 16));
    note(loop_with_exits(code, round % 40));
    note(checked(round) + tangled(round) + aligned(round));
  }
  printf("checksum = %X\n", sum);
  return 0;
}
