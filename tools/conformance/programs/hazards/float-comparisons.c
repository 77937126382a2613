// x86 tests floating-point equality with two branches, whose meaning depends on the block that follows them.
int printf(const char *, ...);
void abort(void);

#define KEPT __attribute__((noinline))

static volatile int total;
KEPT static void note(int amount) { total = total * 31 % 65521 + amount; }

KEPT void require_absent(const double *values, int count, double unwanted) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < count; i++)
    if (values[i] == unwanted) abort();
}

// The constant arms are empty blocks on the edges of the comparison.
#define COMPARISONS(name, test)                                \
  KEPT int pick_##name(double a, double b, int c) {            \
    int result = 7;                                            \
    if (test) {                                                \
      if (c & 1) return 3;                                     \
      note(c);                                                 \
      result = c;                                              \
    }                                                          \
    return result;                                             \
  }                                                            \
  KEPT int sink_##name(double a, double b, int c) {            \
    int product = c * c * 13;                                  \
    if (__builtin_expect(test, 1)) note(1), product = total;   \
    return product + 1;                                        \
  }                                                            \
  KEPT int share_##name(double a, double b, int c) {           \
    if (c > 1) {                                               \
      note(2);                                                 \
      if (test) return 5;                                      \
    } else {                                                   \
      note(3);                                                 \
      if (test) return 5;                                      \
    }                                                          \
    note(4);                                                   \
    return c;                                                  \
  }                                                            \
  KEPT int scan_##name(const double *values, double b) {       \
    int i = 0;                                                 \
    for (double a; i < 4 && (a = values[i], !(test)); i++)     \
      if (i & 1) note(i);                                      \
    return i;                                                  \
  }

COMPARISONS(equal, a == b)
COMPARISONS(unequal, a != b)
COMPARISONS(apart, __builtin_islessgreater(a, b))
COMPARISONS(unordered, __builtin_isunordered(a, b))

#define TRY(name) \
  note(pick_##name(a, b, c)), note(sink_##name(a, b, c)), note(share_##name(a, b, c)), note(scan_##name(values, b))

double values[] = {0.0, 1.5, __builtin_nan(""), -0.0};

int main(void) {
  require_absent(values, 4, values[2]);
  for (int i = 0; i < 64; i++) {
    double a = values[i & 3], b = values[i >> 2 & 3];
    int c = i >> 4;
    TRY(equal), TRY(unequal), TRY(apart), TRY(unordered);
    printf("%d\n", total);
  }
  return 0;
}
