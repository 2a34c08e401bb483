// The coefficients of speckle-reducing diffusion, from each pixel's four neighbours.
kernel void cl_diffusion(global const float *image, global float *coefficients, int rows, int columns, float noise) {
    int pixel = get_global_id(0);
    if (pixel >= rows * columns)
        return;
    int row = pixel / columns, column = pixel % columns;
    float centre = image[pixel];
    float north = image[max(row - 1, 0) * columns + column] - centre;
    float south = image[min(row + 1, rows - 1) * columns + column] - centre;
    float west = image[row * columns + max(column - 1, 0)] - centre;
    float east = image[row * columns + min(column + 1, columns - 1)] - centre;
    float gradient = (north * north + south * south + west * west + east * east) / (centre * centre);
    float laplacian = (north + south + west + east) / centre;
    float spread = 1 + 0.25f * laplacian;
    float variation = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (spread * spread);
    float coefficient = 1 / (1 + (variation - noise) / (noise * (1 + noise)));
    if (coefficient < 0)
        coefficient = 0;
    else if (coefficient > 1)
        coefficient = 1;
    coefficients[pixel] = coefficient;
}
