/* zlib's search of all Huffman codes for the largest decoding table. */
#define main search
#include "/usr/share/doc/zlib1g-dev/examples/enough.c"
#undef main

int main(void) { return search(4, (char *[]){"enough", "64", "7", "13", 0}); }
