// Encrypts a text in place with AES in counter mode, through one table of mixed columns in shared local memory.
static uint mixed_column(local const uint *table, uint a, uint b, uint c, uint d) {
    return table[a & 255] ^ rotate(table[b >> 8 & 255], 8u) ^ rotate(table[c >> 16 & 255], 16u) ^
           rotate(table[d >> 24], 24u);
}

// The two middle bytes of an entry are the plain substitute.
static uint last_column(local const uint *table, uint a, uint b, uint c, uint d) {
    return (table[a & 255] >> 8 & 0xFF) | (table[b >> 8 & 255] & 0xFF00) | (table[c >> 16 & 255] & 0xFF0000) |
           (table[d >> 24] << 8 & 0xFF000000);
}

kernel void cl_aes(global const uchar *sbox, global const uint4 *round_keys, global const uint *nonce,
                   global uint4 *text, int blocks, int rounds) {
    local uint table[256];
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) {
        uint once = sbox[i], twice = once << 1 ^ (once & 0x80 ? 0x11B : 0);
        table[i] = twice | once << 8 | once << 16 | (twice ^ once) << 24;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int block = get_global_id(0); block < blocks; block += get_global_size(0)) {
        uint4 s = (uint4)(vload3(0, nonce), as_uint(as_uchar4(block).wzyx)) ^ round_keys[0];
        for (int round = 1; round < rounds; round++) {
            s = (uint4)(mixed_column(table, s.x, s.y, s.z, s.w), mixed_column(table, s.y, s.z, s.w, s.x),
                        mixed_column(table, s.z, s.w, s.x, s.y), mixed_column(table, s.w, s.x, s.y, s.z));
            s ^= round_keys[round];
        }
        s = (uint4)(last_column(table, s.x, s.y, s.z, s.w), last_column(table, s.y, s.z, s.w, s.x),
                    last_column(table, s.z, s.w, s.x, s.y), last_column(table, s.w, s.x, s.y, s.z));
        text[block] ^= s ^ round_keys[rounds];
    }
}
