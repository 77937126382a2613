// Frames that are large, shared between scopes, over-aligned or of a size known only at run time.
// FLAGS: -g
#include <stdint.h>
int printf(const char *, ...);
#define APART __attribute__((noinline))

APART unsigned stir(volatile void *memory, int size, int seed) {
  volatile unsigned char *bytes = memory;
  unsigned sum = 0;
  for (int index = 0; index < size; index++) sum = sum * 31 + (bytes[index] = seed + index);
  return sum;
}

APART unsigned read_back(volatile void *memory) { return *(volatile unsigned char *)memory; }

// These buffers share one slot.
APART unsigned scopes(int choice) {
  unsigned sum;
  if (choice) {
    char text[100];
    sum = stir(text, sizeof text, 1);
  } else {
    int numbers[30];
    sum = stir(numbers, sizeof numbers, 2);
  }
  long last[4];
  return sum + stir(last, 16, 3);
}

// The small objects are out of the stack pointer's reach, so they share a base register.
APART unsigned far_neighbours(int seed) {
  volatile char before[5000];
  volatile char first = seed;
  volatile _Alignas(16) char second = seed + 1;
  volatile short third = seed + 2;
  volatile _Alignas(8) char fourth = seed + 3;
  volatile char fifth = seed + 4;
  volatile char after[40000];
  unsigned sum = stir(before, 5000, 4) + stir(after, 40000, 5);
  sum = sum * 7 + read_back(&first);
  sum = sum * 7 + read_back(&second);
  sum = sum * 7 + read_back(&third);
  sum = sum * 7 + read_back(&fourth);
  return sum * 7 + read_back(&fifth) + first + second + third + fourth + fifth;
}

APART unsigned dynamic(int size) {
  char sized[size];
  void *extra = __builtin_alloca(size * 2);
  return stir(sized, size, 6) + stir(extra, size * 2, 7) + sized[size / 2];
}

// With this many values alive, the allocator wants every register, the aligned frame's included.
APART unsigned aligned_and_dynamic(int size) {
  _Alignas(64) char aligned[64];
  char sized[size];
  unsigned a = stir(aligned, 64, 8), b = stir(sized, size, a), c = stir(aligned, 9, b), d = stir(sized, 3, c);
  unsigned e = stir(aligned, 7, d), f = stir(sized, 5, e), g = stir(aligned, 6, f), h = stir(sized, 4, g);
  return stir(aligned, 5, h) * a + b * c + d * e + f * g + h + aligned[40] + (uintptr_t)aligned % 64;
}

#ifdef __x86_64__
APART unsigned clobbers_base_pointer(int size, int b, int c, int d, int e, int f, int on_stack) {
  _Alignas(64) char aligned[64];
  char sized[size];
  unsigned sum = stir(aligned, 64, on_stack) + stir(sized, size, 9);
  __asm__ volatile("xor %%ebx, %%ebx" ::: "rbx", "memory");
  return sum + aligned[3] + on_stack;
}
#elif defined __hexagon__
APART unsigned clobbers_return_address(int value) {
  __asm__ volatile("r31 = #0" ::: "r31");
  return value + 1;
}
#endif

// Vector registers are saved below the frame record, which moves it.
APART int keeps_floats(float scale, int seed) {
  char buffer[24];
  float total = scale * stir(buffer, 3, seed);
  return total + scale * read_back(buffer);
}

int main(int count, char **arguments) {
  printf("%x %x %x\n", scopes(count), scopes(count - 1), far_neighbours(count));
  printf("%x %x\n", dynamic(count + 20), aligned_and_dynamic(count + 10));
#ifdef __x86_64__
  printf("%x\n", clobbers_base_pointer(count + 8, 2, 3, 4, 5, 6, 7));
#elif defined __hexagon__
  printf("%x\n", clobbers_return_address(count));
#endif
  printf("%d\n", keeps_floats(count, 1));
  return 0;
}
