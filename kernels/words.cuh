// The built-in records as the struct that a library user would declare.
#pragma once

#include <utility>

#include "kernels/records/catalogue.h"
#include "kernels/records/operations.cuh"
#include "kernels/status.cuh"

template <unsigned Count>
struct Words {
    unsigned at[Count];

    __host__ __device__ int key() const { return static_cast<int>(at[0]); }
};

// What Update does to fields that are both read and written.
struct UpdateWords {
    template <unsigned Count>
    __host__ __device__ void operator()(Words<Count> &record) const {
        with_digest(record, 0);
    }

    template <unsigned Count>
    __host__ __device__ static void with_digest(Words<Count> &record, unsigned digest) {
        for (const unsigned word : record.at)
            digest += word;
        for (unsigned &word : record.at)
            word += step_of(digest);
    }
};

// Calls body(a constant that holds `words`), if that many make one of the widths.
template <unsigned... Bytes, class Body>
error with_words_among(unsigned words, Body body) {
    error result = no_such_kernel;
    ((words * WORD_BYTES == Bytes ? void(result = body(Index<Bytes / WORD_BYTES>{})) : void()),
     ...);
    return result;
}

template <class Body>
error with_words(unsigned words, Body body) {
    return with_words_among<RECORD_WIDTHS>(words, body);
}

// A job's buffers as arrays of structs.
template <class Record>
const Record *source_of(const record_job *job) {
    return reinterpret_cast<const Record *>(job->in);
}

template <class Record>
Record *target_of(const record_job *job) {
    return reinterpret_cast<Record *>(job->out);
}
