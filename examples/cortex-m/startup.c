#include "board.h"

extern uint32_t data_start[], data_end[], data_image[], bss_end[], stack_top[];

/* Asks the debugger, which here is qemu, to end the run. */
static void stop(int has_failed) {
  register uint32_t call __asm__("r0") = 0x18, reason __asm__("r1") = has_failed ? 0x20023 : 0x20026;
  __asm__ volatile("bkpt 0xab" : : "r"(call), "r"(reason) : "memory");
}

static void on_fault(void) { stop(1); }

void reset(void) {
  const uint32_t *image = data_image;
  for (uint32_t *word = data_start; word < bss_end; word++) *word = word < data_end ? *image++ : 0;
  stop(main());
}

__attribute__((section(".vectors"), used)) static const void *const vectors[] = {
    stack_top, reset, on_fault, on_fault, [15] = on_tick};
