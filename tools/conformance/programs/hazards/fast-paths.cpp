// Functions whose usual paths need no frame. Exceptions pass through their other paths, so the
// unwind tables must find the caller's registers wherever a prologue has gone.
#include <cstdio>
#include <initializer_list>

#define APART __attribute__((noinline))

struct Buffer {
  long *next, *end, total;
};
static long storage[4];

[[noreturn]] APART void negative(long value) { throw value - 1000; }
[[noreturn]] APART void huge(long value) { throw value + 1000; }
APART void drain(Buffer *buffer) {
  for (long *at = storage; at != buffer->next; at++) buffer->total += *at;
  buffer->next = storage;
  if (buffer->total % 5 == 0) throw buffer->total;
}
APART long log(const long *entry, long level) { return level == 7 ? throw *entry : *entry + level; }

APART long checked(const long *table, long index, long length) {
  if (index < 0) negative(index);
  if (index >= length) huge(index);
  return table[index];
}

APART void put(Buffer *buffer, long value) {
  if (__builtin_expect(buffer->next == buffer->end, 0)) drain(buffer);
  *buffer->next++ = value;
}

APART long putTwo(Buffer *buffer, long first, long second) {
  if (first < -2) negative(first);
  if (buffer->next == buffer->end) drain(buffer);
  *buffer->next++ = first;
  if (buffer->next == buffer->end) drain(buffer);
  *buffer->next++ = second;
  return first * second;
}

APART long putChecked(Buffer *buffer, long value) {
  if (value > 9) huge(value);
  if (buffer->next == buffer->end) drain(buffer);
  return *buffer->next++ = value * 3;
}

APART long maybeLog(long level, long time) {
  long entry = time * 3;
  return level < 5 ? level : log(&entry, level) + 1;
}

struct Tally {
  Buffer *buffer;
  ~Tally() { buffer->total += 3; }
};

APART long putAndTally(Buffer *buffer, long value) {
  if (value == -1) negative(value);
  Tally tally = {buffer};
  if (buffer->next == buffer->end) drain(buffer);
  return *buffer->next++ = value + 1;
}

static const long SQUARES[] = {0, 1, 4, 9, 16, 25};

APART long step(Buffer *buffer, long kind, long value) {
  switch (kind) {
  case 0: return checked(SQUARES, value, 6) + value;
  case 1: return put(buffer, value), 1;
  case 2: return putTwo(buffer, value, value ^ 5) - kind;
  case 3: return putChecked(buffer, value) + 2;
  case 4: return putAndTally(buffer, value) ^ 1;
  default: return maybeLog(value, buffer->total);
  }
}

int main() {
  Buffer buffer = {storage, storage + 4, 1};
  unsigned long sum = 0, mixed = 1, caught = 0, odd = 0;
  for (long value = -4; value < 13; value++) {
    for (long kind : {0, 1, 2, 3, 4, 5}) {
      try {
        sum += step(&buffer, kind, value);
      } catch (long thrown) {
        caught += thrown;
        odd += thrown & 1;
      }
      mixed = mixed * 31 + sum + caught + odd;
    }
    std::printf("%lu %lu %lu %lu\n", sum, mixed, caught, odd);
  }
}
