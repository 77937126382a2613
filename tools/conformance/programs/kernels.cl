// GPU kernels with divergent branches and loops, barriers, local memory, atomics and calls.
// FLAGS: -cl-std=CL2.0 -Xclang -finclude-default-header

#define LANE ((int)__builtin_amdgcn_workitem_id_x())
#define ITEM ((int)__builtin_amdgcn_workgroup_id_x() * 256 + LANE)
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"), __builtin_amdgcn_s_barrier())

#define KERNELS(T)                                                                                       \
  kernel void axpy_##T(global T *y, global const T *x, T a, int count) {                                 \
    T scaled = a * (T)LANE;                                                                              \
    if (ITEM < count) y[ITEM] += scaled * x[ITEM];                                                       \
  }                                                                                                      \
  kernel void scatter_##T(global T *restrict even, global T *restrict odd, global const T *in, T bias) { \
    T value = in[ITEM], square = value * value, shifted = value + bias;                                  \
    if (value > 3) even[ITEM] = square;                                                                  \
    else if (value < bias) odd[ITEM * 2] = shifted;                                                      \
    if (LANE == 0) even[-1] = bias;                                                                      \
  }                                                                                                      \
  kernel void reduce_##T(global T *out, global const T *in, local T *partial, int count) {               \
    T sum = 0;                                                                                           \
    for (int i = ITEM; i < count; i += 4096) sum += in[i];                                               \
    partial[LANE] = sum;                                                                                 \
    for (int stride = 128; stride > 0; stride /= 2) {                                                    \
      BARRIER();                                                                                         \
      if (LANE < stride) partial[LANE] += partial[LANE + stride];                                        \
    }                                                                                                    \
    if (LANE == 0) out[ITEM / 256] = partial[0];                                                         \
  }                                                                                                      \
  kernel void search_##T(global int *found, global const T *keys, global const T *sorted, int count) {   \
    T key = keys[ITEM];                                                                                  \
    int low = 0, high = count, steps = 0;                                                                \
    for (; low < high; steps++) {                                                                        \
      int middle = (low + high) / 2;                                                                     \
      if (sorted[middle] == key) break;                                                                  \
      if (sorted[middle] < key) low = middle + 1;                                                        \
      else high = middle;                                                                                \
    }                                                                                                    \
    if (low < high) found[ITEM] = low * 64 + steps;                                                      \
  }                                                                                                      \
  kernel void sparse_##T(global T *y, global const int *rows, global const int *columns,                 \
                         global const T *values, constant T *x, T scale, int mode) {                     \
    T sum = 0, weight = scale * scale + (T)mode;                                                         \
    for (int i = rows[ITEM]; i < rows[ITEM + 1]; i++)                                                    \
      if (columns[i] >= 0) sum += values[i] * x[columns[i]];                                             \
    switch (mode) {                                                                                      \
    case 0: y[ITEM] = sum; break;                                                                        \
    case 1: y[ITEM] += sum * weight; break;                                                              \
    case 5: if (sum > 0) y[ITEM] = weight / sum;                                                         \
    }                                                                                                    \
  }                                                                                                      \
  kernel void sort_##T(global T *data, int count) {                                                      \
    T own[12];                                                                                           \
    for (int i = 0; i < count; i++) {                                                                    \
      T value = data[ITEM * 12 + i];                                                                     \
      int j = i;                                                                                         \
      for (; j > 0 && own[j - 1] > value; j--) own[j] = own[j - 1];                                      \
      own[j] = value;                                                                                    \
    }                                                                                                    \
    for (int i = 0; i < count; i++) data[ITEM * 12 + i] = own[i];                                        \
  }                                                                                                      \
  kernel void stencil_##T(global T *restrict out, global const T *restrict in, int width, int radius) {  \
    T centre = in[ITEM], sum = 0;                                                                        \
    int x = ITEM % width, used = 0;                                                                      \
    if (centre == 0) return;                                                                             \
    for (int dy = -radius; dy <= radius; dy++)                                                           \
      for (int dx = -radius; dx <= radius; dx++)                                                         \
        if (x + dx >= 0 && x + dx < width) sum += in[ITEM + dy * width + dx], used++;                    \
    out[ITEM] = used > 4 ? sum / (T)used : centre;                                                       \
  }                                                                                                      \
  __attribute__((noinline)) T shape_##T(T value, T limit, global T *log) {                               \
    T doubled = value * 2 + limit;                                                                       \
    if (value > limit) value = limit / value;                                                            \
    if (__builtin_expect(value != 1, 1)) *log = doubled;                                                 \
    return value;                                                                                        \
  }                                                                                                      \
  kernel void call_##T(global T *data, T limit) {                                                        \
    if (LANE & 1) data[ITEM] = shape_##T(data[ITEM], limit, data - ITEM);                                \
  }

KERNELS(int)
KERNELS(long)
KERNELS(uchar)
KERNELS(float)
KERNELS(double)

// The counter is the same for all lanes within the loop, and differs between them after it.
kernel void mandelbrot(global int *out, float step, int limit) {
  float real = (ITEM % 1024) * step - 2, imaginary = (ITEM / 1024) * step - 1, x = 0, y = 0;
  int trips = 0, colour;
  do {
    float next = x * x - y * y + real;
    y = 2 * x * y + imaginary, x = next, colour = trips * 7 + LANE;
  } while (x * x + y * y < 4 && ++trips < limit);
  out[ITEM] = colour;
}

kernel void collatz(global uint *out, ulong first) {
  uint steps = 0;
  for (ulong n = first + ITEM; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
  if (steps > 100) __atomic_fetch_max(out, steps, __ATOMIC_RELAXED);
}

kernel void histogram(global int *bins, global const uchar *bytes, local int *own, int count) {
  own[LANE] = 0;
  BARRIER();
  for (int i = ITEM; i < count; i += 1024)
    if (bytes[i]) __atomic_fetch_add(&own[bytes[i]], 1, __ATOMIC_RELAXED);
  BARRIER();
  if (own[LANE]) __atomic_fetch_add(&bins[LANE], own[LANE], __ATOMIC_RELAXED);
}

kernel void compact(global int *out, global const int *in) {
  int value = in[ITEM], first = __builtin_amdgcn_readfirstlane(value);
  ulong kept = __builtin_amdgcn_ballot_w64(value > 0);
  if (value > 0) out[__builtin_popcountl(kept & ((1ul << LANE) - 1))] = value + first;
  else if (value < -9) __builtin_amdgcn_s_sendmsg(1, 0);
  else if (value == -1) __builtin_trap();
}

// Branches over 1 to 12 instructions, at several probabilities: each side of where skipping pays.
#define GUARDED(name, count, chance)                                     \
  kernel void name(global uint *out, uint limit) {                       \
    uint value = LANE;                                                   \
    if (__builtin_expect_with_probability(value < limit, 1, chance)) {   \
      _Pragma("unroll") for (int i = 0; i < count; i++) value = __builtin_amdgcn_lerp(value, value, limit); \
      out[LANE] = value;                                                 \
    }                                                                    \
  }
#define AT_CHANCE(name, chance) \
  GUARDED(name##_1, 1, chance) GUARDED(name##_4, 4, chance) GUARDED(name##_12, 12, chance)
AT_CHANCE(seldom, 0.1)
AT_CHANCE(often, 0.9)
AT_CHANCE(mostly, 0.99)
AT_CHANCE(nearly_always, 0.9999)
