// The prefix sums of each group's numbers, from scans of its subgroups.
kernel void cl_scan(global const int *numbers, global int *sums) {
    local int totals[32];
    size_t i = get_global_id(0);
    int sum = sub_group_scan_inclusive_add(numbers[i]);
    if (get_sub_group_local_id() == get_sub_group_size() - 1)
        totals[get_sub_group_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    int before = 0;
    for (uint other = get_sub_group_local_id(); other < get_sub_group_id(); other += get_sub_group_size())
        before += totals[other];
    sums[i] = sum + sub_group_reduce_add(before);
}
