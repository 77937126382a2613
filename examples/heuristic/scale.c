/* The load is needed only on a path that is taken one time in twenty. */
long scale(const long *restrict factor, long *restrict out, long value) {
  long loaded = *factor;
  if (__builtin_expect_with_probability(value > 100, 1, 0.05)) {
    *out = loaded;
    return loaded;
  }
  return value;
}
