#include <stdio.h>

long lookup(const long *keys, long count, long key, long weight);
long scale(long value, long factor);

long clamp(long value) { return value > 1000 ? 1000 : value; }

int main(void) {
  const long keys[] = {3, 5, 8};
  printf("%ld %ld %ld\n", lookup(keys, 3, 8, 10), lookup(keys, 3, 4, 10), scale(6, 7));
}
