// C = alpha A B + beta C, with a work-item for each element and no tiling.
kernel void cl_gemm(global const float *a, global const float *b, global float *c, float alpha, float beta, int rows,
                    int columns, int inner) {
    int j = get_global_id(0), i = get_global_id(1);
    if (i < rows && j < columns) {
        float sum = 0;
        for (int k = 0; k < inner; k++)
            sum += a[i * inner + k] * b[k * columns + j];
        c[i * columns + j] = alpha * sum + beta * c[i * columns + j];
    }
}
