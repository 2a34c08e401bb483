// A stable merge sort of each group's floats in shared local memory, which also gives their former places.
#define MAX_LENGTH 512

// How many of the first `taken` merged keys come from `a`. Both runs have `run` keys.
static int merge_path(local const float *a, local const float *b, int run, int taken) {
    int low = max(0, taken - run), high = min(taken, run);
    while (low < high) {
        int middle = (low + high) / 2;
        if (a[middle] <= b[taken - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The length is a power of two, and at least the size of the group.
kernel void cl_merge_sort(global float *keys, global int *order, int length) {
    local float tile[2][MAX_LENGTH];
    local ushort places[2][MAX_LENGTH];
    int id = get_local_id(0), size = get_local_size(0), base = get_group_id(0) * length;
    for (int i = id; i < length; i += size) {
        tile[0][i] = keys[base + i];
        places[0][i] = i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int side = 0, each = length / size;
    for (int run = 1; run < length; run *= 2, side ^= 1) {
        local const float *from = tile[side];
        int piece = min(each, 2 * run);
        for (int first = id * each; first < (id + 1) * each; first += piece) {
            int left = first & -(2 * run), right = left + run, end = right + run;
            int a = left + merge_path(from + left, from + right, run, first - left), b = right + first - a;
            for (int to = first; to < first + piece; to++) {
                int next = b == end || (a < right && from[a] <= from[b]) ? a++ : b++;
                tile[side ^ 1][to] = from[next];
                places[side ^ 1][to] = places[side][next];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = id; i < length; i += size) {
        keys[base + i] = tile[side][i];
        order[base + i] = places[side][i];
    }
}
