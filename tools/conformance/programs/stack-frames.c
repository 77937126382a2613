// Frames of every shape: each function needs something different from the prologue and epilogue.
#include <alloca.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" : "+r"(value))

static volatile unsigned seed = 7;

OPAQUE void fill(unsigned *words, int count, unsigned value) {
  for (int i = 0; i < count; i++) words[i] = value = value * 33 + seed;
}

OPAQUE unsigned digest(const unsigned *words, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++) sum = sum * 31 + words[i];
  return sum;
}

OPAQUE unsigned variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  unsigned sum = 0;
  while (count--) sum = sum * 7 + va_arg(list, unsigned);
  va_end(list);
  return sum;
}

OPAQUE unsigned long long variadic_wide(int first, int second, int count, ...) {
  va_list list;
  va_start(list, count);
  unsigned words[5];
  fill(words, 5, first);
  unsigned long long sum = digest(words, 5) + second;
  while (count--) sum = sum * 7 + va_arg(list, unsigned long long);
  va_end(list);
  return sum;
}

// On 32-bit ARM all four argument registers hold the result, so none is free for the return address.
typedef unsigned quad __attribute__((vector_size(16)));

OPAQUE quad variadic_quad(int count, ...) {
  va_list list;
  va_start(list, count);
  unsigned first = va_arg(list, unsigned), second = va_arg(list, unsigned);
  va_end(list);
  return (quad){first, second, variadic(2, first, second), count};
}

struct medium { unsigned words[20]; };
struct large { unsigned words[600]; };

OPAQUE unsigned split(int first, struct medium value, int last) {
  value.words[first] += last;
  return digest(value.words, 20);
}

OPAQUE unsigned by_value(int first, int second, struct large value, int last) {
  return digest(value.words, 600) + first * second + last;
}

OPAQUE unsigned passes_structs(int a, int b, int c, int d, int e) {
  struct medium medium;
  struct large large;
  fill(medium.words, 20, a + b);
  fill(large.words, 600, c + d);
  return split(3, medium, e) + by_value(a, b, large, e) + medium.words[3];
}

OPAQUE unsigned variable_length(int count, int b, int c, int d, int e, int f) {
  volatile unsigned near = e, far[60];
  unsigned sum = 0;
  far[0] = b, far[59] = c;
  for (int round = 1; round < 4; round++) {
    unsigned words[count * round];
    fill(words, count * round, d);
    sum += digest(words, count * round) + variadic(6, near, far[0], far[59], d, e, f);
  }
  unsigned *more = alloca(count * 4);
  fill(more, count, f);
  return sum + digest(more, count);
}

OPAQUE unsigned aligned(int a, int b, int c, int d, int e) {
  _Alignas(64) unsigned words[9];
  uintptr_t address = (uintptr_t)words;
  KEEP(address);
  fill(words, 9, a + b + c + d);
  return digest(words, 9) + e + address % 64;
}

OPAQUE unsigned aligned_and_variable(int count, ...) {
  _Alignas(32) unsigned fixed[4];
  unsigned words[count];
  uintptr_t address = (uintptr_t)fixed;
  KEEP(address);
  va_list list;
  va_start(list, count);
  fill(fixed, 4, va_arg(list, unsigned));
  fill(words, count, va_arg(list, unsigned));
  va_end(list);
  return digest(fixed, 4) + digest(words, count) + address % 32;
}

#define MIX(x, y) x = x * 5 + (y >> 3); KEEP(x);
#define ROUND MIX(a, b) MIX(b, c) MIX(c, d) MIX(d, e) MIX(e, f) MIX(f, g) MIX(g, h) MIX(h, i) MIX(i, j) MIX(j, k) MIX(k, a)

OPAQUE unsigned over_4k(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e) {
  volatile unsigned top = a, other = b;
  unsigned words[1300], f = 1, g = 2, h = 3, i = 4, j = 5, k = 6;
  volatile unsigned bottom = c;
  fill(words, 1300, d);
  for (unsigned round = 0; round < seed; round++) {
    ROUND
    top = a, words[1290] = b, other = c, words[270] = d, bottom += top;
  }
  return digest(words, 1300) + top + other + bottom + a + b + c + d + e + f + g + h + i + j + k;
}

OPAQUE unsigned long long high_registers(unsigned a, unsigned b, unsigned c, unsigned d) {
#ifdef __arm__
  __asm__ volatile("mov r8, %0\n mov r9, %0\n mov r10, %0\n mov r11, %0" : : "l"(a) : "r8", "r9", "r10", "r11");
#endif
  return (unsigned long long)(a + b) << 32 | (c ^ d);
}

OPAQUE unsigned keeps_high_registers(unsigned a) {
#ifdef __arm__
  register unsigned b __asm__("r8") = 2, c __asm__("r9") = 3, d __asm__("r10") = 4, e __asm__("r11") = 5;
#else
  unsigned b = 2, c = 3, d = 4, e = 5;
#endif
  __asm__ volatile("" : "+r"(b), "+r"(c), "+r"(d), "+r"(e));
  unsigned long long result = high_registers(a, 11, 12, 13);
  __asm__ volatile("" : "+r"(b), "+r"(c), "+r"(d), "+r"(e));
  return result + (result >> 32) + b * 1000 + c * 100 + d * 10 + e;
}

OPAQUE unsigned early_exit(unsigned a, unsigned b) {
  if (a < b) {
    unsigned words[2];
    fill(words, 2, a);
    a = digest(words, 2);
  }
  return a;
}

OPAQUE unsigned work_after_frame(unsigned a) {
  if (a & 1) a = variadic(1, a);
  seed = 7;
  return a * 3 + 1;
}

OPAQUE unsigned sum_of_four(unsigned a, unsigned b, unsigned c, unsigned d) { return a + 2 * b + 3 * c + d * seed; }

// Every argument register is in use when the frame is torn down.
OPAQUE unsigned tail_call(unsigned a, unsigned b) { return sum_of_four(early_exit(a, b), a, b, 4); }

int main(void) {
  quad four = variadic_quad(2, 8, 9);
  printf("%u %u\n", variadic(0), variadic(7, 1, 2, 3, 4, 5, 6, 7));
  printf("%llu\n", variadic_wide(1, 2, 3, 1ULL << 40, 5ULL, 6ULL << 33));
  printf("%u %u %u %u\n", four[0], four[1], four[2], four[3]);
  printf("%u\n", passes_structs(seed, 2, 3, 4, 5));
  printf("%u\n", variable_length(seed, 2, 3, 4, 5, 6));
  printf("%u %u\n", aligned(seed, 2, 3, 4, 5), aligned_and_variable(seed, 2, 3));
  printf("%u\n", over_4k(seed, 2, 3, 4, 5));
  printf("%u\n", keeps_high_registers(seed));
  printf("%u %u\n", early_exit(seed, 9), early_exit(seed, 1));
  printf("%u %u\n", work_after_frame(seed), work_after_frame(seed + 1));
  printf("%u\n", tail_call(seed, 9));
  return 0;
}
