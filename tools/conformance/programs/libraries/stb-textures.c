/* Makes textures with stb_perlin, scales and compresses them, and packs them in an atlas that a hash map indexes. */
#define STB_DS_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define typeof __typeof__
#include <stdio.h>
#include <string.h>
#include <stb/stb_ds.h>
#include <stb/stb_dxt.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_perlin.h>
#include <stb/stb_rect_pack.h>

enum { SIDE = 48, RECTANGLES = 500 };
static unsigned char texture[SIDE * SIDE * 4], scaled[4 * SIDE * SIDE * 4];
static struct { unsigned key; int value; } *blocks;
static struct { char *key; int value; } *places;

static void compress(int side) {
  for (int at = 0; at + 64 <= side * side * 4; at += 64) {
    unsigned block[4];
    stb_compress_dxt_block((unsigned char *)block, scaled + at, 1, at & 64 ? STB_DXT_HIGHQUAL : STB_DXT_NORMAL);
    for (int i = 0; i < 4; i++) {
      int seen = hmget(blocks, block[i]);
      if (seen == 3) hmdel(blocks, block[i]);
      else hmput(blocks, block[i], seen + 1);
    }
  }
  printf("side %d: %d words\n", side, (int)hmlen(blocks));
}

static void pack(void) {
  static stbrp_rect rectangles[RECTANGLES];
  static stbrp_node nodes[512];
  stbrp_context context;
  for (int i = 0; i < RECTANGLES; i++) rectangles[i] = (stbrp_rect){i, 3 + i * 7 % 29, 2 + i * 11 % 31};
  stbrp_init_target(&context, 512, 512, nodes, 512);
  stbrp_pack_rects(&context, rectangles, RECTANGLES);
  sh_new_arena(places);
  int sum = 0;
  for (int i = 0; i < 20 * RECTANGLES; i++) {
    const stbrp_rect *at = &rectangles[i % RECTANGLES];
    char name[] = {'a' + at->x % 26, 'a' + at->y % 26, 'a' + i % 7, 0};
    int seen = shget(places, name);
    shput(places, name, seen + at->was_packed);
    sum += seen;
  }
  printf("%d places, %d\n", (int)shlen(places), sum);
}

int main(void) {
  for (int i = 0; i < SIDE * SIDE * 4; i++)
    texture[i] = 128 + 90 * stb_perlin_fbm_noise3(i / 4 % SIDE / 9.0f, i / 4 / SIDE / 9.0f, i % 4 / 3.0f, 2, 0.5f, 2);
  for (int side = 20; side <= 2 * SIDE; side += 19) {
    if (side & 1) stbir_resize_uint8(texture, SIDE, SIDE, 0, scaled, side, side, 0, 4);
    else stbir_resize_uint8_srgb(texture, SIDE, SIDE, 0, scaled, side, side, 0, 4, 3, 0);
    compress(side);
  }
  pack();
}
