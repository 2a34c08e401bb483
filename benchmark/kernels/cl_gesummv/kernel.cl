// y = alpha A x + beta B x, with a work-item for each row, so that the lanes read far apart.
kernel void cl_gesummv(global const float *a, global const float *b, global const float *x, global float *y,
                       float alpha, float beta, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    float first = 0, second = 0;
    for (int j = 0; j < n; j++) {
        first += a[i * n + j] * x[j];
        second += b[i * n + j] * x[j];
    }
    y[i] = alpha * first + beta * second;
}
