// for_each and for_each_member store what a functor changes, and nothing else.
#include <coalesce/for_each_member.cuh>

#include "tests/gpu/fixtures.cuh"

namespace {

using coalesce::method;

template <size_t Before, size_t Count, size_t After>
struct Nested {
    unsigned before[Before];
    Record<unsigned, Count> member;
    unsigned after[After];
};

template <class T>
void try_member() {
    for (const size_t n : {1, 32, 1283})
        for (const size_t shift : {0, 4}) {
            subject =
                "a member of " + std::to_string(sizeof(T)) + " bytes, n = " + std::to_string(n);
            Mirror<T> records(n, shift);
            for (const auto how : {method::automatic, method::staged, method::direct}) {
                run([&] {
                    return coalesce::for_each_member(records.device, n, &T::member, Stir{}, how,
                                                     stream);
                });
                for (size_t i = 0; i < n; i++)
                    Stir{}(records.host[i].member);
            }
            expect(records.agrees(), "for_each_member");
        }
}

struct Mixed {
    float weight;
    bool is_alive;
};
struct Constructed {
    Constructed() = default;
    float weight;

  private:
    [[maybe_unused]] char hidden;
};
struct WithUnion {
    union {
        unsigned whole;
        unsigned char parts[4];
    };
};
struct Deep {
    float3 points[2];
    double mass;
    int *link;
};
using coalesce::detail::member_grain;
static_assert(member_grain<Deep> == 4 && member_grain<Record<unsigned, 250>> == 4);
static_assert(member_grain<Mixed> == 1 && member_grain<Constructed> == 1);
// Only the device's answer is used, and clang's differs.
#ifdef __CUDA_ARCH__
static_assert(member_grain<WithUnion> == 1);
#endif
static_assert(member_grain<Record<short, 6, 4>> == 1 && member_grain<Packed> == 1);

// It changes every item of its own record but the second, which belongs to another thread.
template <class T>
struct ChangesANeighbour {
    T *records;

    __host__ __device__ void operator()(T &record, size_t i) const {
        constexpr size_t count = sizeof record.at / sizeof record.at[0];
        for (size_t k = 0; k < count; k++)
            if (k != 1)
                record.at[k] += 1 + k;
        records[i ^ 1].at[1] = 1 + i % 200;
    }
};

template <class T>
void try_neighbours(size_t n, size_t shift) {
    subject = std::to_string(sizeof(T)) + " bytes, n = " + std::to_string(n);
    Mirror<T> records(n, shift);
    run([&] {
        using namespace coalesce::detail;
        using Functor = ChangesANeighbour<T>;
        return launch(changes_kernel<T, Functor, T>, changes_geometry(sizeof(T)), n, stream,
                      records.device, n, Functor{records.device});
    });
    run([&] {
        return coalesce::for_each(records.device, n, ChangesANeighbour<T>{records.device}, stream);
    });
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < n; i++)
            ChangesANeighbour<T>{records.host}(records.host[i], i);
    expect(records.agrees(), "for_each keeps another thread's store");
}

struct Node {
    unsigned age, children, a, b;
};

struct CountsChildren {
    Node *nodes;

    __device__ void operator()(Node &node, size_t i) const {
        node.age++;
        node.a += 2;
        node.b += 3;
        atomicAdd(&nodes[i / 2].children, 1);
    }
};

void try_atomics(size_t n) {
    subject = "n = " + std::to_string(n);
    Mirror<Node> nodes(n, 0);
    run([&] { return coalesce::for_each(nodes.device, n, CountsChildren{nodes.device}, stream); });
    for (size_t i = 0; i < n; i++) {
        nodes.host[i].age++;
        nodes.host[i].a += 2;
        nodes.host[i].b += 3;
        nodes.host[i / 2].children++;
    }
    expect(nodes.agrees(), "for_each keeps another thread's atomic");
}

template <class Member, size_t Rest>
struct alignas(4) Pair {
    Member left, right;
    Member rest[Rest];
};

// It takes long enough for the two streams' kernels to overlap.
struct SlowlyCounts {
    template <class Member>
    __device__ void operator()(Member &member) const {
        for (const long long start = clock64(); clock64() - start < 20'000;)
            continue;
        member++;
    }
};

template <class T>
void try_two_streams() {
    constexpr size_t n = 10'000;
    constexpr int rounds = 20;
    subject = std::to_string(sizeof(T)) + " bytes";
    Mirror<T> records(n, 0);
    cudaStream_t other = nullptr;
    require(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    for (int round = 0; round < rounds; round++) {
        require(coalesce::for_each_member(records.device, n, &T::left, SlowlyCounts{}, stream));
        require(coalesce::for_each_member(records.device, n, &T::right, SlowlyCounts{}, other));
    }
    require(cudaDeviceSynchronize());
    require(cudaStreamDestroy(other));
    for (size_t i = 0; i < n; i++) {
        records.host[i].left += rounds;
        records.host[i].right += rounds;
    }
    expect(records.agrees(), "two streams on neighbouring members lose nothing");
}

} // namespace

TEST(a_member_is_updated_wherever_it_lies) {
    try_member<Nested<1, 1, 1>>();
    try_member<Nested<9, 1, 6>>();
    try_member<Nested<7, 3, 14>>();
    try_member<Nested<7, 3, 6>>();
    try_member<Nested<20, 1, 38>>();
    try_member<Nested<20, 3, 36>>();
}

TEST(no_update_is_lost) {
    for (const size_t n : {size_t{2}, size_t{1282}, size_t{is_small ? 34U : 70'002U}}) {
        try_neighbours<Record<unsigned, 11>>(n, 4);
        try_neighbours<Record<unsigned, 16>>(n, 0);
        try_neighbours<Record<unsigned, 250>>(n, 0);
        try_neighbours<Record<unsigned char, 44, 4>>(n, 4);
        try_neighbours<Record<unsigned short, 9>>(n, 2);
    }
    if (is_small)
        return;
    try_atomics(2'000'000);
    try_two_streams<Pair<unsigned, 2>>();
    try_two_streams<Pair<unsigned, 14>>();
    try_two_streams<Pair<unsigned char, 6>>();
    try_two_streams<Pair<unsigned char, 62>>();
}

TEST(the_compiler_reports_a_functors_footprint) {
    using T = Record<unsigned, 26>;
    coalesce::detail::footprint all = {};
    coalesce::detail::footprint one = {};
    require(coalesce::detail::find_footprint<T, Stir>(&all));
    require(coalesce::detail::find_footprint<T, StirBy>(&one));
    expect(all.used_parts == 4 && all.written_words == 16 && one.used_parts == 1 &&
               one.written_words == 1,
           "the footprint");
}
