#include "kernels/transfer.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "coalesce/for_each.cuh"
#include "kernels/status.cuh"

namespace {

size_t words_of(const upload_job &job) {
    return coalesce_capacity(job.n) * job.records.fields;
}

error upload(unsigned *device, const unsigned *host, size_t words) {
    return problem(cudaMemcpyAsync(device, host, words * WORD_BYTES, cudaMemcpyHostToDevice));
}

// A warp asks the bus for 32 sectors, one of each struct.
struct FieldOnHost {
    const unsigned *structs;
    unsigned words;
    __device__ unsigned operator()(size_t i) const { return structs[i * words]; }
};

} // namespace

C_API create_host_records(upload_job *job, const void *original) {
    // Pinning takes longer than all of a case's samples, so its variants use one block in turn.
    static struct {
        unsigned *memory;
        size_t bytes;
        bool pinned;
    } kept;
    const size_t bytes = (words_of(*job) + job->n) * WORD_BYTES;
    if (!kept.memory || kept.bytes != bytes || kept.pinned != job->pinned) {
        const auto old = std::exchange(kept, {nullptr, bytes, job->pinned});
        if (old.pinned)
            TRY(cudaFreeHost(old.memory));
        else
            free(old.memory);
        if (job->pinned)
            TRY(cudaMallocHost(&kept.memory, bytes));
        else
            kept.memory = static_cast<unsigned *>(malloc(std::max<size_t>(bytes, 1)));
    }
    job->host = kept.memory;
    if (!job->host)
        return {"the host is out of memory"};
    return problem(
        cudaMemcpy(job->host, original, words_of(*job) * WORD_BYTES, cudaMemcpyDeviceToHost));
}

C_API upload_at_once(const upload_job *job) {
    const size_t before_last_column = coalesce_capacity(job->n) * (job->records.touched - 1);
    return upload(job->device, job->host,
                  job->records.kind == LAYOUT_SOA ? before_last_column + job->n
                                                  : job->n * job->records.fields);
}

C_API upload_each_column(const upload_job *job) {
    for (size_t f = 0, column = coalesce_capacity(job->n); f < job->records.touched; f++)
        TRY(upload(job->device + f * column, job->host + f * column, job->n));
    return {};
}

C_API upload_field_by_2d_copy(const upload_job *job) {
    return problem(cudaMemcpy2DAsync(job->device, WORD_BYTES, job->host,
                                     job->records.fields * size_t{WORD_BYTES}, WORD_BYTES, job->n,
                                     cudaMemcpyHostToDevice));
}

// The GPU can read pinned memory by itself. Other memory is packed by the CPU first.
C_API upload_field_packed(const upload_job *job) {
    if (job->pinned)
        return problem(
            coalesce::tabulate(job->device, job->n, FieldOnHost{job->host, job->records.fields}));
    unsigned *const column = job->host + words_of(*job);
    for (size_t i = 0; i < job->n; i++)
        column[i] = job->host[i * job->records.fields];
    return upload(job->device, column, job->n);
}
