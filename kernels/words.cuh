// The built-in records as the struct that a library user would declare.
#pragma once

#include <utility>

#include "layout/sweep.h"

template <unsigned Count>
struct Words {
    unsigned at[Count];
};

// Calls body(a constant that holds `words`), for any of the built-in widths.
template <class Body, unsigned... Bytes>
const char *with_words_among(unsigned words, Body body, std::integer_sequence<unsigned, Bytes...>) {
    const char *result = "no kernel is compiled for this width: add it to layout/sweep.h";
    ((words *WORD_BYTES == Bytes
          ? result = body(std::integral_constant<unsigned, Bytes / WORD_BYTES>{})
          : nullptr),
     ...);
    return result;
}

template <class Body>
const char *with_words(unsigned words, Body body) {
    return with_words_among(words, body, std::integer_sequence<unsigned, SWEEP_WIDTHS>{});
}
