#include <cstdio>
#include <stdexcept>

#include "words.h"

int main() {
  const unsigned seed = 7;
  for (const char *text : {"sink the load", "r2d2"}) {
    try {
      for (const std::string &word : parse(text))
        std::printf("%s %u\n", word.c_str(), hash(word.data(), word.size(), &seed));
    } catch (const std::invalid_argument &error) {
      std::printf("%s\n", error.what());
    }
  }
}
