// What the record kernels do between loading and storing. Wrapping integer arithmetic keeps the
// checks exact and costs next to nothing, so that memory alone sets the time.
#pragma once

#include "kernels/records/record.cuh"

// What each written field gains. It is odd, so that no field keeps its value, and its low byte
// depends on all of the digest, so that the compiler can narrow no load.
__host__ __device__ inline unsigned step_of(unsigned digest) {
    digest ^= digest >> 16;
    return (digest ^ digest >> 8) | 1;
}

// Every field that is written depends on every field that is read.
template <class Table>
struct Update {
    using In = Table;
    using Out = Table;

    DEVICE static Record<Out> apply(Record<In> record, const record_job &job, size_t i) {
        unsigned digest = 0;
        unrolled<Record<In>::field_count>([&](auto f) {
            constexpr bool is_read = Table::uses.fields[f.value] & USE_READ;
            if constexpr (is_read) {
                const unsigned long long value = record.template field<f.value>();
                digest += static_cast<unsigned>(value) + static_cast<unsigned>(value >> 32);
            }
        });
        const unsigned long long step = step_of(digest);
        unrolled<Record<In>::field_count>([&](auto f) {
            constexpr unsigned use = Table::uses.fields[f.value];
            if constexpr (use == USE_ANY)
                record.template set_field<f.value>(record.template field<f.value>() + step);
            else if constexpr (use == USE_WRITE)
                record.template set_field<f.value>(f.value + step);
        });
        constexpr bool writes_nothing = Access<Table, USE_WRITE>::plain.count == 0;
        if (writes_nothing && (digest & job.digest_mask) == 0)
            job.digests[i] = digest;
        return record;
    }
};

// The same record in another place or another layout.
template <class From, class To>
struct Copy {
    using In = From;
    using Out = To;

    DEVICE static Record<Out> apply(const Record<In> &record, const record_job &, size_t) {
        Record<Out> copy;
        unrolled<Record<In>::field_count>(
            [&](auto f) { copy.template set_field<f.value>(record.template field<f.value>()); });
        return copy;
    }
};

// A struct assignment: the padding goes along.
template <class Table>
struct Copy<Table, Table> {
    using In = Table;
    using Out = Table;

    DEVICE static Record<Out> apply(const Record<In> &record, const record_job &, size_t) {
        return record;
    }
};
