// Writes a document with RapidJSON, parses it, finds values by JSON pointer, and writes it again.
// A member of RapidJSON 1.1 that nothing uses does not compile.
// FLAGS: -fdelayed-template-parsing
#include <cstdio>
#include <rapidjson/document.h>
#include <rapidjson/pointer.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

using namespace rapidjson;

static unsigned state = 1;
static unsigned next(unsigned limit) { return (state = state * 1103515245 + 12345) / 65536 % limit; }
static const char *const WORDS[] = {"id", "name", "tab\there", "children", "caf\xc3\xa9", "a rather longer piece of text"};

static void write(Writer<StringBuffer> &writer, int depth) {
  switch (depth == 0 ? next(5) : 5 + depth % 2) {
  case 0: writer.Bool(next(2)); break;
  case 1: writer.Int(next(30000) - 500); break;
  case 2: writer.Double(next(30000) / 64.0); break;
  case 3: writer.String(WORDS[next(6)]); break;
  case 4: writer.Uint64(next(30000) * 1000000007ull); break;
  case 5:
    writer.StartArray();
    for (unsigned count = 4 + next(5); count > 0; count--) write(writer, depth - 1);
    writer.EndArray();
    break;
  default:
    writer.StartObject();
    for (const char *key : WORDS) writer.Key(key), write(writer, depth - 1);
    writer.EndObject();
  }
}

int main() {
  for (int round = 0; round < 14; round++) {
    StringBuffer compact, pretty;
    Writer<StringBuffer> writer(compact);
    write(writer, 4);
    Document first, second;
    first.Parse(compact.GetString());
    PrettyWriter<StringBuffer> prettyWriter(pretty);
    first.Accept(prettyWriter);
    second.Parse<kParseValidateEncodingFlag>(pretty.GetString());
    const Value *found = Pointer("/2/children/1/name").Get(second);
    std::printf("%zu and %zu bytes, same %d, type %d\n", compact.GetSize(), pretty.GetSize(), first == second,
                found ? found->GetType() : -1);
  }
}
