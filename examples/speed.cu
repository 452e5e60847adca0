// Times each call of the library beside Thrust's, and beside Thrust's on the same struct with
// alignas(16), over sizes, counts and functors. It prints a CSV, and needs 50 GB on the device.
//
//   nvcc -O3 -std=c++17 -arch=native -Iinclude examples/speed.cu -o speed && ./speed >speed.csv
#include <coalesce/coalesce.cuh>

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include "speed_records.cuh"
#include "timer.cuh"

constexpr size_t counts[] = {1000, 1 << 14, 1 << 17, 1 << 20, 1 << 24};
constexpr size_t most_records = 1 << 24, room = most_records * 1008 + (64 << 20);

struct buffers {
    void *in = device_array<char>(room), *out = device_array<char>(room),
         *temp = device_array<char>(room);
    unsigned *random = device_array<unsigned>(most_records),
             *ordered = device_array<unsigned>(most_records), *tally = device_array<unsigned>(1);
    size_t *count = device_array<size_t>(1);
};

// Thrust gets its storage for nothing too. None of these calls holds two blocks at a time.
struct ready_storage {
    using value_type = char;
    void *memory;
    char *allocate(ptrdiff_t) const { return static_cast<char *>(memory); }
    void deallocate(char *, size_t) const {}
};

// The arrays of a call, as one type of record.
template <class T>
struct arrays {
    T *in, *out;
    explicit arrays(const buffers &b) : in(static_cast<T *>(b.in)), out(static_cast<T *>(b.out)) {}
    void fill(size_t n) const { check(coalesce::tabulate(in, n, generated<T>{n})); }
};

template <unsigned Bytes>
class timings {
  public:
    timings(const buffers &memory, size_t count) : b(memory), n(count) {}

    void print() {
        for_each("one field", relax_one{});
        for_each("a quarter", relax<4>{});
        for_each("all fields", relax<1>{});
        for_each("reads only", count_negative{b.tally});
        for_each("writes rarely", relax_rarely{});
        for_each("computes", compute{});
        transform<float>("one field", first_value{});
        transform<float>("reads only", total{});
        row(
            "transform", "all fields",
            [&](auto a) { thrust::transform(policy(), a.in, a.in + n, a.out, relaxed{}); },
            [&](auto a) { return coalesce::transform(a.in, a.out, n, relaxed{}); });
        row(
            "tabulate", "all fields",
            [&](auto a) { thrust::tabulate(policy(), a.out, a.out + n, generator(a)); },
            [&](auto a) { return coalesce::tabulate(a.out, n, generator(a)); });
        row(
            "copy_if", "keeps half",
            [&](auto a) { thrust::copy_if(policy(), a.in, a.in + n, a.out, is_small{}); },
            [&](auto a) {
                return coalesce::copy_if(b.temp, bytes, a.in, a.out, b.count, n, is_small{});
            });
        through("random", b.random);
        through("in order", b.ordered);
        sort();
    }

  private:
    using plain = arrays<record<Bytes>>;
    using aligned = arrays<record<Bytes, 16>>;

    auto policy() { return thrust::cuda::par_nosync(storage); }

    template <class T>
    generated<T> generator(arrays<T>) const {
        return {n};
    }

    template <class Arrays, class Call>
    float time(Call call, bool changes_input) const {
        const Arrays a(b);
        a.fill(n);
        return median_ms([&] { call(a); }, [&] { changes_input ? a.fill(n) : void(); });
    }

    template <class Thrusts, class Ours>
    void row(const char *call, const char *work, Thrusts thrusts, Ours ours,
             bool changes_input = false) const {
        const float thrust_ms = time<plain>(thrusts, changes_input),
                    aligned_ms = time<aligned>(thrusts, changes_input),
                    our_ms = time<plain>([&](plain a) { check(ours(a)); }, changes_input);
        printf("%s,%s,%u,%zu,%.5f,%.5f,%.5f\n", call, work, Bytes, n, thrust_ms, aligned_ms,
               our_ms);
    }

    template <class F>
    void for_each(const char *work, F f) {
        row(
            "for_each", work, [&](auto a) { thrust::for_each(policy(), a.in, a.in + n, f); },
            [&](auto a) { return coalesce::for_each(a.in, n, f); });
    }

    template <class Out, class F>
    void transform(const char *work, F f) {
        Out *const out = static_cast<Out *>(b.out);
        row(
            "transform", work, [&](auto a) { thrust::transform(policy(), a.in, a.in + n, out, f); },
            [&](auto a) { return coalesce::transform(a.in, out, n, f); });
    }

    void through(const char *order, const unsigned *map) {
        row(
            "gather", order, [&](auto a) { thrust::gather(policy(), map, map + n, a.in, a.out); },
            [&](auto a) { return coalesce::gather(a.in, map, a.out, n); });
        row(
            "scatter", order,
            [&](auto a) { thrust::scatter(policy(), a.in, a.in + n, map, a.out); },
            [&](auto a) { return coalesce::scatter(b.temp, bytes, a.in, map, a.out, n); });
    }

    // Thrust sorts in place, and bare numbers by radix. Its merge of the widest takes minutes to
    // compile.
    void sort() {
        const auto ours = [&](plain a) {
            return coalesce::sort(b.temp, bytes, a.in, a.out, n, first_value{});
        };
        if constexpr (Bytes == sizeof(float))
            row(
                "sort", "by one field",
                [&](auto a) { thrust::stable_sort(policy(), a.in->values, a.in->values + n); },
                [&](plain a) {
                    return coalesce::sort(b.temp, bytes, a.in->values, a.out->values, n);
                },
                true);
        else if constexpr (Bytes < 256)
            row(
                "sort", "by one field",
                [&](auto a) { thrust::stable_sort(policy(), a.in, a.in + n, by_first_value{}); },
                ours, true);
    }

    const buffers &b;
    size_t n, bytes = room;
    ready_storage storage = {b.temp};
};

template <unsigned... Bytes>
void time_sizes(const buffers &b, size_t n) {
    (timings<Bytes>(b, n).print(), ...);
}

int main() try {
    const buffers b;
    puts("call,work,bytes,n,thrust_ms,aligned_ms,coalesce_ms");
    for (const size_t n : counts) {
        check(coalesce::tabulate(b.random, n, shuffled{n}));
        check(coalesce::tabulate(b.ordered, n, in_order{}));
        time_sizes<4, 12, 44, 64, 104, 236, 1000>(b, n);
    }
    return fflush(stdout) != 0;
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
