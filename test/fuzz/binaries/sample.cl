// Each binary here is this kernel, from
//   ocloc compile -file sample.cl -device DEVICE -exclude_ir -output DEVICE -output_no_suffix
constant float weights[4] = {0.5f, 1.5f, 2.5f, 3.5f};

kernel void sample(global uint *input, global float *output) {
    local uint shared[64];
    uint id = get_local_id(0), own[40];
    for (uint i = 0; i < 4 + input[id] % 4; i++)
        own[(input[i] + i) % 40] = id * i;
    shared[id % 64] = own[input[0] % 40];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (atomic_inc(input + 64) & 1)
        output[id] = sqrt(weights[id % 4] * shared[0]) + (long)id * input[id];
    else if (id == 3)
        printf("%u\n", id);
}
