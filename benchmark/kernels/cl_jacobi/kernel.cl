// One sweep of a five-point stencil over the inside of a grid.
kernel void cl_jacobi(global const float *from, global float *to, int rows, int columns) {
    int j = get_global_id(0), i = get_global_id(1);
    if (i >= 1 && i < rows - 1 && j >= 1 && j < columns - 1)
        to[i * columns + j] = 0.2f * (from[i * columns + j] + from[i * columns + j - 1] + from[i * columns + j + 1] +
                                      from[(i + 1) * columns + j] + from[(i - 1) * columns + j]);
}
