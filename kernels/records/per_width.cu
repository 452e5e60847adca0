// Instantiates the record kernels for one width. Compiled once for each -DRECORD_BYTES.
// The tuned ones for an array of structs are the library's: see library.cu.
#include "kernels/records/catalogue.h"
#include "kernels/records/operations.cuh"
#include "kernels/records/spec_table.cuh"

namespace {

constexpr unsigned words = RECORD_BYTES / WORD_BYTES;
using Aos = SpecTable<LAYOUT_AOS, words>;
using Padded = SpecTable<LAYOUT_AOS_PADDED, words>;
using Soa = SpecTable<LAYOUT_SOA, words>;
using Aosoa = SpecTable<LAYOUT_AOSOA, words>;

template <class Table, method Method = METHOD_PLAIN>
void add_update() {
    add_to_catalogue({false, Table::name, Table::name, Method, ROUTE_STRAIGHT},
                     kernel_of<Method, Update<Table>>());
}

template <class... Tables>
void add_plain_and_tuned_updates() {
    (add_update<Tables>(), ...);
    (add_update<Tables, tuned_method(&Tables::fields, &Tables::uses, ROUTE_STRAIGHT)>(), ...);
}

template <unsigned Touched>
void add_updates() {
    add_update<SpecTable<LAYOUT_AOS, words, Touched>>();
    add_plain_and_tuned_updates<SpecTable<LAYOUT_SOA, words, Touched>,
                                SpecTable<LAYOUT_AOSOA, words, Touched>>();
    add_update<SpecTable<LAYOUT_AOS_PADDED, words, Touched>>();
}

template <class From, class To, method Method, route... Routes>
void add_copies() {
    (add_to_catalogue({true, From::name, To::name, Method, Routes},
                      kernel_of<Method, Copy<From, To>, Routes>()),
     ...);
}

template <class Structs, class Columns, method Method>
void add_conversions() {
    add_copies<Structs, Columns, Method, ROUTE_STRAIGHT>();
    add_copies<Columns, Structs, Method, ROUTE_STRAIGHT>();
}

template <method Method, class... Tables>
void add_permutations() {
    (add_copies<Tables, Tables, Method, ROUTE_GATHER, ROUTE_SCATTER>(), ...);
}

#if RECORD_BYTES == 64
// The cases that run at this width alone: touched fields, tile widths and local orders.
template <unsigned... Counts>
void add_finer_cases() {
    (add_updates<Counts>(), ...);
    (add_update<SpecTable<LAYOUT_SPLIT, words, Counts>>(), ...);
    (add_update<SpecTable<LAYOUT_AOSOA, words, words, Counts>>(), ...);
    add_update<SpecTable<LAYOUT_AOSOA, words, words, 64>>();
    add_update<SpecTable<LAYOUT_AOSOA, words, words, 128>>();
    add_update<SpecTable<LAYOUT_AOSOA, words, words, 256>>();
    add_permutations<METHOD_STREAMED, Soa, Aosoa>();
}
#endif

struct Registration {
    Registration() noexcept {
        add_updates<1>();
        add_updates<words>();
        add_permutations<METHOD_PLAIN, Aos, Padded, Soa, Aosoa>();
        add_copies<Aos, Soa, METHOD_SHARED, ROUTE_GATHER>();
        if constexpr (RECORD_BYTES % SECTOR_BYTES == 0)
            add_copies<Soa, Aos, METHOD_SHARED, ROUTE_SCATTER>();
        add_conversions<Padded, Soa, METHOD_PLAIN>();
        add_conversions<Aos, Soa, METHOD_PLAIN>();
        add_conversions<Aos, Soa, METHOD_STREAMED>();
        add_conversions<Aos, Aosoa, METHOD_PLAIN>();
        add_conversions<Aos, Aosoa, METHOD_STREAMED>();
#if RECORD_BYTES == 64
        add_finer_cases<1, 2, 4, 8, 16>();
#endif
    }
} registration;

} // namespace
