// The records that the library's benchmarks work on, and their functors.
#pragma once

#include <coalesce/bench.h>

#include <cstddef>
#include <new>

template <unsigned Bytes, unsigned Align = alignof(float)>
struct alignas(Align) record {
    static constexpr unsigned count = Bytes / sizeof(float);
    static constexpr bool is_padded = Bytes % Align != 0;
    float values[count];
};

// Copies the floats of records to or from an array that has no padding.
template <bool Packs, class Record>
__global__ void repack(Record *records, float *floats, size_t count) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i >= count)
        return;
    float &own = records[i / Record::count].values[i % Record::count];
    if (Packs)
        floats[i] = own;
    else
        own = floats[i];
}

inline unsigned blocks_for(size_t threads) {
    return static_cast<unsigned>((threads + 255) / 256);
}

// These two give the same values whether the record has padding or not.
template <class Record>
Record *input_records(coalesce_trial *t) {
    const size_t count = t->n * Record::count;
    float *const floats = coalesce_input<float>(t, count);
    if constexpr (!Record::is_padded) {
        return reinterpret_cast<Record *>(floats);
    } else {
        Record *const records = coalesce_array<Record>(t, t->n);
        repack<false><<<blocks_for(count), 256>>>(records, floats, count);
        return records;
    }
}

template <class Record>
void output_records(coalesce_trial *t, Record *records, size_t n) {
    const size_t count = n * Record::count;
    auto *floats = reinterpret_cast<float *>(records);
    if (Record::is_padded && count > 0) {
        floats = coalesce_array<float>(t, count);
        repack<true><<<blocks_for(count), 256>>>(records, floats, count);
    }
    coalesce_output(t, floats, count);
}

// Calls Call::run<Side, Record>(t) for the record whose size the setting is. Each benchmark then
// needs about 5 GB.
template <class Call, class Side, unsigned Align, unsigned... Bytes>
void with_record(coalesce_trial *t) {
    constexpr size_t most_bytes = 1'100'000'000;
    if (t->n * t->setting > most_bytes)
        coalesce_skip(t, "the records would take over 1.1 GB");
    t->useful_bytes = 2 * t->n * t->setting;
    ((t->setting == Bytes ? Call::template run<Side, record<Bytes, Align>>(t) : void()), ...);
}

// Thrust's temporary storage for nothing, as the library's calls have theirs.
class ready_storage {
  public:
    using value_type = char;

    ready_storage(coalesce_trial *t, size_t bytes)
        : memory(coalesce_array<char>(t, bytes + spare_bytes)), room(bytes + spare_bytes) {}

    char *allocate(ptrdiff_t bytes) {
        const size_t start = used;
        used += (static_cast<size_t>(bytes) + alignment - 1) / alignment * alignment;
        if (used > room)
            throw std::bad_alloc();
        return memory + start;
    }
    void deallocate(char *, size_t) const {}

  private:
    static constexpr size_t alignment = 256;
    static constexpr size_t spare_bytes = 8 << 20;
    char *memory;
    size_t room;
    size_t used = 0;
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
            r.values[k] = 0.5F * (r.values[k] + sum / used) + 0.125F;
    }
};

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

// This takes far longer than moving a record does.
__device__ inline float iterated(float x, int steps) {
    for (int step = 0; step < steps; step++)
        x = fmaf(x, 0.5F, __sinf(x));
    return x;
}

struct compute {
    template <class Record>
    __device__ void operator()(Record &r) const {
        const float x = iterated(total{}(r), 1000);
#pragma unroll
        for (float &value : r.values)
            value += 0.125F * x;
    }
};

// This makes a functor for transform of one for for_each.
template <class Change, class Record>
struct changed_by {
    __device__ Record operator()(Record r) const {
        Change{}(r);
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
