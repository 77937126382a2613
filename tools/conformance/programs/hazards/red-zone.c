// A leaf keeps its locals below the stack pointer, where a push would overwrite them.
int printf(const char *, ...);

#ifdef __x86_64__
__attribute__((minsize))
#endif
__attribute__((noinline)) int leaf(int value) {
  volatile int locals[2] = {value, value + 1};
  int total = 7;
  for (int round = 0; round < locals[1]; round++) total = total / locals[1] + 100 / (total | 1);
  return total + locals[0] + locals[1];
}

int main(int count, char **arguments) {
  printf("%d\n", leaf(count + 2));
  return 0;
}
