// Encrypts a message in each work-item with Speck128/128 and chained blocks. Each message has a key of its own.
#define ROUNDS 32

static ulong2 speck_round(ulong2 block, ulong key) {
    block.x = (rotate(block.x, 56ul) + block.y) ^ key;
    block.y = rotate(block.y, 3ul) ^ block.x;
    return block;
}

// The messages are interleaved block by block.
kernel void cl_speck(global const ulong2 *keys, global const ulong2 *initial, global ulong2 *text, int messages,
                     int blocks) {
    int message = get_global_id(0);
    if (message >= messages)
        return;
    ulong round_keys[ROUNDS];
    ulong2 schedule = keys[message];
    for (int round = 0; round < ROUNDS; round++) {
        round_keys[round] = schedule.y;
        schedule = speck_round(schedule, round);
    }
    ulong2 chain = initial[message];
    for (int block = 0; block < blocks; block++) {
        chain ^= text[block * messages + message];
        for (int round = 0; round < ROUNDS; round++)
            chain = speck_round(chain, round_keys[round]);
        text[block * messages + message] = chain;
    }
}
