// The eight least numbers of each column, kept in order in a private array.
#define KEPT 8

kernel void cl_top_k(global const float *numbers, global float *least, int rows, int columns) {
    int column = get_global_id(0);
    float best[KEPT];
    for (int i = 0; i < KEPT; i++)
        best[i] = INFINITY;
    for (int row = 0; row < rows; row++) {
        float number = numbers[row * columns + column];
        if (number < best[KEPT - 1]) {
            int place = KEPT - 1;
            for (; place > 0 && best[place - 1] > number; place--)
                best[place] = best[place - 1];
            best[place] = number;
        }
    }
    for (int i = 0; i < KEPT; i++)
        least[i * columns + column] = best[i];
}
