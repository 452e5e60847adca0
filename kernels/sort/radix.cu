#include "kernels/sort/radix.cuh"

#include "coalesce/sort.cuh"
#include "kernels/library_parts.cuh"
#include "kernels/records/structs.cuh"
#include "kernels/sort/pairs.cuh"

#define HAS_DECOMPOSER (CUB_VERSION >= 200200 || (CUB_VERSION >= 200100 && CUDART_VERSION >= 12020))

namespace {

#if HAS_DECOMPOSER
struct KeyOfPair {
    __host__ __device__ cuda::std::tuple<int &> operator()(Pair &pair) const { return {pair.key}; }
};
#endif

struct KeyOfRecord {
    template <class Record>
    __host__ __device__ int operator()(const Record &record) const {
        return record.key();
    }
};

// The first field of record i, in any layout.
struct KeyAt {
    const unsigned char *records;
    coalesce_group group;

    __device__ int operator()(size_t i) const {
        return *reinterpret_cast<const int *>(records + group_address(group, 0, sizeof(int), i));
    }
};

} // namespace

error radix_sort_columns(storage *temporary, cub::DoubleBuffer<int> keys,
                         cub::DoubleBuffer<unsigned> values, size_t n) {
    TRY(cub::DeviceRadixSort::SortPairs(temporary->memory, temporary->bytes, keys, values,
                                        static_cast<int>(n)));
    TRY(end_in_first(keys, n));
    return problem(end_in_first(values, n));
}

// Every pass moves keys and values separately, in four-byte pieces.
C_API cub_radix_pairs(sort_job *job) {
    const Pairs pairs{*job}, spare{job->spare, job->n};
    return radix_sort_columns(
        &job->storage, {pairs.keys, spare.keys},
        {reinterpret_cast<unsigned *>(pairs.values), reinterpret_cast<unsigned *>(spare.values)},
        job->n);
}

C_LINKAGE skip cub_decomposer_skip_reason() {
    return {HAS_DECOMPOSER ? nullptr
                           : "a radix sort of structs needs CCCL 2.1 (CUDA 12.2) or later"};
}

// The same four passes, but each ranks and scatters a pair once, as eight bytes.
C_API cub_radix_struct([[maybe_unused]] sort_job *job) {
#if HAS_DECOMPOSER
    const Pairs pairs{*job}, spare{job->spare, job->n};
    cub::DoubleBuffer<Pair> buffers{pairs.structs, spare.structs};
    TRY(cub::DeviceRadixSort::SortKeys(job->storage.memory, job->storage.bytes, buffers, pairs.n,
                                       KeyOfPair{}));
    return problem(end_in_first(buffers, job->n));
#else
    return no_such_kernel;
#endif
}

C_API library_sort(unsigned words, sort_job *job) {
    return with_fields_among<SORTED_WIDTHS>(words, [&](auto count) {
        using Record = Struct<count.value>;
        return problem(coalesce::sort(
            job->storage.memory, job->storage.bytes, reinterpret_cast<const Record *>(job->records),
            reinterpret_cast<Record *>(job->spare), job->n, KeyOfRecord{}));
    });
}

C_API sort_indices(record_spec records, sort_job *job, const unsigned **order) {
    library::carver temporary(job->storage.memory);
    library::index_sorter<int> sorter;
    TRY(sorter.plan(temporary, job->n));
    TRY(temporary.settle(job->storage.bytes, job->n));
    if (job->storage.memory)
        TRY(sorter.sort(KeyAt{job->records, spec_layout(records).groups[0]}, nullptr));
    *order = sorter.order();
    return {};
}
