/* Draws text in DejaVu Sans with stb_truetype: bitmaps in several sizes, kerning, and distance fields. */
#define STB_TRUETYPE_IMPLEMENTATION
#include <stdio.h>
#include <stb/stb_truetype.h>

static unsigned char data[1 << 20];

static unsigned digest(unsigned hash, unsigned char *bitmap, int size) {
  for (int i = 0; bitmap && i < size; i++) hash = hash * 31 + bitmap[i];
  free(bitmap);
  return hash;
}

int main(void) {
  FILE *file = fopen("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "rb");
  stbtt_fontinfo font;
  if (!file || !fread(data, 1, sizeof data, file) || !stbtt_InitFont(&font, data, 0)) return 1;
  int width, height, x, y;
  for (int size = 9; size < 40; size += 10) {
    float scale = stbtt_ScaleForPixelHeight(&font, size);
    unsigned hash = 0;
    for (int letter = 33; letter < 256; letter++) {
      unsigned char *bitmap = stbtt_GetCodepointBitmap(&font, scale, scale, letter, &width, &height, &x, &y);
      hash = digest(hash, bitmap, width * height);
      for (const char *before = "AVTo.f"; *before; before++) hash += stbtt_GetCodepointKernAdvance(&font, *before, letter);
    }
    printf("size %d: %08x\n", size, hash);
  }
  for (const char *letter = "Quartz&8"; *letter; letter++) {
    float scale = stbtt_ScaleForPixelHeight(&font, 18);
    unsigned char *field = stbtt_GetCodepointSDF(&font, scale, *letter, 3, 128, 32, &width, &height, &x, &y);
    printf("%c: %08x\n", *letter, digest(0, field, width * height));
  }
}
