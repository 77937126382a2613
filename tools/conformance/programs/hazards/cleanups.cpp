// Throws at each step of a job in turn, so that nearly every landing pad runs. The trace shows which
// objects were destroyed, in what order, and with what values in the registers that survive a call.
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <vector>
#define APART __attribute__((noinline))

static unsigned trace;
static int fuse, alive;

APART static void note(int event) noexcept { trace = trace * 31 + event; }

APART static int step(int event) {
  note(event);
  if (fuse-- == 0) throw event;
  return event * 3 + 1;
}

struct Item {
  int value;
  APART Item(int seed = 0) : value(step(seed) & 255) { alive++; }
  APART Item(const Item &other) : value(other.value) { step(value), alive++; }
  APART Item &operator=(const Item &other) { return step(value), value = other.value, *this; }
  APART ~Item() { note(~value), alive--; }
  bool operator<(const Item &other) const { return step(2), value < other.value; }
};

APART static int branches(int kind, int amount) {
  Item first(amount);
  switch (kind) {
  case 0: return Item(first.value + 1).value + step(amount);
  case 1: { Item a(1), b(a); return step(a.value + amount) + b.value; }
  case 2: { Item a(2); if (amount & 1) { Item b(amount); step(b.value); } return step(a.value); }
  case 3: { Item row[3] = {amount, kind, first}; return step(row[amount % 3].value); }
  case 4: return *std::make_unique<int>(step(kind)) + std::make_unique<Item>(first)->value;
  default: return step(kind) + first.value;
  }
}

// A call with no pad lies between two that have one, and another after them.
APART static int gaps(int amount) {
  int sum = step(amount);
  { Item a(sum); sum += step(a.value); }
  sum += step(sum & 63);
  { Item b(sum & 15); sum += step(b.value); }
  return sum + step(7);
}

APART static int catches_all(int amount) {
  Item outer(amount);
  try {
    Item inner(amount + 1);
    amount += gaps(inner.value);
  } catch (...) {
    note(amount);
    if (amount & 1) throw;
  }
  return amount + step(outer.value);
}

APART static void job() {
  std::vector<Item> list;
  std::deque<Item> queue(3);
  std::map<Item, std::vector<Item>> index;
  for (int at = 0; at < 6; at++) {
    list.insert(list.begin() + at / 2, Item(branches(at, at + 5)));
    queue.insert(queue.begin() + at, 2, list.back());
    index[catches_all(at)] = list;
  }
  auto copy = index;
  note(copy.size() + queue.size());
}

int main() {
  int failures = 0;
  for (int limit = 0; limit < 2000 && (fuse = limit, true); limit++) {
    try {
      job();
    } catch (int event) {
      note(event), failures++;
    }
    if (fuse >= 0) break;
  }
  std::printf("%d failures, %d left alive, trace %u\n", failures, alive, trace);
}
