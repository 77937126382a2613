/* Counts words in a uthash table that hashes with xxHash, and sorts them in the table and in a utlist list. */
#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#define XXH_VECTOR 0
#include <stdio.h>
#include <xxhash.h>
#define HASH_FUNCTION(key, length, hash) ((hash) = XXH3_64bits(key, length))
#include <uthash.h>
#include <utlist.h>

typedef struct Word {
  char text[40];
  int count;
  struct Word *prev, *next;
  UT_hash_handle hh;
} Word;

static Word *table, *list;

static unsigned next(unsigned limit) {
  static unsigned state = 1;
  return (state = state * 1103515245 + 12345) / 65536 % limit;
}

static int by_count(const Word *a, const Word *b) { return b->count - a->count; }
static int by_text(const Word *a, const Word *b) { return a->text[0] - b->text[0] ?: a->text[1] - b->text[1]; }

void count(const char *text, unsigned length) {
  Word *word;
  HASH_FIND(hh, table, text, length, word);
  if (!word) {
    word = calloc(1, sizeof *word);
    memcpy(word->text, text, length);
    HASH_ADD(hh, table, text, length, word);
  }
  if (++word->count % 9 != 0) return;
  HASH_DEL(table, word);
  free(word);
}

int main(void) {
  for (int i = 0; i < 80000; i++) {
    char text[40];
    unsigned number = next(6000), length = 2 + number % 23;
    for (unsigned at = 0; at < length; at++) text[at] = 'a' + (number >> at % 11) % 26;
    count(text, length);
  }
  HASH_SORT(table, by_count);
  Word *word, *spare;
  HASH_ITER(hh, table, word, spare) DL_APPEND(list, word);
  DL_SORT(list, by_text);
  XXH64_state_t state;
  XXH64_reset(&state, 0);
  DL_FOREACH(list, word) XXH64_update(&state, word->text, 1 + XXH32(word->text, 40, word->count) % 40);
  printf("%u words: %016llx\n", HASH_COUNT(table), (unsigned long long)XXH64_digest(&state));
}
