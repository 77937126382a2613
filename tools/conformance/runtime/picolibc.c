/* What picolibc needs to run under qemu-arm and qemu-riscv32: a start, a heap, and Linux's calls for files. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#ifdef __riscv
enum { OPENAT = 56, CLOSE = 57, LLSEEK = 62, READ = 63, WRITE = 64, EXIT = 93 };
#define REGISTER(number) __asm__("a" #number)
#define TRAP "ecall"
#else
enum { OPENAT = 322, CLOSE = 6, LLSEEK = 140, READ = 3, WRITE = 4, EXIT = 1 };
#define REGISTER(number) __asm__("r" #number)
#define TRAP "svc 0"
#endif
enum { CURRENT_FOLDER = -100 };

static long system_call(long number, long first, long second, long third, long fourth, long fifth) {
  register long call REGISTER(7) = number, result REGISTER(0) = first, b REGISTER(1) = second;
  register long c REGISTER(2) = third, d REGISTER(3) = fourth, e REGISTER(4) = fifth;
  __asm__ volatile(TRAP : "+r"(result) : "r"(call), "r"(b), "r"(c), "r"(d), "r"(e) : "memory");
  return result < 0 ? -1 : result;
}

/* Files are only read. */
int open(const char *path) { return system_call(OPENAT, CURRENT_FOLDER, (long)path, 0, 0, 0); }
int close(int file) { return system_call(CLOSE, file, 0, 0, 0, 0); }
long read(int file, void *bytes, size_t size) { return system_call(READ, file, (long)bytes, size, 0, 0); }
long write(int file, const void *bytes, size_t size) { return system_call(WRITE, file, (long)bytes, size, 0, 0); }
long lseek(int file, long offset, int whence) {
  int64_t position;
  return system_call(LLSEEK, file, offset >> 31, offset, (long)&position, whence) ?: position;
}
void _exit(int status) { system_call(EXIT, status, 0, 0, 0, 0); }
int raise(int signal) { _exit(128 + signal); }
int gettimeofday(struct timeval *time, void *zone) { return *time = (struct timeval){0}, 0; }

static int put(char character, FILE *stream) { return write(1, &character, 1), 0; }
static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = &console, *const stdout = &console, *const stderr = &console;

void *sbrk(ptrdiff_t size) {
  static _Alignas(16) char heap[1 << 27], *top = heap;
  return size > heap + sizeof heap - top ? (void *)-1 : (top += size) - size;
}

/* Thread-local variables, such as errno, all start as zero. */
_Alignas(16) char thread_locals[4096];
#ifdef __arm__
__attribute__((naked)) void __aeabi_read_tp(void) { __asm__("ldr r0, =thread_locals; bx lr; .ltorg"); }
#endif

int main(int, char **);
void _start(void) {
#ifdef __riscv
  __asm__ volatile("mv tp, %0" : : "r"(thread_locals));
#endif
  _exit(main(1, (char *[]){"program", 0}));
}
