// Asks for as much of a zebin as one module can.

constant int table[4] = {1, 2, 3, 4};
global int counter = 3;
global int zeros[100];
global int *global where = &counter;
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// Older YAML reads this name as a boolean.
__attribute__((reqd_work_group_size(16, 1, 1)))
kernel void yes(global int *out, local int *shared, read_only image2d_t image, int n) {
  shared[get_local_id(0)] = table[n & 3] + *where + zeros[n]++;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[n] + read_imagei(image, nearest, (int2)(n, n)).x;
  printf("%d\n", n);
}

typedef struct {
  int count;
  long values[4];
} Span;

__attribute__((vec_type_hint(int4), work_group_size_hint(8, 2, 1), intel_reqd_sub_group_size(16)))
kernel void private_array(Span span, write_only image1d_t image) {
  int array[1024];
  for (int index = 0; index < span.count; ++index)
    array[span.values[index & 3] + index] = index * get_num_groups(0);
  write_imagei(image, get_image_width(image) - 1, array[atomic_inc(&counter)]);
}
