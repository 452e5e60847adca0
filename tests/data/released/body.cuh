// A struct with each kind of member and method that the drop-in pointer has to serve.
#pragma once

#include <cuda_runtime.h>

#define BOTH __host__ __device__

template <class T>
struct vec {
    T x, y;
    BOTH T &operator[](int axis) { return axis ? y : x; }
    BOTH T sum() const { return x + y; }
    BOTH vec &operator+=(const vec &other) { return x += other.x, y += other.y, *this; }
};

template <class T>
BOTH vec<T> operator*(const vec<T> &v, T factor) {
    return {v.x * factor, v.y * factor};
}

BOTH inline float3 operator+(float3 a, float3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

struct body {
    float3 position;
    vec<float> spin;
    float mass;
    short history[2][3];
    vec<int> cells[2];
    union {
        int whole;
        unsigned char bytes[4];
    };
    union {
        double exact;
        float pair[3];
    } either;
    unsigned kind : 5;
    int charge : 11;
    bool place; // also the name of something in the header

    BOTH void drift(float dt) { position.x += spin.x * dt, secret++; }
    BOTH float energy(float scale = 2) const { return mass * scale + static_cast<float>(secret); }
    BOTH void give(float &taker) const { taker += spin.y; }
    BOTH float &weight() { return mass; }
    BOTH const float3 &where() const { return position; }
    BOTH body &doubled() { return mass *= 2, *this; }
    BOTH float *data() { return &position.x; }
    int on_the_host() const { return secret; }
    __device__ int on_the_device() const { return secret; }

  private:
    int secret;
};

struct tracer {
    double age;
    char colour;
};
