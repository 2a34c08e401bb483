// One level of a breadth-first search, in which each unvisited node looks for a neighbour on the frontier.
typedef struct {
    int first, count;
} Node;

kernel void cl_bfs(global const Node *nodes, global const int *edges, global const char *frontier, global int *depth,
                   int level, int count) {
    int node = get_global_id(0);
    if (node < count && depth[node] < 0) {
        for (int edge = nodes[node].first; edge < nodes[node].first + nodes[node].count; edge++) {
            if (frontier[edges[edge]]) {
                depth[node] = level;
                break;
            }
        }
    }
}
