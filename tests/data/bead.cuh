// A struct for the ordinary lines of a port.
#pragma once

#include <cuda_runtime.h>

#ifdef __CUDACC__
#define EVERYWHERE __host__ __device__
#else
#define EVERYWHERE
#endif

struct point {
    float x, y, z;
};

struct bead {
    point at;
    float tint[3];
    float mass;
    int id;

    EVERYWHERE bool is(const bead &other) const { return this == &other; }
    EVERYWHERE bool operator==(const bead &other) const { return id / 4 == other.id / 4; }
    EVERYWHERE void recount(int &count) {
        count++;
        id += 10;
    }
    EVERYWHERE void lean(const point &towards) {
        at.x += 1;
        at.y += towards.x;
    }
    EVERYWHERE void tip(const float *by) {
        mass += *by;
        mass += *by;
    }
};
