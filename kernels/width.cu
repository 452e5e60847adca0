// Updates every field of records of any size. `fields` does the same to the first few.
#include "kernels/records/plain.h"
#include "kernels/records/structs.cuh"

namespace {

// Each of a warp's loads and stores touches up to 32 sectors. With Align = 16 they are vectors, so
// there are a quarter as many.
template <unsigned Fields, unsigned Align = 4>
__global__ void width_aos_plain(Struct<Fields, Align> *p, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        Struct<Fields, Align> record = p[i];
        UpdateFields{}(record);
        p[i] = record;
    }
}

// Each touches 4 sectors of its own column. The columns are `pitch` apart.
template <unsigned Fields>
__global__ void width_soa_plain(unsigned *columns, size_t pitch, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        Struct<Fields> record;
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            record.field[f] = columns[f * pitch + i];
        UpdateFields{}(record);
#pragma unroll
        for (unsigned f = 0; f < Fields; f++)
            columns[f * pitch + i] = record.field[f];
    }
}

// Each touches 4 sectors too, once a tile's row of `Width` fills a sector.
template <unsigned Fields, unsigned Width = 32, unsigned Used = Fields>
__global__ void width_aosoa_plain(Tiled<Fields, Width> *tiles, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        Struct<Used> record;
#pragma unroll
        for (unsigned f = 0; f < Used; f++)
            record.field[f] = tiles[i / Width].field[f][i % Width];
        UpdateFields{}(record);
#pragma unroll
        for (unsigned f = 0; f < Used; f++)
            tiles[i / Width].field[f][i % Width] = record.field[f];
    }
}

template <unsigned Used, unsigned Align>
struct alignas(Align) InPart {
    Struct<Used, at_most(Align, 4 * Used)> used;
    unsigned unused[16 - Used];
};

// A warp touches 32 sectors per request, however few of the 16 fields it uses.
template <unsigned Used, unsigned Align = 4>
__global__ void fields_aos_plain(InPart<Used, Align> *p, size_t n) {
    if (const size_t i = thread_index(); i < n) {
        auto record = p[i].used;
        UpdateFields{}(record);
        p[i].used = record;
    }
}

template <class Record>
error run(void (*kernel)(Record *, size_t), const record_job *job) {
    return launch_threads(kernel, job->n, target_of<Record>(job), job->n);
}

template <unsigned Fields>
error run_on_columns(const record_job *job) {
    return launch_threads(width_soa_plain<Fields>, job->n, target_of<unsigned>(job),
                          coalesce_capacity(job->n), job->n);
}

} // namespace

C_API width_plain(record_spec records, const record_job *job) {
    if (records.kind == LAYOUT_AOSOA && records.tile != 32 && records.fields == 16)
        return with_constant<2, 4, 8, 16, 64, 128, 256>(
            records.tile, [&](auto width) { return run(width_aosoa_plain<16, width.value>, job); });
    return with_fields(records.fields, [&](auto fields) {
        switch (records.kind) {
        case LAYOUT_AOS: return run(width_aos_plain<fields.value>, job);
        case LAYOUT_AOS_PADDED: return run(width_aos_plain<fields.value, 16>, job);
        case LAYOUT_SOA: return run_on_columns<fields.value>(job);
        default:
            return records.tile == 32 ? run(width_aosoa_plain<fields.value>, job) : no_such_kernel;
        }
    });
}

// Columns that are not used cost nothing, and neither does the second struct of a split.
C_API fields_plain(record_spec records, const record_job *job) {
    if (records.touched == records.fields && records.kind != LAYOUT_SPLIT)
        return width_plain(records, job);
    if (records.touched == records.fields)
        return run(width_aos_plain<16, 16>, job);
    return with_constant<1, 2, 4, 8>(records.touched, [&](auto used) {
        switch (records.kind) {
        case LAYOUT_AOS: return run(fields_aos_plain<used.value>, job);
        case LAYOUT_AOS_PADDED: return run(fields_aos_plain<used.value, 16>, job);
        case LAYOUT_SOA: return run_on_columns<used.value>(job);
        case LAYOUT_SPLIT:
            return run(width_aos_plain<used.value, widest_access(4 * used.value)>, job);
        default: return run(width_aosoa_plain<16, 32, used.value>, job);
        }
    });
}
