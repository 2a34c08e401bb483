// The scores of a global alignment of two sequences of 32 letters, one antidiagonal after another.
#define LENGTH 32

int greatest(int a, int b, int c) { return max(a, max(b, c)); }

kernel void cl_alignment(global const int *similarity, global int *scores, int gap) {
    local int table[LENGTH + 1][LENGTH + 1];
    int own = get_local_id(0), start = get_group_id(0) * LENGTH * LENGTH;
    if (own == 0)
        table[0][0] = 0;
    table[0][own + 1] = table[own + 1][0] = -gap * (own + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int diagonal = 0; diagonal < 2 * LENGTH - 1; diagonal++) {
        int row = diagonal - own;
        if (row >= 0 && row < LENGTH)
            table[row + 1][own + 1] = greatest(table[row][own] + similarity[start + row * LENGTH + own],
                                               table[row + 1][own] - gap, table[row][own + 1] - gap);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int row = 0; row < LENGTH; row++)
        scores[start + row * LENGTH + own] = table[row + 1][own + 1];
}
