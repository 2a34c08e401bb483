// Counts bytes in shared local memory, and adds each group's counts to the total.
#define BINS 256

kernel void cl_histogram(global const uchar4 *pixels, global uint *total, int count) {
    local uint bins[BINS];
    for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        uchar4 pixel = pixels[i];
        atomic_inc(&bins[pixel.x]);
        atomic_inc(&bins[pixel.y]);
        atomic_inc(&bins[pixel.z]);
        atomic_inc(&bins[pixel.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&total[bin], bins[bin]);
}
