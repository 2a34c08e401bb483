// The distance of each record from one place.
typedef struct {
    float latitude, longitude;
} Place;

kernel void cl_nearest(global const Place *places, global float *distances, int count, float latitude,
                       float longitude) {
    int i = get_global_id(0);
    if (i < count) {
        float north = places[i].latitude - latitude, east = places[i].longitude - longitude;
        distances[i] = sqrt(north * north + east * east);
    }
}
