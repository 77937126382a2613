// Formats integers, floats and text with {fmt}.
#define FMT_HEADER_ONLY
#include <cstdio>
#include <fmt/format.h>

int main() {
  const char *const names[] = {"count", "first free", "x", "buffer length", "caf\xc3\xa9"};
  for (int round = 0; round < 8; round++) {
    fmt::memory_buffer text;
    auto end = std::back_inserter(text);
    for (int i = 0; i < 500; i++) {
      fmt::format_to(end, "{:>16}|{:<+8}|{:#010x}|{:b}|{}\n", names[i % 5], i - 99 * round, i * 2654435761u, i, i % 3 == 0);
      fmt::format_to(end, "{0} {0:.3f} {1:12.4e} {2:*^{3}} {4}\n", i / 7.0, i * 1e5, char('a' + i % 26), 1 + i % 9,
                     1000003ll * i * round);
    }
    unsigned hash = 0;
    for (unsigned char letter : text) hash = hash * 31 + letter;
    std::printf("%zu bytes: %08x\n", text.size(), hash);
  }
}
