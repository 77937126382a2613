/* Splits JSON into tokens with jsmn, and hashes them with xxHash. */
#define JSMN_HEADER
#include <jsmn.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static const char *texts[] = {
    "{\"name\": \"a \\\"b\\\" \\u00e9\", \"sizes\": [1, 2.5, -3e4], \"in\": {\"a\": null, \"b\": [true, {}]}}",
    "[1, [2, [3", "{\"a\": \"\\x\"}", "]"};

int main(void) {
  for (int i = 0; i < 4; i++) {
    jsmn_parser parser;
    jsmntok_t tokens[32];
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, texts[i], strlen(texts[i]), tokens, 32);
    XXH32_state_t *state = XXH32_createState();
    XXH32_reset(state, i);
    for (int at = 0; at < count; at++) {
      const char *start = texts[i] + tokens[at].start;
      int length = tokens[at].end - tokens[at].start;
      XXH32_update(state, start, length);
      printf("%d %d %x\n", tokens[at].type, tokens[at].size, XXH32(start, length, at));
    }
    printf("%d %x\n", count, XXH32_digest(state));
    XXH32_freeState(state);
  }
}
