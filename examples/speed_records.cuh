// The records and functors that speed.cu times.
#pragma once

template <unsigned Bytes, unsigned Align = alignof(float)>
struct alignas(Align) record {
    static constexpr unsigned count = Bytes / sizeof(float);
    float values[count];
};

// Draws each of the first values towards their mean. `Share` is 1 for all and 4 for a quarter.
template <unsigned Share>
struct relax {
    template <class Record>
    __device__ void operator()(Record &r) const {
        constexpr unsigned used = (Record::count + Share - 1) / Share;
        float sum = 0;
#pragma unroll
        for (unsigned k = 0; k < used; k++)
            sum += r.values[k];
#pragma unroll
        for (unsigned k = 0; k < used; k++)
            r.values[k] = 0.5F * (r.values[k] + sum / used) + 1e-9F;
    }
};

using relax_one = relax<1024>;

struct total {
    template <class Record>
    __device__ float operator()(const Record &r) const {
        float sum = 0;
#pragma unroll
        for (const float value : r.values)
            sum += value;
        return sum;
    }
};

struct first_value {
    template <class Record>
    __device__ float operator()(const Record &r) const {
        return r.values[0];
    }
};

struct count_negative {
    unsigned *count;
    template <class Record>
    __device__ void operator()(Record &r) const {
        if (total{}(r) < 0)
            atomicAdd(count, 1);
    }
};

// It changes one record in a hundred.
struct relax_rarely {
    template <class Record>
    __device__ void operator()(Record &r) const {
        if (r.values[0] < 0.01F)
            relax<1>{}(r);
    }
};

struct compute {
    template <class Record>
    __device__ void operator()(Record &r) const {
        float x = total{}(r);
        for (int step = 0; step < 1000; step++)
            x = fmaf(x, 0.5F, __sinf(x));
#pragma unroll
        for (float &value : r.values)
            value += 1e-9F * x;
    }
};

struct relaxed {
    template <class Record>
    __device__ Record operator()(Record r) const {
        relax<1>{}(r);
        return r;
    }
};

// A permutation of 0..n-1 with no pattern that a cache could use.
struct shuffled {
    size_t n;
    __device__ unsigned operator()(size_t i) const {
        const int bits = 64 - __clzll(static_cast<long long>(n - 1));
        do
            for (int round = 0; round < 3; round++) {
                i = (i * 0x9E3779B1 + 1) % (size_t{1} << bits);
                i ^= i >> bits / 2;
            }
        while (i >= n);
        return static_cast<unsigned>(i);
    }
};

struct in_order {
    __device__ unsigned operator()(size_t i) const { return static_cast<unsigned>(i); }
};

// The first values are spread evenly from 0 to 1, in random order.
template <class Record>
struct generated {
    size_t n;
    __device__ Record operator()(size_t i) const {
        Record r;
        float next = static_cast<float>(shuffled{n}(i)) / static_cast<float>(n);
#pragma unroll
        for (float &value : r.values)
            value = next, next *= 0.99F;
        return r;
    }
};

struct is_small {
    template <class Record>
    __device__ bool operator()(const Record &r) const {
        return r.values[0] < 0.5F;
    }
};

struct by_first_value {
    template <class Record>
    __device__ bool operator()(const Record &a, const Record &b) const {
        return a.values[0] < b.values[0];
    }
};
