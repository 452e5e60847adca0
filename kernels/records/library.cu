#include "kernels/records/library.h"

#include "coalesce/for_each_member.cuh"
#include "coalesce/gather.cuh"
#include "coalesce/scatter.cuh"
#include "kernels/records/structs.cuh"

namespace {

template <unsigned Count, unsigned Touched>
struct InPart {
    Struct<Touched> touched;
    Struct<Count - Touched> rest;
};

template <unsigned Count, unsigned Touched>
error update(const record_job *job) {
    using Record = InPart<Count, Touched>;
    // Nothing else writes to these records, so wide ones need no search for what has changed.
    constexpr auto how = Count > 4 ? coalesce::method::staged : coalesce::method::automatic;
    if constexpr (Touched == Count)
        return problem(
            coalesce::for_each(target_of<Struct<Count>>(job), job->n, UpdateFields{}, how));
    else
        return problem(coalesce::for_each_member(target_of<Record>(job), job->n, &Record::touched,
                                                 UpdateFields{}));
}

coalesce::reach reach_of(order kind) {
    return kind == ORDER_RANDOM ? coalesce::reach::anywhere : coalesce::reach::nearby;
}

} // namespace

C_API library_update(record_spec records, const record_job *job) {
    constexpr unsigned varied_fields = 16;
    if (records.kind == LAYOUT_SPLIT || records.touched == records.fields)
        return with_fields_among<4, RECORD_WIDTHS>(
            records.touched, [&](auto count) { return update<count.value, count.value>(job); });
    if (records.touched == 1)
        return with_fields(records.fields, [&](auto count) { return update<count.value, 1>(job); });
    if (records.fields == varied_fields)
        return with_fields_among<8, 16, 32>(records.touched, [&](auto touched) {
            return update<varied_fields, touched.value>(job);
        });
    return no_such_kernel;
}

C_API library_gather(record_spec records, order kind, const record_job *job) {
    return with_fields(records.fields, [&](auto count) {
        using Record = Struct<count.value>;
        return problem(coalesce::gather(source_of<Record>(job), job->order, target_of<Record>(job),
                                        job->n, reach_of(kind)));
    });
}

C_API library_scatter(record_spec records, order kind, const record_job *job, storage *temporary) {
    return with_fields(records.fields, [&](auto count) {
        using Record = Struct<count.value>;
        return problem(coalesce::scatter(temporary->memory, temporary->bytes,
                                         source_of<Record>(job), job->order, target_of<Record>(job),
                                         job->n, reach_of(kind)));
    });
}

C_API library_invert(const unsigned *order, unsigned *inverse, size_t n, storage *temporary) {
    return problem(coalesce::invert(temporary->memory, temporary->bytes, order, inverse, n));
}
