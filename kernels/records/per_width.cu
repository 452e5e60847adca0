// Instantiates the tuned kernels of columns and tiles for one width. Compiled once for each
// -DRECORD_BYTES. The tuned ones for an array of structs are the library's: see library.cu.
#include "kernels/records/catalogue.h"
#include "kernels/records/operations.cuh"
#include "kernels/records/spec_table.cuh"

namespace {

constexpr unsigned words = RECORD_BYTES / WORD_BYTES;
using Aos = SpecTable<LAYOUT_AOS, words>;
using Soa = SpecTable<LAYOUT_SOA, words>;
using Aosoa = SpecTable<LAYOUT_AOSOA, words>;

template <class Table>
void add_update() {
    constexpr method how = tuned_method(&Table::fields, &Table::uses, ROUTE_STRAIGHT);
    add_to_catalogue({false, Table::name, Table::name, how, ROUTE_STRAIGHT},
                     kernel_of<how, Update<Table>>());
}

template <unsigned... Touched>
void add_updates() {
    (add_update<SpecTable<LAYOUT_SOA, words, Touched>>(), ...);
    (add_update<SpecTable<LAYOUT_AOSOA, words, Touched>>(), ...);
}

template <class From, class To, method Method, route... Routes>
void add_copies() {
    (add_to_catalogue({true, From::name, To::name, Method, Routes},
                      kernel_of<Method, Copy<From, To>, Routes>()),
     ...);
}

struct Registration {
    Registration() noexcept {
        add_updates<1, words>();
        add_copies<Aos, Soa, METHOD_SHARED, ROUTE_GATHER>();
        if constexpr (RECORD_BYTES % SECTOR_BYTES == 0)
            add_copies<Soa, Aos, METHOD_SHARED, ROUTE_SCATTER>();
        add_copies<Aos, Soa, METHOD_STREAMED, ROUTE_STRAIGHT>();
        add_copies<Soa, Aos, METHOD_STREAMED, ROUTE_STRAIGHT>();
        add_copies<Aos, Aosoa, METHOD_STREAMED, ROUTE_STRAIGHT>();
        add_copies<Aosoa, Aos, METHOD_STREAMED, ROUTE_STRAIGHT>();
#if RECORD_BYTES == 64 // the number of touched fields and the order vary at this width alone
        add_updates<2, 4, 8>();
        add_copies<Soa, Soa, METHOD_STREAMED, ROUTE_GATHER, ROUTE_SCATTER>();
        add_copies<Aosoa, Aosoa, METHOD_STREAMED, ROUTE_GATHER, ROUTE_SCATTER>();
#endif
    }
} registration;

} // namespace
