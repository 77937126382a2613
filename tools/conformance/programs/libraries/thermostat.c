/* A thermostat's firmware on simulated peripherals: drivers, a scheduler, a control loop, Modbus and a command line. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct { volatile uint32_t control, status, data, baud, interrupts; } Uart;
typedef struct { volatile uint32_t mode, pull, input, output, alternate[2]; } Gpio;
typedef struct { volatile uint32_t control, prescaler, reload, counter, compare[4]; } Timer;
Uart uarts[2];
Gpio ports[3];
Timer pwm;
volatile uint32_t ticks, adc[4];

enum { OK, BUSY = -1, TIMEOUT = -2, INVALID = -3, FULL = -4 };
typedef struct { uint8_t bytes[128]; volatile uint8_t head, tail; uint16_t overruns; } Ring;
Ring received, sent;
uint32_t digest;

int ring_put(Ring *ring, uint8_t byte) {
  uint8_t next = (ring->head + 1) & 127;
  if (next == ring->tail) return ring->overruns++, FULL;
  ring->bytes[ring->head] = byte, ring->head = next;
  return OK;
}
int ring_get(Ring *ring) {
  if (ring->head == ring->tail) return BUSY;
  uint8_t byte = ring->bytes[ring->tail];
  ring->tail = (ring->tail + 1) & 127;
  return byte;
}
int pin_configure(unsigned port, unsigned pin, unsigned mode, unsigned pull, unsigned function) {
  if (port > 2 || pin > 15 || mode > 3) return INVALID;
  Gpio *gpio = &ports[port];
  gpio->mode = (gpio->mode & ~(3u << 2 * pin)) | mode << 2 * pin;
  gpio->pull = (gpio->pull & ~(3u << 2 * pin)) | pull << 2 * pin;
  if (mode == 2) gpio->alternate[pin / 8] = (gpio->alternate[pin / 8] & ~(15u << pin % 8 * 4)) | function << pin % 8 * 4;
  return OK;
}
int uart_open(Uart *uart, uint32_t clock, uint32_t baud, char parity, int stops) {
  if (uart->control & 1) return BUSY;
  if (!baud || clock / baud < 16) return INVALID;
  uart->baud = (clock + baud / 2) / baud;
  if (parity == 'E') uart->control |= 0x1400;
  else if (parity == 'O') uart->control |= 0x1600;
  else if (parity != 'N') return INVALID;
  if (stops == 2) uart->control |= 0x2000;
  uart->interrupts = 0x28, uart->control |= 0xd;
  return pin_configure(0, 9, 2, 0, 7) ?: pin_configure(0, 10, 2, 1, 7);
}
void uart_interrupt(Uart *uart) {
  uint32_t status = uart->status;
  if (status & 8) received.overruns++, uart->status = status & ~8;
  if (status & 0x20) ring_put(&received, uart->data);
  if (status & 0x80 && uart->interrupts & 0x80) {
    int byte = ring_get(&sent);
    if (byte < 0) uart->interrupts &= ~0x80;
    else uart->data = byte, digest = digest * 31 + byte;
  }
}
void send(const void *bytes, unsigned count) {
  for (unsigned at = 0; at < count; at++) {
    uarts[0].interrupts |= 0x80;
    while (ring_put(&sent, ((const uint8_t *)bytes)[at])) uarts[0].status = 0x80, uart_interrupt(uarts);
  }
}
void say(const char *text) { send(text, strlen(text)); }
void say_fixed(int32_t value, int decimals) {
  char text[14], *at = text + sizeof text;
  uint32_t rest = value < 0 ? -value : value;
  do {
    *--at = '0' + rest % 10, rest /= 10;
    if (--decimals == 0) *--at = '.';
  } while (rest || decimals >= 0);
  if (value < 0) *--at = '-';
  send(at, text + sizeof text - at);
}

typedef struct { int16_t gain, integral_gain, derivative_gain, low, high; int32_t integral, previous; } Pid;
enum { OFF, IDLE, HEATING, COOLING, FAULT };
struct { int16_t target, band, now, limit; uint8_t state, faults, address; uint32_t since; Pid pid; } zone = {
    215, 5, 0, 600, IDLE, 0, 17, 0, {300, 12, 40, 0, 1000}};

int16_t pid_step(Pid *pid, int32_t error) {
  int32_t integral = pid->integral + error * pid->integral_gain;
  int32_t output = (error * pid->gain + integral + (error - pid->previous) * pid->derivative_gain) >> 4;
  pid->previous = error;
  if (output > pid->high) return pid->high;
  if (output < pid->low) return pid->low;
  pid->integral = integral;
  return output;
}
void measure(void) {
  static const int16_t curve[] = {-200, -60, 45, 130, 210, 295, 400, 545, 800};
  uint16_t samples[4];
  for (int i = 0; i < 4; i++) {
    int at = i;
    uint16_t sample = adc[i] & 4095;
    for (; at > 0 && samples[at - 1] > sample; at--) samples[at] = samples[at - 1];
    samples[at] = sample;
  }
  unsigned median = (samples[1] + samples[2]) / 2, step = median >> 9;
  zone.now += (curve[step] + ((curve[step + 1] - curve[step]) * (int)(median & 511) >> 9) - zone.now) / 4;
}
static void enter(uint8_t state, const char *why) {
  zone.state = state, zone.since = ticks;
  say(why), say(" at "), say_fixed(zone.now, 1), say("\r\n");
}
void regulate(void) {
  int error = zone.target - zone.now;
  if (zone.now > zone.limit && zone.state != FAULT) zone.faults++, enter(FAULT, "too hot");
  switch (zone.state) {
  case IDLE:
    if (error > zone.band) zone.pid.integral = 0, ports[1].output |= 1, enter(HEATING, "heat");
    else if (error < -zone.band && ticks - zone.since > 50) ports[1].output |= 2, enter(COOLING, "cool");
    break;
  case HEATING:
    pwm.compare[0] = pid_step(&zone.pid, error);
    if (error < 0) pwm.compare[0] = 0, ports[1].output &= ~1, enter(IDLE, "idle");
    break;
  case COOLING:
    if (error > 0) ports[1].output &= ~2, enter(IDLE, "idle");
    break;
  case FAULT:
    pwm.compare[0] = 0, ports[1].output = 4;
    if (ticks - zone.since > 200) enter(zone.faults > 30 ? OFF : IDLE, "retry");
  }
}

uint16_t crc16(const uint8_t *bytes, unsigned count) {
  uint16_t crc = 0xffff;
  while (count--) {
    crc ^= *bytes++;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xa001 : crc >> 1;
  }
  return crc;
}
static const struct { const char *name; int16_t *value, low, high; } settings[] = {
    {"target", &zone.target, 50, 350}, {"band", &zone.band, 1, 50}, {"limit", &zone.limit, 300, 900}, {"gain", &zone.pid.gain, 0, 999}};
int store(unsigned index, int value) {
  if (index >= 4) return 2;
  if (value < settings[index].low || value > settings[index].high) return 3;
  *settings[index].value = value;
  return OK;
}
void modbus(uint8_t *frame, unsigned length) {
  if (length < 8 || frame[0] != zone.address || crc16(frame, length)) return;
  unsigned first = frame[2] << 8 | frame[3], count = frame[4] << 8 | frame[5], error = 0;
  length = 6;
  if (frame[1] == 3 && first + count <= 4) {
    frame[2] = 2 * count, length = 3;
    while (count--) frame[length++] = *settings[first].value >> 8, frame[length++] = *settings[first++].value;
  } else if (frame[1] == 6) error = store(first, (int16_t)count);
  else if (frame[1] == 16) for (unsigned i = 0; i < count && !error; i++) error = store(first + i, frame[7 + 2 * i] << 8 | frame[8 + 2 * i]);
  else error = frame[1] == 3 ? 2 : 1;
  if (error) frame[1] |= 0x80, frame[2] = error, length = 3;
  uint16_t crc = crc16(frame, length);
  frame[length] = crc, frame[length + 1] = crc >> 8;
  send(frame, length + 2);
}
bool parse(const char *text, int *value) {
  bool is_negative = *text == '-';
  *value = 0, text += is_negative;
  do {
    if (*text < '0' || *text > '9') return false;
    *value = *value * 10 + *text - '0';
  } while (*++text);
  if (is_negative) *value = -*value;
  return true;
}
void execute(char *line) {
  char *words[4];
  int count = 0, value;
  for (char *at = line; *at && count < 4;) {
    while (*at == ' ') *at++ = 0;
    if (*at) words[count++] = at;
    while (*at && *at != ' ') at++;
  }
  if (count == 0) return;
  if (!strcmp(words[0], "off")) return enter(OFF, "off");
  if (!strcmp(words[0], "on")) return enter(IDLE, "on");
  for (unsigned i = 0; i < 4; i++) {
    if (strcmp(words[0], settings[i].name)) continue;
    if (count == 1) say(settings[i].name), say("="), say_fixed(*settings[i].value, 1), say("\r\n");
    else if (!parse(words[1], &value)) say("not a number\r\n");
    else say(store(i, value) ? "out of range\r\n" : "ok\r\n");
    return;
  }
  say("unknown: "), say(words[0]), say("\r\n");
}
void console(void) {
  static char line[32];
  static uint8_t length;
  for (int key; (key = ring_get(&received)) >= 0;) {
    if (key == '\r') line[length] = 0, length = 0, say("\r\n"), execute(line), say("> ");
    else if (key == '\b' && length) length--, say("\b \b");
    else if (key >= ' ' && length < sizeof line - 1) line[length++] = key, send(&line[length - 1], 1);
  }
}

typedef struct Task { struct Task *next; void (*run)(void); uint32_t due, period; } Task;
Task *queue;
void schedule(Task *task, uint32_t delay) {
  Task **link = &queue;
  task->due = ticks + delay;
  while (*link && (int32_t)((*link)->due - task->due) <= 0) link = &(*link)->next;
  task->next = *link, *link = task;
}
void dispatch(void) {
  for (Task *task; (task = queue) && (int32_t)(ticks - task->due) >= 0;) {
    queue = task->next, task->run();
    if (task->period) schedule(task, task->period);
  }
}

int main(void) {
  static Task tasks[] = {{0, measure, 0, 2}, {0, regulate, 0, 5}, {0, console, 0, 9}};
  static const char keys[] = "target 230\rband\rlimit 5x\b00\rgain -3\roff\rfan 2\r  on\rband x\r";
  printf("%d %d\n", uart_open(uarts, 48000000, 19200, 'E', 1), uart_open(uarts + 1, 1000, 300, 'N', 2));
  for (int i = 0; i < 3; i++) schedule(&tasks[i], i);
  for (uint32_t noise = 1; ticks < 20000; ticks++) {
    noise = noise * 1664525 + 1013904223;
    adc[ticks & 3] = ticks % 3500 + (noise >> 24);
    uarts[0].data = keys[ticks % (sizeof keys - 1)], uarts[0].status = 0xa0, uart_interrupt(uarts), dispatch();
    uint8_t frame[32] = {17, "\3\6\20\7"[noise >> 30], 0, noise >> 9 & 3, 0, noise >> 13 & 3, 2, 0, noise >> 16};
    uint16_t crc = crc16(frame, 13);
    frame[13] = crc, frame[14] = crc >> 8;
    if (ticks % 64 == 0) modbus(frame, 15);
    if (ticks % 4000 == 3999) printf("%08x %d %d\n", (unsigned)digest, zone.state, zone.now);
  }
}
