#include <stdexcept>

#include "words.h"

[[gnu::noinline]] static size_t lengthOfWord(const char *text) {
  size_t length = 0;
  while ((text[length] | 32) >= 'a' && (text[length] | 32) <= 'z') length++;
  return length;
}

std::vector<std::string> parse(const char *text) {
  std::vector<std::string> words;
  while (*text) {
    size_t length = lengthOfWord(text);
    if (length > 0) words.emplace_back(text, length);
    else if (*text != ' ') throw std::invalid_argument(std::string("not a letter: ") + *text);
    text += length > 0 ? length : 1;
  }
  return words;
}
