// Decodes a chunk of canonical Huffman codes in each work-item. The codes fill words from the highest bit down.
#define MAX_BITS 15

// `counts` has the number of codes of each length, and `alphabet` the symbols in the order of their codes.
kernel void cl_huffman(global const uint *stream, global const int *starts, global const int *counts,
                       global const uchar *alphabet, global uchar *text, int chunk_length) {
    local uint limits[MAX_BITS + 1]; // the first code that is too large for each length, aligned to the left
    local int offsets[MAX_BITS + 1];
    local uchar symbols[256];
    for (int i = get_local_id(0); i < 256; i += get_local_size(0))
        symbols[i] = alphabet[i];
    if (get_local_id(0) == 0) {
        for (int length = 1, code = 0, rank = 0; length <= MAX_BITS; length++, code *= 2) {
            offsets[length] = rank - code;
            code += counts[length];
            rank += counts[length];
            limits[length] = code << (MAX_BITS - length);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int chunk = get_global_id(0), next = starts[chunk], available = 0;
    ulong buffer = 0;
    for (int i = 0; i < chunk_length; i++) {
        if (available < MAX_BITS) {
            buffer |= (ulong)stream[next++] << (32 - available);
            available += 32;
        }
        uint window = buffer >> (64 - MAX_BITS);
        int length = 1;
        while (window >= limits[length])
            length++;
        text[chunk * chunk_length + i] = symbols[offsets[length] + (int)(window >> (MAX_BITS - length))];
        buffer <<= length;
        available -= length;
    }
}
