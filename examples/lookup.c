/* `scaled` is computed on every call, but needed only when the key is found. */
long lookup(const long *keys, long count, long key, long weight) {
  long scaled = key * weight + count;
  for (long i = 0; i < count; i++)
    if (keys[i] == key) return scaled + i;
  return -1;
}

/* The product is needed only on the edge that skips the call. */
long clamp(long value);
long scale(long value, long factor) {
  long product = value * factor;
  if (factor > 100) product = clamp(value);
  return product + 1;
}
