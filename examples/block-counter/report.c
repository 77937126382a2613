/* Link this with the program. It prints each block's count as the program ends. */
#include <stdio.h>

struct record {
  long count, block;
  const char *function;
};

/* The linker marks both ends of the section. */
extern struct record __start_counts[], __stop_counts[];

__attribute__((destructor)) static void report(void) {
  for (struct record *record = __start_counts; record < __stop_counts; record++)
    if (record->count > 0) fprintf(stderr, "%ld %s bb.%ld\n", record->count, record->function, record->block);
}
