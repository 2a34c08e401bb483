// Sorts each group's 512 keys by their low `bits`, four bits at a time, in shared local memory.
#define GROUP 64
#define EACH 8
#define DIGITS 16

kernel void cl_radix_sort(global uint *keys, int bits) {
    local uint tile[GROUP * EACH];
    local ushort counts[DIGITS * GROUP];
    int id = get_local_id(0);
    keys += get_group_id(0) * GROUP * EACH;
    for (int i = 0; i < EACH; i++)
        tile[i * GROUP + id] = keys[i * GROUP + id];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int shift = 0; shift < bits; shift += 4) {
        uint own[EACH];
        for (int digit = 0; digit < DIGITS; digit++)
            counts[digit * GROUP + id] = 0;
        for (int i = 0; i < EACH; i++) {
            own[i] = tile[id * EACH + i];
            counts[(own[i] >> shift) % DIGITS * GROUP + id]++;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // The sum of all earlier counts is where a work-item's keys with that digit go.
        uint sum = 0;
        for (int i = 0; i < DIGITS; i++)
            sum += counts[id * DIGITS + i];
        uint place = work_group_scan_exclusive_add(sum);
        for (int i = 0; i < DIGITS; i++) {
            uint count = counts[id * DIGITS + i];
            counts[id * DIGITS + i] = place;
            place += count;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = 0; i < EACH; i++)
            tile[counts[(own[i] >> shift) % DIGITS * GROUP + id]++] = own[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < EACH; i++)
        keys[i * GROUP + id] = tile[i * GROUP + id];
}
