// A sparse matrix in compressed rows times a vector. The rows differ in length.
kernel void cl_spmv(global const int *starts, global const int *columns, global const float *values,
                    global const float *x, global float *y, int rows) {
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0;
        for (int i = starts[row]; i < starts[row + 1]; i++)
            sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
}
