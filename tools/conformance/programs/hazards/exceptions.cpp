// Exceptions that cross between the functions that llc compiles alone and those that go through MIR,
// and the kinds of symbol that the two share.
// FLAGS: -g
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>
#define APART __attribute__((noinline))

static int depth;
static thread_local int caught = 100;
__attribute__((weak)) extern const int limit = 3;

namespace {
struct Failure {
  int code;
};

struct Scope {
  const char *name;
  APART explicit Scope(const char *name) : name(name) { depth++; }
  APART ~Scope() { std::printf("leaving %s at %d\n", name, depth--); }
};
}

extern "C" APART void innermost(int code) {
  if (code == limit) throw Failure{code};
  if (code > limit) throw std::out_of_range("too far");
}

extern "C" APART int seven(int a, int b, int c, int d, int e, int f, int code) {
  innermost(code);
  return a + b + c + d + e + f;
}

// It has no landing pad, but the unwinder must restore the registers that it saved, past a pushed argument.
extern "C" APART int passes_through(int code) {
  int before = depth * code;
  return seven(1, 2, 3, 4, 5, depth, code) + before;
}

extern "C" APART int cleans_up(int code) {
  Scope scope("cleanup");
  return passes_through(code) + 1;
}

template <typename Error> APART int attempt(int code) {
  static int attempts;
  try {
    return cleans_up(code) + ++attempts;
  } catch (const Error &) {
    return -++caught;
  }
}

// The constructor has a landing pad, and is known by a second name.
struct Holder {
  Holder(int code);
  std::vector<std::string> names;
};
APART Holder::Holder(int code) : names(2, "held") { names.push_back(std::to_string(attempt<Failure>(code))); }

static Holder early(3);

// The table of addresses must be emitted together with the function.
APART static int dispatch(int code) {
  static void *const steps[] = {&&quiet, &&loud};
  goto *steps[code & 1];
loud:
  try {
    innermost(code);
  } catch (...) {
    return 20;
  }
quiet:
  return 10;
}

int main(int count, char **) {
  for (int code = count; code < 6; code++) {
    try {
      std::printf("%s %d\n", Holder(code).names.back().c_str(), dispatch(code));
    } catch (const std::exception &error) {
      std::printf("%s %d %d\n", error.what(), attempt<std::logic_error>(code), dispatch(code));
    }
  }
  std::printf("%s %d %d\n", early.names.back().c_str(), caught, depth);
}
