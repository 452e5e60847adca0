// Lets the library's calls take a coalesce::ptr. These overload the functions of detail/arrays.cuh.
//
// In the layout aos a call gets a raw pointer. In any other a thread takes a record, and the
// compiler drops the loads of the members that a functor does not use.
#pragma once

#include "coalesce/pointer/runtime.cuh"

#ifdef __CUDACC__
#include "coalesce/detail/arrays.cuh"

COALESCE_BEGIN(coalesce::drop_in)

template <class Record>
auto simplest_array(const basic_ptr<Record> &records) {
    if constexpr (basic_ptr<Record>::coalesce_is_plain)
        return static_cast<Record *>(plain_address(records));
    else
        return ptr<Record>(records.coalesce_cursor);
}

// Within one array, the records' numbers stand for their bytes.
template <class Record>
detail::range written(const basic_ptr<Record> &records, size_t n) {
    const size_t start = detail::address_of(records.memory()) + records.coalesce_cursor.index;
    return {start, n, covers(records, n * sizeof(Record)), true};
}

COALESCE_BEGIN_ANY_CALL

// Where the layout has no whole struct, the visitor gets a copy, whose changes go back.
template <class Record, class Visitor>
COALESCE_HOST_DEVICE void visit_record(const basic_ptr<Record> &records, size_t i, Visitor visit) {
    if constexpr (access<Record>::is_whole)
        visit(static_cast<Record &>(records[static_cast<ptrdiff_t>(i)]));
    else
        visit(working_copy<element<Record>, Record>(records[static_cast<ptrdiff_t>(i)]).value());
}

template <class Record>
COALESCE_DEVICE std::remove_const_t<Record> read_record(const basic_ptr<Record> &records,
                                                        size_t i) {
    return records[static_cast<ptrdiff_t>(i)];
}

template <class Record, class Value>
COALESCE_DEVICE void write_record(const basic_ptr<Record> &records, size_t i, Value &&value) {
    if constexpr (std::is_same_v<std::decay_t<Value>, Record>)
        records[static_cast<ptrdiff_t>(i)] = value;
    else
        visit_record(records, i, [&](Record &record) {
            detail::write_record(__builtin_addressof(record), 0, static_cast<Value &&>(value));
        });
}

COALESCE_END_ANY_CALL

COALESCE_END
#endif
