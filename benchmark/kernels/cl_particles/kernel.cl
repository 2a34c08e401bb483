// The force on each particle from those within a cutoff. A particle's `w` is its charge.
kernel void cl_particles(global const float4 *particles, global float4 *forces, int count, float cutoff, float decay) {
    int own = get_global_id(0);
    float4 place = particles[own], force = 0;
    for (int other = 0; other < count; other++) {
        float4 source = particles[other];
        float3 apart = place.xyz - source.xyz;
        float square = dot(apart, apart);
        if (square < cutoff) {
            float potential = source.w * exp(-decay * square);
            force += (float4)(2 * decay * potential * apart, potential);
        }
    }
    forces[own] = force;
}
