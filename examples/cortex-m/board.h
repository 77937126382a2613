#include <stdint.h>

typedef struct { volatile uint32_t data, state, control, interrupts, divider; } Uart;
typedef struct { volatile uint32_t control, reload, value; } SysTick;

#define UART ((Uart *)0x40004000)
#define SYSTICK ((SysTick *)0xe000e010)

int main(void);
void on_tick(void);
