/*
 * As much of a C library as Csmith's programs and stb_image call, for qemu-hexagon. A program's
 * output is compared with that of another build on this same library, so the mathematics need only
 * be repeatable: doubles are computed in single precision.
 */
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

enum { WRITE = 64, EXIT = 93 };

static void system_call(int number, int first, const void *second, int third) {
  register int r6 __asm__("r6") = number, r0 __asm__("r0") = first, r2 __asm__("r2") = third;
  register const void *r1 __asm__("r1") = second;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
}

int main(int, char **);
void _start(void) { system_call(EXIT, main(1, (char *[]){"program", 0}), 0, 0); }
void abort(void) { system_call(EXIT, 134, 0, 0); }

/* Linked, but never reached in a run that goes well. */
#define ABORTS(name) void name(void) __attribute__((alias("abort")));
ABORTS(__assert_fail) ABORTS(fopen) ABORTS(fclose) ABORTS(fread) ABORTS(fwrite) ABORTS(fseek)
ABORTS(ftell) ABORTS(feof) ABORTS(ferror) ABORTS(fgetc) ABORTS(ungetc)

/* Code built for size shares its prologues and epilogues. Each entry falls through to the next. */
#define SAVE(high, low, offset) \
  ".globl __save_r16_through_r" #high "\n__save_r16_through_r" #high ": memd(fp+#-" #offset ") = r" #high ":" #low "\n"
#define RESTORE_AS(suffix, high, low, offset)                                                       \
  ".globl __restore_r16_through_r" #high suffix "\n__restore_r16_through_r" #high suffix ": r" #high \
  ":" #low " = memd(fp+#-" #offset ")\n"
#define RESTORE(...) RESTORE_AS("_and_deallocframe", __VA_ARGS__)
#define RESTORE_FOR_TAIL_CALL(...) RESTORE_AS("_and_deallocframe_before_tailcall", __VA_ARGS__)
#define EACH_PAIR(DO) DO(27, 26, 48) DO(25, 24, 40) DO(23, 22, 32) DO(21, 20, 24) DO(19, 18, 16) DO(17, 16, 8)
__asm__(".text\n" EACH_PAIR(SAVE) "jumpr lr\n"
        EACH_PAIR(RESTORE) "dealloc_return\n"
        EACH_PAIR(RESTORE_FOR_TAIL_CALL) "r28 = lr\ndeallocframe\njumpr r28\n");

void *memmove(void *to, const void *from, size_t size) {
  for (size_t step = 0; step < size; step++) {
    size_t index = (uintptr_t)to < (uintptr_t)from ? step : size - 1 - step;
    ((char *)to)[index] = ((const char *)from)[index];
  }
  return to;
}
void *memcpy(void *, const void *, size_t) __attribute__((alias("memmove")));
void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *, const void *, size_t)
    __attribute__((alias("memmove")));

void *memset(void *to, int byte, size_t size) {
  while (size--) ((char *)to)[size] = byte;
  return to;
}

static int compare(const unsigned char *first, const unsigned char *second, size_t size, int stops_at_nul) {
  for (; size--; first++, second++)
    if (*first != *second || (stops_at_nul && !*first)) return *first - *second;
  return 0;
}
int memcmp(const void *first, const void *second, size_t size) { return compare(first, second, size, 0); }
int strncmp(const void *first, const void *second, size_t size) { return compare(first, second, size, 1); }
int strcmp(const void *first, const void *second) { return compare(first, second, SIZE_MAX, 1); }

long strtol(const char *text, const char **end, int base) {
  long value = 0;
  while (*text == ' ') text++;
  while (*text >= '0' && *text <= '9') value = value * base + *text++ - '0';
  if (end) *end = text;
  return value;
}

/* Each block is preceded by its size, and is never reused. */
static uint64_t heap[1 << 23], *heap_top = heap;
void *malloc(size_t size) {
  uint64_t *block = heap_top + 1;
  heap_top = block + (size + 7) / 8;
  if (heap_top > heap + sizeof heap / sizeof *heap) abort();
  block[-1] = size;
  return block;
}
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(uint64_t *old, size_t size) {
  return memcpy(malloc(size), old, !old ? 0 : old[-1] < size ? old[-1] : size);
}
void free(void *block) {}

/* Handles %s, %d, %u, %x and %X, with a width that pads with zeros. */
static int format_into(char *output, const char *format, va_list arguments) {
  char *end = output;
  for (; *format; format++) {
    if (*format != '%') {
      *end++ = *format;
      continue;
    }
    int width = strtol(format + 1, &format, 10), count = 0;
    if (*format == 's') {
      for (const char *text = va_arg(arguments, const char *); *text;) *end++ = *text++;
      continue;
    }
    unsigned value = va_arg(arguments, unsigned), base = *format == 'd' || *format == 'u' ? 10 : 16;
    if (*format == 'd' && (int)value < 0) *end++ = '-', value = -value;
    char digits[32];
    do digits[count++] = (*format == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    while ((value /= base) || count < width);
    while (count) *end++ = digits[--count];
  }
  *end = 0;
  return end - output;
}

int sprintf(char *output, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  return format_into(output, format, arguments);
}

int printf(const char *format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  int length = format_into(line, format, arguments);
  system_call(WRITE, 1, line, length);
  return length;
}
int puts(const char *text) { return printf("%s\n", text); }

static uint64_t divide(uint64_t dividend, uint64_t divisor) {
  uint64_t quotient = 0;
  for (int shift = 63; shift >= 0; shift--)
    if (dividend >> shift >= divisor) dividend -= divisor << shift, quotient |= 1ull << shift;
  return quotient;
}
static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : value; }
static uint64_t divide_signed(int64_t dividend, int64_t divisor) {
  uint64_t quotient = divide(magnitude(dividend), magnitude(divisor));
  return (dividend < 0) == (divisor < 0) ? quotient : -quotient;
}
#define DIVISION(type, sign, size, by)                                  \
  type __hexagon_##sign##div##size(type a, type b) { return by(a, b); } \
  type __hexagon_##sign##mod##size(type a, type b) { return a - by(a, b) * b; }
DIVISION(uint32_t, u, si3, divide) DIVISION(int32_t, , si3, divide_signed)
DIVISION(uint64_t, u, di3, divide) DIVISION(int64_t, , di3, divide_signed)

#define ARITHMETIC(name, operator) \
  double __hexagon_##name##df3(double a, double b) { return (float)a operator(float) b; }
ARITHMETIC(add, +) ARITHMETIC(sub, -) ARITHMETIC(mul, *) ARITHMETIC(div, /)

double ldexp(double value, int exponent) {
  for (; exponent > 0; exponent--) value *= 2;
  for (; exponent < 0; exponent++) value /= 2;
  return value;
}

double frexp(double value, int *exponent) {
  for (*exponent = 0; __builtin_fabs(value) >= 1; ++*exponent) value /= 2;
  for (; value && __builtin_fabs(value) < 0.5; --*exponent) value *= 2;
  return value;
}

/* Joins the powers of two by straight lines, for the logarithm and for the exponential. */
double pow(double base, double power) {
  if (base <= 0) return 0;
  int exponent;
  double fraction = frexp(base, &exponent), logarithm = (exponent + 2 * fraction - 2) * power;
  int whole = (int)logarithm - (logarithm < 0);
  return ldexp(1 + logarithm - whole, whole);
}
