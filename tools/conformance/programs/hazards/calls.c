// Arguments that do not fit in registers: pushed, variadic, passed by value and forwarded by tail calls.
#include <stdarg.h>
int printf(const char *, ...);
#define APART __attribute__((noinline))

APART int dozen(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l;
}

APART int call_dozens(int x) {
  volatile int kept[3] = {x, x + 1, x + 2};
  int first = dozen(x, 1, 2, 3, 4, 5, kept[0], 7, 8, kept[1], 10, 11);
  return first + dozen(first, 1, 2, 3, 4, 5, 6, kept[2], 8, 9, 10, x) + kept[1];
}

// So many values are alive that some are pushed straight from their spill slots.
APART int push_spills(int x) {
#define NEXT(from) dozen(from, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, x) % 1000
  int a = NEXT(x), b = NEXT(a), c = NEXT(b), d = NEXT(c), e = NEXT(d), f = NEXT(e), g = NEXT(f), h = NEXT(g);
  return dozen(x, x, x, x, x, x, a, b, c, d, e, f) + dozen(h, g, f, e, d, c, b, a, h, g, f, e);
}

APART int push_when_realigned(int x) {
  volatile _Alignas(64) int kept[2] = {x, x + 1};
  return dozen(x, 1, 2, 3, 4, 5, kept[0], 7, 8, kept[1], 10, 11) + kept[1];
}

// It is static, and so is what it reads, so both must be found from the other half of the module.
static int weights[4] = {3, 5, 7, 11};
static volatile short bias = 2;
APART static int weigh(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int total = bias;
  for (int index = 0; index < count; index++) total += weights[index % 4]++ * va_arg(arguments, int);
  va_end(arguments);
  printf("weighed %d\n", count);
  return total;
}

struct large { int words[20]; };
APART int by_value(int scale, struct large value) {
  int total = 0;
  for (volatile int index = 0; index < 20; index++) total = total * scale + value.words[index];
  return total;
}

#ifdef __aarch64__
// This convention guarantees tail calls, even to a function with more arguments on the stack.
// On x86-64, stock llc 22 gets that wrong by itself.
#define TAIL __attribute__((swiftasynccall, noinline))
TAIL void longer(long *out, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k) {
  *out = a + b + c + d + e + f + g + 2 * h + 3 * i + 4 * j + 5 * k;
}
TAIL void shorter(long *out, long a) {
  volatile long kept = a + dozen(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
  return longer(out, a, 2, 3, 4, 5, 6, 7, 8, kept, 10, kept + 1);
}
#else
void shorter(long *out, long a) { *out = a; }
#endif

int main(int count, char **arguments) {
  struct large value;
  for (int index = 0; index < 20; index++) value.words[index] = index * count + 1;
  long result;
  shorter(&result, count);
  printf("%d %d\n", call_dozens(count), (int)result);
  printf("%d %d\n", weigh(7, 1, 2, 3, 4, 5, 6, count), weights[1] + bias++);
  printf("%d %d\n", push_spills(count), push_when_realigned(count));
  printf("%d\n", by_value(3, value));
  return 0;
}
