/* Prints C source with stb_sprintf, and reads it with stb_c_lexer; does the same with JSON and jsmn. */
#define STB_SPRINTF_IMPLEMENTATION
#ifdef __arm__
#define STB_SPRINTF_NOUNALIGNED
#endif
#define STB_C_LEXER_IMPLEMENTATION
#define JSMN_PARENT_LINKS
#include <stdio.h>
#include <jsmn.h>
#include <stb/stb_c_lexer.h>
#include <stb/stb_sprintf.h>

enum { LINES = 400 };
static char text[LINES * 200], store[256];
static jsmntok_t tokens[LINES * 16];
static const char *const names[] = {"count", "first_free", "x", "buffer_length", "hash"};

static unsigned lex(int round) {
  int length = 0;
  for (int i = 0; i < LINES; i++)
    length += stbsp_sprintf(text + length, "if (%s%d >= %#x && p->%-14s != '%c') /* %.3f %g */ y <<= f(\"%8s\\n\", %lld);\n",
                            names[i % 5], round, i * 2654435761u, names[i % 3], 'a' + i % 26, i / 7.0, i * 1e5,
                            names[i % 4], 1000003ll * i * round);
  stb_lexer lexer;
  stb_c_lexer_init(&lexer, text, text + length, store, sizeof store);
  unsigned hash = length;
  while (stb_c_lexer_get_token(&lexer)) hash = hash * 31 + lexer.token;
  return hash;
}

static unsigned parse(int round) {
  int length = stbsp_sprintf(text, "[");
  for (int i = 0; i < LINES; i++)
    length += stbsp_sprintf(text + length, "{\"%s\": [%d, %e, true], \"note\": \"%05u\\t%s\"},\n", names[i % 5], i - round,
                            i * 0.37, i * round, names[i % 2]);
  length += stbsp_sprintf(text + length, "null]");
  jsmn_parser parser;
  jsmn_init(&parser);
  int count = jsmn_parse(&parser, text, length, tokens, LINES * 16);
  unsigned hash = count;
  for (int i = 0; i < count; i++) hash = hash * 31 + tokens[i].type + tokens[i].end;
  return hash;
}

int main(void) {
  for (int round = 0; round < 10; round++) printf("%08x %08x\n", lex(round), parse(round));
}
