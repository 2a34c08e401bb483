// A partial dot product for each group, summed as a tree in shared local memory.
#define GROUP 256

kernel void cl_tree_sum(global const float *x, global const float *y, global float *sums, uint n) {
    local float partial[GROUP];
    uint own = get_local_id(0);
    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        sum += x[i] * y[i];
    partial[own] = sum;
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < reach)
            partial[own] += partial[own + reach];
    }
    if (own == 0)
        sums[get_group_id(0)] = partial[0];
}
