// Each kernel takes (in, out), and gives one value for each work-item. LANES is the size of a subgroup.
#define KERNEL __attribute__((intel_reqd_sub_group_size(LANES))) kernel void
#define BUFFERS global const uint *in, global uint *out
#define ID (uint)get_global_id(0)

KERNEL collatz(BUFFERS) {
  uint steps = 0;
  for (uint n = in[ID] % 1000 + 1; n != 1; steps++) {
    if (n % 2 == 0) n /= 2;
    else if (steps > 100) break;
    else n = 3 * n + 1;
  }
  out[ID] = steps;
}

KERNEL divide(BUFFERS) {
  uint a = in[ID], b = in[ID ^ 1] >> (a % 31) | 1;
  out[ID] = a / b + a % b * 3 + (int)a / (int)(b >> 1 | 2) + mul_hi(a, b) + mul_hi((int)a, -77);
}

KERNEL wide(BUFFERS) {
  ulong a = upsample(in[ID], in[ID ^ 1]), b = upsample(in[ID ^ 2], in[ID ^ 3]) >> (a % 61) | 1;
  ulong sum = a * b + a / b + rotate(a, b) + (ulong)((long)a >> (b & 63)) + max((long)a, (long)b) + clz(b);
  out[ID] = sum ^ sum >> 32;
}

KERNEL narrow(BUFFERS) {
  uchar4 a = as_uchar4(in[ID]), b = as_uchar4(in[ID ^ 1]);
  short2 sum = add_sat(as_short2(a), as_short2(b));
  out[ID] = as_uint(a.wzyx * b + abs_diff(a, b)) ^ as_uint(sum) ^ popcount(in[ID]);
}

KERNEL floats(BUFFERS) {
  float a = in[ID] % 10000 + 1, b = in[ID ^ 1] % 777 + 1;
  out[ID] = as_uint(fma(a / b, sqrt(a), floor(b / 3)));
}

#ifdef cl_khr_fp64
KERNEL doubles(BUFFERS) {
  double a = in[ID] + 1.0, b = in[ID ^ 1] + 1.0;
  ulong bits = as_ulong(fma(a / b, sqrt(a), b));
  out[ID] = bits ^ bits >> 32;
}
#endif

// The first array stays in registers, which lanes index on their own. The second is in memory.
#define SHUFFLED(NAME, SIZE)                                      \
  KERNEL NAME(BUFFERS) {                                          \
    uint array[SIZE], x = in[ID];                                 \
    for (uint i = 0; i < SIZE; i++) array[i] = x * i;             \
    for (uint i = 0; i < 5; i++) array[(x >> i) % SIZE] += i + 1; \
    out[ID] = array[x % SIZE] + array[(x >> 3) % SIZE];           \
  }
SHUFFLED(small_array, 4)
SHUFFLED(large_array, 300)

KERNEL spills(BUFFERS) {
  uint live[140];
#pragma unroll
  for (uint i = 0; i < 140; i++) live[i] = in[(ID + i) % 64];
  for (uint round = 0; round < in[0] % 2 + 2; round++) {
#pragma unroll
    for (uint i = 0; i < 140; i++) live[i] += live[(i + 37) % 140] >> 3;
  }
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < 140; i++) sum ^= live[i];
  out[ID] = sum;
}

KERNEL group_sums(BUFFERS) {
  local uint sums[64], total;
  uint id = get_local_id(0), size = get_local_size(0);
  sums[id] = in[ID];
  if (id == 0) total = 0;
  for (uint step = 1; step < size; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint earlier = id >= step ? sums[id - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[id] += earlier;
  }
  atomic_max(&total, in[ID]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = sums[id] + total;
}

KERNEL subgroups(BUFFERS) {
  uint x = in[ID];
  out[ID] = sub_group_reduce_add(x) + sub_group_scan_inclusive_max(x) + intel_sub_group_shuffle(x, x % 8);
}

constant uint PRIMES[8] = {2, 3, 5, 7, 11, 13, 17, 19};

__attribute__((noinline)) uint recursive(uint n) {
  return n < 2 ? PRIMES[n] : recursive(n - 1) * PRIMES[n] + recursive(n - 2) + get_local_id(0);
}

KERNEL calls(BUFFERS) { out[ID] = recursive(in[ID] % 6); }

KERNEL prints(BUFFERS) {
  if (ID % 40 == 3) printf("%s %u: %.1f\n", "item", ID, ID / 2.0f);
  out[ID] = in[ID];
}

typedef struct {
  char factor;
  long addend;
} Line;

KERNEL arguments(global uint *out, Line line, local uint *scratch, ushort2 pair) {
  uint item = get_local_linear_id(), items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  scratch[item] = get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sizes = get_num_groups(1) + get_global_size(2) + get_work_dim();
  out[get_global_linear_id()] = scratch[items - 1 - item] * line.factor + line.addend + pair.y * sizes;
}
