// A protected frame keeps its buffers between the guard and everything that an overflow must not reach.
// FLAGS: -fstack-protector-strong
int printf(const char *, ...);

#ifdef __hexagon__
long __stack_chk_guard = 77;
void __stack_chk_fail(void) { __builtin_trap(); }
#endif

__attribute__((noinline)) int is_below(volatile void *first, volatile void *second) {
  return (unsigned long)first < (unsigned long)second;
}

__attribute__((noinline)) int is_out_of_reach(void) {
  volatile long before = 1;
  char buffer[64];
  volatile long after = 2;
  return is_below(&before, buffer) + is_below(&after, buffer);
}

int main(int count, char **arguments) {
  printf("%d\n", is_out_of_reach());
  return 0;
}
