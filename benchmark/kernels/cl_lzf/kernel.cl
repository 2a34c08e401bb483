// Decompresses a block of LZF in each work-item, and gives its size, or -1 if it is malformed or does not fit.
static int decompress(global const uchar *in, int in_size, global uchar *out, int capacity) {
    int read = 0, written = 0;
    while (read < in_size) {
        int control = in[read++];
        if (control < 32) {
            int length = control + 1;
            if (read + length > in_size || written + length > capacity)
                return -1;
            while (length--)
                out[written++] = in[read++];
        } else {
            int length = (control >> 5) + 2;
            if (length == 9 && read < in_size)
                length += in[read++];
            if (read == in_size)
                return -1;
            int match = written - ((control & 31) << 8) - in[read++] - 1;
            if (match < 0 || written + length > capacity)
                return -1;
            while (length--)
                out[written++] = out[match++];
        }
    }
    return written;
}

kernel void cl_lzf(global const uchar *packed, global const int *starts, global uchar *unpacked, global int *sizes,
                   int capacity, int blocks) {
    int block = get_global_id(0);
    if (block < blocks) {
        int start = starts[block];
        sizes[block] = decompress(packed + start, starts[block + 1] - start, unpacked + block * capacity, capacity);
    }
}
