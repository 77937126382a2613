/* Writes a picture in five formats with stb_image_write, and reads each back with stb_image. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_THREAD_LOCALS
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 67, HEIGHT = 45 };
static unsigned char pixels[WIDTH * HEIGHT * 3], file[1 << 17];
static float radiance[WIDTH * HEIGHT * 3];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(file + length, data, size);
  length += size;
}

static void read_back(const char *format) {
  for (int channels = 1; channels <= 4; channels++) {
    int width, height, stored;
    unsigned char *image = stbi_load_from_memory(file, length, &width, &height, &stored, channels);
    unsigned hash = 0;
    for (int i = 0; image && i < width * height * channels; i++) hash = hash * 31 + image[i];
    printf("%s %d bytes, %d channels: %08x\n", format, length, channels, hash);
    stbi_image_free(image);
  }
  length = 0;
}

int main(void) {
  for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
    pixels[i] = (i / 3 % WIDTH) * (i % 3 + 1) + (i / (3 * WIDTH)) * (i / 97 % 5);
    radiance[i] = pixels[i] / 64.0f;
  }
  stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, 3, pixels, 0), read_back("png");
  stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, 3, pixels, 80), read_back("jpg");
  stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, 3, pixels), read_back("bmp");
  stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, 3, pixels), read_back("tga");
  stbi_write_hdr_to_func(append, 0, WIDTH, HEIGHT, 3, radiance), read_back("hdr");
}
