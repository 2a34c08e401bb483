// The nearest centre of each point. The points are stored feature by feature.
kernel void cl_kmeans(global const float *points, global const float *centres, global int *nearest, int count,
                      int clusters, int features) {
    int point = get_global_id(0);
    if (point < count) {
        int best = 0;
        float least = FLT_MAX;
        for (int cluster = 0; cluster < clusters; cluster++) {
            float distance = 0;
            for (int feature = 0; feature < features; feature++) {
                float apart = points[feature * count + point] - centres[cluster * features + feature];
                distance += apart * apart;
            }
            if (distance < least) {
                least = distance;
                best = cluster;
            }
        }
        nearest[point] = best;
    }
}
