kernel void scale(global int *data, int factor) { data[get_global_id(0)] *= factor; }

kernel void reverse(global int *data, local int *shared) {
  size_t own = get_local_id(0);
  shared[own] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = shared[get_local_size(0) - 1 - own];
}

kernel void race(global int *data) { data[0] = get_global_id(0); }

kernel void count(global int *total) { atomic_add(total, get_global_id(0)); }

kernel void transpose(read_only image2d_t from, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(to, at.yx, read_imageui(from, at) + 1);
}

kernel void greet(int number) { printf("hello %d\n", number); }
