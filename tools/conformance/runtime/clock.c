/* A clock that stands still, so that a program that seeds itself from it does the same work in every run. */
#include <sys/time.h>

int gettimeofday(struct timeval *now, void *zone) {
  *now = (struct timeval){1000000000, 0};
  return 0;
}
