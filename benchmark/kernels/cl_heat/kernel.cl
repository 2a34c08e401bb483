// Two steps of heat flow on a chip. A group keeps a tile with its halo in shared local memory.
#define TILE 16
#define STEPS 2

kernel void cl_heat(global const float *power, global const float *before, global float *after, int n, float flow,
                    float gain) {
    local float heat[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * (TILE - 2 * STEPS) + x - STEPS, row = get_group_id(1) * (TILE - 2 * STEPS) + y - STEPS;
    bool on_chip = column >= 0 && column < n && row >= 0 && row < n;
    float own = 0, source = 0;
    if (on_chip) {
        own = before[row * n + column];
        source = power[row * n + column];
    }
    bool is_exact = false;
    for (int step = 1; step <= STEPS; step++) {
        heat[y][x] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        is_exact = on_chip && x >= step && x < TILE - step && y >= step && y < TILE - step;
        if (is_exact)
            own += flow * (heat[y - 1][x] + heat[y + 1][x] + heat[y][x - 1] + heat[y][x + 1] - 4 * own) + gain * source;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (is_exact)
        after[row * n + column] = own;
}
