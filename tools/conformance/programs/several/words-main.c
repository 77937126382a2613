/* Splits C into tokens with stb_c_lexer, and packs a box for each with stb_rect_pack. */
#include <stb/stb_c_lexer.h>
#include <stb/stb_rect_pack.h>
#include <stdio.h>
#include <string.h>

static const char text[] = "int f(char *p) { /* none */ x <<= 0x1f; // more\n"
                           "  return p->n++ >= 017 && 'a' != '\\n' ? \"a\\tb\" : 12.5e1 - y % 42; }";

int main(void) {
  stb_lexer lexer;
  stbrp_rect boxes[64] = {0};
  char store[64];
  int count = 0;
  stb_c_lexer_init(&lexer, text, text + strlen(text), store, sizeof store);
  for (; count < 64 && stb_c_lexer_get_token(&lexer); count++) {
    stb_lex_location place;
    stb_c_lexer_get_location(&lexer, lexer.where_firstchar, &place);
    boxes[count].w = 3 * (lexer.where_lastchar - lexer.where_firstchar) + 2;
    boxes[count].h = lexer.token % 11 + 1;
    printf("%ld %d:%d %ld\n", lexer.token, place.line_number, place.line_offset,
           lexer.token == CLEX_intlit ? lexer.int_number : 0);
  }
  for (int heuristic = 0; heuristic < 2; heuristic++) {
    stbrp_context context;
    stbrp_node nodes[32];
    stbrp_init_target(&context, 32, 32, nodes, 32);
    stbrp_setup_heuristic(&context, heuristic);
    printf("%d\n", stbrp_pack_rects(&context, boxes, count));
    for (int i = 0; i < count; i++) printf("%d,%d ", boxes[i].x, boxes[i].y);
  }
}
