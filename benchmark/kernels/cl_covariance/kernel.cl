// The covariance of centred columns. A work-item fills one row of the upper triangle, and its mirror image.
kernel void cl_covariance(global const float *data, global float *covariance, int columns, int samples) {
    int first = get_global_id(0);
    if (first < columns) {
        for (int second = first; second < columns; second++) {
            float sum = 0;
            for (int i = 0; i < samples; i++)
                sum += data[i * columns + first] * data[i * columns + second];
            covariance[first * columns + second] = sum;
            covariance[second * columns + first] = sum;
        }
    }
}
