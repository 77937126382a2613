/* A timer's interrupt samples a simulated sensor, and the main loop reports on it over the serial port. */
#include "board.h"

enum { SAMPLES = 64, WINDOW = 16, QUEUE = 8 };

static volatile int16_t queue[QUEUE];
static volatile uint32_t produced, consumed;
static uint32_t noise = 1;

void on_tick(void) {
  if (produced - consumed == QUEUE) return;
  noise = noise * 1664525 + 1013904223;
  queue[produced % QUEUE] = 12 * produced - 200 + (noise >> 25);
  produced++;
}

static int next_sample(void) {
  while (consumed == produced) __asm__ volatile("wfi");
  int sample = queue[consumed % QUEUE];
  consumed++;
  return sample;
}

static void put(char character) {
  while (UART->state & 1) continue;
  UART->data = character;
}

static void put_text(const char *text) {
  while (*text) put(*text++);
}

static void put_tenths(const char *label, int value) {
  char digits[12];
  int count = 0;
  put_text(label);
  if (value < 0) put('-'), value = -value;
  do digits[count++] = '0' + value % 10;
  while ((value /= 10) || count < 2);
  while (count--) {
    if (count == 0) put('.');
    put(digits[count]);
  }
}

static void sort(int16_t *values, int count) {
  for (int next = 1; next < count; next++) {
    int value = values[next], at = next;
    for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
}

int main(void) {
  UART->divider = 16, UART->control = 1;
  SYSTICK->reload = 25000, SYSTICK->control = 7;
  for (int taken = 0; taken < SAMPLES; taken += WINDOW) {
    int16_t window[WINDOW];
    for (int at = 0; at < WINDOW; at++) window[at] = next_sample();
    sort(window, WINDOW);
    int median = window[WINDOW / 2];
    put_tenths("low ", window[0]);
    put_tenths(", median ", median);
    put_tenths(", high ", window[WINDOW - 1]);
    put_text(median < 0 ? ": frost\n" : median > 400 ? ": too hot\n" : "\n");
  }
  return 0;
}
