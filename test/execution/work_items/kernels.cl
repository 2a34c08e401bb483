// The kernels of the tests in this folder. Each reads `in` and writes `out`.

#define KERNEL(name) kernel void name(global const int *in, global int *out, int n)
#define SUBGROUP __attribute__((intel_reqd_sub_group_size(16)))

int own(void) { return get_global_linear_id(); }

KERNEL(branches) {
  int x = in[own()], sum = 0;
  if (x % 7 == 0)
    return;
  for (int i = 0; i < x % 11; i++) {
    switch ((x + i) % 5) {
    case 0:
      continue;
    case 1:
      sum += 3;
    case 2:
      sum *= 2;
      break;
    default:
      sum += i;
    }
    if (sum > n)
      break;
  }
  out[own()] = sum;
}

// A cycle with two ways in.
KERNEL(tangle) {
  int x = in[own()] % 23, steps = 0;
  if (x & 1)
    goto odd;
even:
  steps += 1, x -= 1;
  if (x <= 0)
    goto end;
odd:
  steps += 100, x -= 2;
  if (x > 0)
    goto even;
end:
  out[own()] = steps;
}

// Its loop starts with a branch that the work-items take on their own.
KERNEL(collatz) {
  int x = in[own()] % 27 + 2, steps = 0;
  do {
    if (x & 1)
      out[own()] = x = 3 * x + 1;
    else
      x /= 2;
  } while (++steps < n && x != 1);
  out[own()] = steps;
}

KERNEL(strides) {
  int i = own(), sum = 0;
  for (int k = -3; k < n; k++)
    sum += in[(k + 3) * 5 + i] * in[k + 3] - in[2 * i + k + 4];
  for (uint k = 1; k <= n + 3; k += 2)
    sum ^= in[300 - k * 3 + i];
  for (int k = i % 5; k < n; k++)
    sum += 3 * in[k + i];
  out[i] = sum;
}

// The counter runs up to the largest `int`.
KERNEL(last_rounds) {
  int sum = 0;
  for (int k = INT_MAX - n; k < INT_MAX; k++)
    sum += in[INT_MAX - k + own()];
  out[own()] = sum;
}

KERNEL(small_array) {
  int counts[8] = {0};
  for (int k = 0; k < n; k++)
    if (in[own() + k] % 3)
      counts[in[own() + k] % 8] += k;
  out[own()] = counts[in[own()] % 8] + counts[2];
}

KERNEL(large_array) {
  int counts[200] = {0};
  for (int k = 0; k < n; k++)
    counts[in[own() + k] % 200] += k;
  out[own()] = counts[in[own() + 1] % 200];
}

KERNEL(uniform_array) {
  int table[160];
  for (int k = 0; k < 160; k++)
    table[k] = k * n;
  out[own()] = table[in[own()] % 160];
}

KERNEL(vectors) {
  int4 x = vload4(own(), in);
  int4 chosen = x > x.wzyx ? x.yxwz : x * n;
  chosen[in[own()] % 4] = 0;
  out[own()] = chosen.x - chosen.y + 2 * chosen.z + as_uchar4(chosen.w).y;
}

KERNEL(shared_counts) {
  local int counts[4];
  int place = get_local_linear_id();
  if (place < 4)
    counts[place] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counts[in[own()] % 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[own()] = counts[place % 4];
}

KERNEL(group_sums) {
  out[own()] = work_group_scan_exclusive_add(in[own()]) + work_group_reduce_max(in[own()]) + work_group_broadcast(in[own()], 2);
}

SUBGROUP KERNEL(subgroup_sums) {
  int x = in[own()];
  out[own()] = sub_group_scan_inclusive_add(x) + 3 * sub_group_reduce_min(x) + sub_group_broadcast(x, 1) +
               5 * sub_group_shuffle(x, x % get_sub_group_size()) + 7 * sub_group_any(x < n);
}

SUBGROUP KERNEL(among_active) {
  int x = in[own()];
  if (x % 3)
    out[own()] = sub_group_ballot(x & 1).x + sub_group_non_uniform_reduce_add(x) + sub_group_broadcast_first(x);
}

SUBGROUP KERNEL(blocks) {
  int first = 2 * (own() - get_sub_group_local_id());
  uint2 both = intel_sub_group_block_read2((global const uint *)in + first);
  intel_sub_group_block_write((global uint *)out + first / 2, both.x - 2 * both.y);
}

KERNEL(prints) {
  if (own() % n == 0)
    printf("%d has %d\n", own(), in[own()]);
}

KERNEL(divides) {
  float x = as_float(in[2 * own()]), y = as_float(in[2 * own() + 1]);
  out[own()] = as_int(n ? x / y : sqrt(fabs(x)));
}

// With `n` from 1 to 3, nothing keeps a work-item from reading too early.
KERNEL(neighbours) {
  local int values[64];
  int place = get_local_id(0);
  values[place] = in[own()];
  if (n == 0)
    barrier(CLK_LOCAL_MEM_FENCE);
  else if (n == 4)
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  if (n == 2)
    out[own()] = values[3];
  else if (n == 3)
    out[place / 2] = place;
  else
    out[own()] = values[place ^ 1];
}

KERNEL(gathers) { out[own()] = in[in[own()]]; }
