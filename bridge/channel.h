// Messages to and from mirpipe. src/llvm/channel.ts is the other end.
#pragma once
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/JSON.h"
#include <climits>

namespace mirpipe {
using namespace llvm;

/// Ends the compiler at once, and removes the output that it had begun.
[[noreturn]] void fail(const Twine &message);

/// What `print` writes to a stream.
template <typename Print> std::string printed(Print print) {
  std::string text;
  raw_string_ostream stream(text);
  print(stream);
  return text;
}

/// 32-bit words, and the bytes of the strings whose lengths stand among them.
struct Message {
  std::vector<uint32_t> words;
  std::string bytes;
  size_t nextWord = 0, nextByte = 0;

  template <typename... Words> void put(Words... more) { (words.push_back(uint32_t(more)), ...); }
  void putWide(uint64_t value) { put(value, value >> 32); }
  void putString(StringRef text) { put(text.size()), bytes.append(text.data(), text.size()); }
  void putJson(const json::Value &value) {
    putString(printed([&](raw_ostream &out) { out << value; }));
  }

  int take() { return int(words.at(nextWord++)); }
  uint64_t takeWide() { return nextWord += 2, words.at(nextWord - 2) | uint64_t(words.at(nextWord - 1)) << 32; }
  StringRef takeString();
  json::Object takeJson();
};

class Channel {
public:
  /// `address` is the number of an inherited socket, or the path of one that mirpipe listens on.
  explicit Channel(StringRef address);
  Channel(const Channel &) = delete;
  ~Channel();

  /// `rings` tells mirpipe of a message that it is not waiting for.
  void send(const Message &message, bool rings = false) const;
  Message receive() const;
  /// Puts a text's number, and the text itself the first time.
  void putShared(Message &message, StringRef text);

private:
  bool isInherited;
  int lifeline, bell, output, input, capacity = PIPE_BUF;
  StringMap<unsigned> shared;
};
} // namespace mirpipe
