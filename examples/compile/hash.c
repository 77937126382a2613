#include "words.h"

unsigned hash(const char *word, size_t length, const unsigned *seed) {
  unsigned value = *seed;
  if (length == 0) return 0;
  for (size_t index = 0; index < length; index++) value = value * 31 + word[index];
  return value;
}
