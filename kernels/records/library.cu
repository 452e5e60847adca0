#include "kernels/records/library.h"

#include "coalesce/for_each_member.cuh"
#include "coalesce/gather.cuh"
#include "coalesce/scatter.cuh"
#include "kernels/words.cuh"

namespace {

template <unsigned Count, unsigned Touched>
struct InPart {
    Words<Touched> touched;
    Words<Count - Touched> rest;
};

template <unsigned Count, unsigned Touched>
error update(const record_job *job) {
    using Record = InPart<Count, Touched>;
    if constexpr (Touched == Count)
        return problem(coalesce::for_each(target_of<Words<Count>>(job), job->n, UpdateWords{}));
    else
        return problem(coalesce::for_each_member(target_of<Record>(job), job->n, &Record::touched,
                                                 UpdateWords{}));
}

coalesce::reach reach_of(order kind) {
    return kind == ORDER_RANDOM ? coalesce::reach::anywhere : coalesce::reach::nearby;
}

} // namespace

C_API library_update(record_spec records, const record_job *job) {
    constexpr unsigned varied_fields = 16;
    if (records.kind == LAYOUT_SPLIT || records.touched == records.words)
        return with_words_among<4, RECORD_WIDTHS>(
            records.touched, [&](auto count) { return update<count.value, count.value>(job); });
    if (records.touched == 1)
        return with_words(records.words, [&](auto count) { return update<count.value, 1>(job); });
    if (records.words == varied_fields)
        return with_words_among<8, 16, 32>(records.touched, [&](auto touched) {
            return update<varied_fields, touched.value>(job);
        });
    return no_such_kernel;
}

C_API library_gather(record_spec records, order kind, const record_job *job) {
    return with_words(records.words, [&](auto count) {
        using Record = Words<count.value>;
        return problem(coalesce::gather(source_of<Record>(job), job->order, target_of<Record>(job),
                                        job->n, reach_of(kind)));
    });
}

C_API library_scatter(record_spec records, order kind, const record_job *job, storage *temporary) {
    return with_words(records.words, [&](auto count) {
        using Record = Words<count.value>;
        return problem(coalesce::scatter(temporary->memory, temporary->bytes,
                                         source_of<Record>(job), job->order, target_of<Record>(job),
                                         job->n, reach_of(kind)));
    });
}

C_API library_invert(const unsigned *order, unsigned *inverse, size_t n, storage *temporary) {
    return problem(coalesce::invert(temporary->memory, temporary->bytes, order, inverse, n));
}
