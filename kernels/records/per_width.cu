// Instantiates the tuned kernels of columns and tiles for one width. Compiled once for each
// -DRECORD_BYTES. The tuned ones for an array of structs are the library's: see library.cu.
#include "coalesce/pointer/convert.cuh"
#include "kernels/records/catalogue.h"
#include "kernels/records/operations.cuh"
#include "kernels/records/spec_table.cuh"
#include "kernels/status.cuh"

namespace {

constexpr unsigned words = RECORD_BYTES / WORD_BYTES;
using Aos = SpecTable<LAYOUT_AOS, words>;
using Soa = SpecTable<LAYOUT_SOA, words>;
using Aosoa = SpecTable<LAYOUT_AOSOA, words>;

template <method Method, class Operation, route Route>
error launch_kernel(const record_job *job) {
    const record_kernel kernel = kernel_of<Method, Operation, Route>();
    return launch_records(&kernel, job);
}

template <class Table>
void add_update() {
    constexpr method how = method_of_update(&Table::fields, &Table::uses);
    add_to_catalogue({CatalogueKey::UPDATE, Table::name, Table::name, ROUTE_STRAIGHT},
                     launch_kernel<how, Update<Table>, ROUTE_STRAIGHT>);
}

template <unsigned... Touched>
void add_updates() {
    (add_update<SpecTable<LAYOUT_SOA, words, Touched>>(), ...);
    (add_update<SpecTable<LAYOUT_AOSOA, words, Touched>>(), ...);
}

template <class From, class To, method Method, route... Routes>
void add_copies() {
    (add_to_catalogue({CatalogueKey::COPY, From::name, To::name, Routes},
                      launch_kernel<Method, Copy<From, To>, Routes>),
     ...);
}

using coalesce::drop_in::direction;

template <direction Way, class Table>
error convert(const record_job *job) {
    const bool is_from_structs = Way == direction::from_structs;
    auto *const records = const_cast<unsigned char *>(is_from_structs ? job->out : job->in);
    const void *const structs = is_from_structs ? job->in : job->out;
    const auto first = coalesce::drop_in::cursor::first_of(records, job->n);
    return problem(coalesce::drop_in::convert<Way, Table>(first, structs, job->n, nullptr));
}

template <class Table>
void add_conversions() {
    add_to_catalogue({CatalogueKey::CONVERSION, Aos::name, Table::name, ROUTE_STRAIGHT},
                     convert<direction::from_structs, Table>);
    add_to_catalogue({CatalogueKey::CONVERSION, Table::name, Aos::name, ROUTE_STRAIGHT},
                     convert<direction::to_structs, Table>);
}

struct Registration {
    Registration() noexcept {
        add_updates<1, words>();
        add_copies<Aos, Soa, METHOD_SHARED, ROUTE_GATHER>();
        if constexpr (RECORD_BYTES % SECTOR_BYTES == 0)
            add_copies<Soa, Aos, METHOD_SHARED, ROUTE_SCATTER>();
        add_conversions<Soa>();
        add_conversions<Aosoa>();
#if RECORD_BYTES == 64 // the number of touched fields and the order vary at this width alone
        add_updates<2, 4, 8>();
        add_copies<Soa, Soa, METHOD_STREAMED, ROUTE_GATHER, ROUTE_SCATTER>();
        add_copies<Aosoa, Aosoa, METHOD_STREAMED, ROUTE_GATHER, ROUTE_SCATTER>();
#endif
    }
} registration;

} // namespace
