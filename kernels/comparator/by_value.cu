#include <algorithm>

#include "kernels/comparator/by_key.cuh"

namespace {

// Indexing a functor's member at run time makes each thread keep a copy in local memory.
struct TableByValue {
    unsigned char bytes[TABLE_BYTES];
    __device__ unsigned operator[](unsigned digit) const { return bytes[digit]; }
};

} // namespace

C_API sort_with_table_by_value(comparator_job *job) {
    TableByValue table;
    std::copy_n(job->table, TABLE_BYTES, table.bytes);
    return merge_sort(job, table);
}
