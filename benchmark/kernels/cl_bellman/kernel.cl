// The shortest paths from one source for each group, by Bellman and Ford's rounds in shared local memory.
#define MAX_NODES 256
#define FAR 0x3FFFFFFF

// The edges that lead to each node are listed together, as pairs of origin and length.
kernel void cl_bellman(global const int *starts, global const int2 *edges, global const int *sources,
                       global int *distances, int nodes) {
    local int known[2][MAX_NODES];
    int id = get_local_id(0), size = get_local_size(0), source = sources[get_group_id(0)];
    for (int node = id; node < nodes; node += size)
        known[0][node] = node == source ? 0 : FAR;
    int side = 0, changed;
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        changed = 0;
        for (int node = id; node < nodes; node += size) {
            int before = known[side][node], best = before;
            for (int i = starts[node], end = starts[node + 1]; i < end; i++) {
                int2 edge = edges[i];
                best = min(best, known[side][edge.x] + edge.y);
            }
            known[side ^ 1][node] = best;
            changed |= best < before;
        }
        side ^= 1;
    } while (work_group_any(changed));
    for (int node = id; node < nodes; node += size)
        distances[get_group_id(0) * nodes + node] = known[side][node] < FAR ? known[side][node] : -1;
}
