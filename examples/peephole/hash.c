#include <stdio.h>

/* When it optimizes for size, LLVM leaves the multiplication as it is. */
__attribute__((minsize, noinline)) unsigned long hash(const char *text) {
  unsigned long sum = 5381;
  while (*text) {
    unsigned long scaled = sum * 33;
    sum = scaled ^ *text++;
  }
  return sum;
}

int main(void) {
  const char *volatile word = "mirpipe";
  printf("%lu\n", hash(word));
  return 0;
}
