// The triangles at each node of a graph and its clustering coefficient, by intersecting sorted lists of neighbours.
static int count_common(global const int *neighbours, int a, int a_end, int b, int b_end) {
    int common = 0;
    while (a < a_end && b < b_end) {
        int x = neighbours[a], y = neighbours[b];
        common += x == y;
        a += x <= y;
        b += y <= x;
    }
    return common;
}

kernel void cl_triangles(global const int *starts, global const int *neighbours, global int *triangles,
                         global float *clustering, int nodes) {
    int node = get_global_id(0);
    if (node >= nodes)
        return;
    int begin = starts[node], end = starts[node + 1], count = 0;
    for (int edge = begin; edge + 1 < end; edge++) {
        int other = neighbours[edge];
        count += count_common(neighbours, edge + 1, end, starts[other], starts[other + 1]);
    }
    int degree = end - begin;
    triangles[node] = count;
    clustering[node] = degree > 1 ? 2.0f * count / (degree * (degree - 1)) : 0.0f;
}
