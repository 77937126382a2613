// Runs single instructions for semantics.ts: reads trials, and writes each back as the instruction left it.

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

struct trial {
  uint64_t registers[5], flags, function, trapped;
  uint8_t memory[32];
};

#define WINDOW ((void *)0x20000000)
extern void (*const functions[])(void);
static sigjmp_buf recovery;

static void recover(int signal) { siglongjmp(recovery, signal); }

static void execute(struct trial *trial) {
  void (*function)(void) = functions[trial->function];
  uint64_t *values = trial->registers;
#if defined(__x86_64__)
  __asm__ volatile("sub $128, %%rsp; push %5; popf; call *%6; pushf; pop %5; add $128, %%rsp"
                   : "+a"(values[0]), "+c"(values[1]), "+d"(values[2]), "+S"(values[3]), "+D"(values[4]), "+b"(trial->flags)
                   : "r"(function)
                   : "memory", "cc");
#else
#if defined(__aarch64__)
#define NAME(number) "x" #number
#define CALL "msr nzcv, %5; blr %6; mrs %5, nzcv"
#define LINK "x30", "cc"
#else
#define NAME(number) "a" #number
#define CALL "jalr %6"
#define LINK "ra"
#endif
#define HOLD(number) register uint64_t r##number __asm__(NAME(number)) = values[number]
  HOLD(0); HOLD(1); HOLD(2); HOLD(3); HOLD(4);
  __asm__ volatile(CALL : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3), "+r"(r4), "+r"(trial->flags) : "r"(function) : "memory", LINK);
  values[0] = r0, values[1] = r1, values[2] = r2, values[3] = r3, values[4] = r4;
#endif
}

int main(void) {
  if (mmap(WINDOW, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != WINDOW) return 1;
  struct sigaction action = {.sa_handler = recover};
  sigaction(SIGFPE, &action, 0);
  sigaction(SIGILL, &action, 0);
  sigaction(SIGSEGV, &action, 0);
  static struct trial trial;
  while (fread(&trial, sizeof trial, 1, stdin) == 1) {
    memcpy(WINDOW, trial.memory, sizeof trial.memory);
    int signal = sigsetjmp(recovery, 1);
    if (signal == 0) execute(&trial);
    else trial.trapped = signal;
    memcpy(trial.memory, WINDOW, sizeof trial.memory);
    fwrite(&trial, sizeof trial, 1, stdout);
  }
}
