// Each function has a path with no call, and one kind of hardening. Attributes stand in for clang's
// flags, since most of those are refused on some target.
int printf(const char *, ...);

#define KEPT __attribute__((noinline))
#define SECRET 0x5ec2e70

static volatile int calls;
KEPT void slow(void) { calls++; }

#define HARDENED(name, ...)                                  \
  __attribute__((noinline, __VA_ARGS__)) long name(long *p) { \
    if (!p) return 0;                                        \
    long key = p[1], factor = p[2], sum = p[3];              \
    if (key & 1) slow();                                     \
    p[0] = key * factor + sum;                               \
    return 1;                                                \
  }

long data[4] = {0, SECRET, SECRET + 2, SECRET + 4};

static void try(long (*function)(long *)) {
  for (int odd = 1; odd >= 0; odd--) {
    data[1] = SECRET + odd;
    long result = function(data);
    printf("%d %d %d\n", (int)result, (int)data[0], calls);
  }
}

#if defined __x86_64__ || defined __aarch64__
HARDENED(zeroed, zero_call_used_regs("used-gpr"))
HARDENED(masked, speculative_load_hardening)
HARDENED(patchable, patchable_function_entry(4))

// Calls `zeroed` with clear registers, and returns the union of the bits that it leaves in them.
long leftovers(long *);
#ifdef __x86_64__
HARDENED(fenced, target("lvi-load-hardening"))
__asm__(".text; leftovers: push %rax\n"
        ".irp r,rcx,rdx,rsi,r8,r9,r10,r11; xor %\\r, %\\r; .endr\n"
        "call zeroed; pop %rax; xor %eax, %eax\n"
        ".irp r,rcx,rdx,rsi,r8,r9,r10,r11; or %\\r, %rax; .endr; ret");
#else
HARDENED(fenced, target("branch-protection=standard,harden-sls-retbr"))
__asm__(".text; .p2align 2; leftovers: str x30, [sp, -16]!\n"
        ".irp r,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n mov x\\r, 0\n .endr\n"
        "bl zeroed; mov x0, 0\n"
        ".irp r,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n orr x0, x0, x\\r\n .endr\n"
        "ldr x30, [sp], 16; ret");
#endif
#endif

HARDENED(plain, used)

int main(void) {
  try(plain);
#if defined __x86_64__ || defined __aarch64__
  try(zeroed), try(masked), try(patchable), try(fenced);
  printf("left in registers: %d\n", leftovers(data) != 0);
#endif
  return 0;
}
