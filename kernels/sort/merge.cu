// Merge sort stages its keys in shared memory. In the first two the value is part of the key.
#include <cub/device/device_merge_sort.cuh>

#include "kernels/sort/pairs.cuh"
#include "kernels/status.cuh"

C_API cub_merge_struct(sort_job *job) {
    const Pairs pairs{*job};
    return problem(cub::DeviceMergeSort::SortKeys(job->storage.memory, job->storage.bytes,
                                                  pairs.structs, pairs.n, ByKey{}));
}

C_API cub_merge_zip(sort_job *job) {
    const Pairs pairs{*job};
    return problem(cub::DeviceMergeSort::SortKeys(job->storage.memory, job->storage.bytes,
                                                  pairs.zip(), pairs.n, ByFirst{}));
}

C_API cub_merge_pairs(sort_job *job) {
    const Pairs pairs{*job};
    return problem(cub::DeviceMergeSort::SortPairs(job->storage.memory, job->storage.bytes,
                                                   pairs.keys, pairs.values, pairs.n, ByKey{}));
}
