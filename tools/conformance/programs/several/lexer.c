#define STB_C_LEXER_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
