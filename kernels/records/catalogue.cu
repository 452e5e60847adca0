#include "kernels/records/catalogue.h"

#include <map>
#include <tuple>

#include "kernels/status.cuh"

namespace {

auto ordered(const CatalogueKey &key) {
    return std::tuple{key.copies,    key.from.kind, key.from.fields, key.from.touched,
                      key.from.tile, key.to.kind,   key.how,         key.through};
}

auto &catalogue() {
    static std::map<decltype(ordered({})), record_kernel> kernels;
    return kernels;
}

error launch_entry(const CatalogueKey &key, const record_job *job) {
    const auto found = catalogue().find(ordered(key));
    if (found == catalogue().end())
        return no_such_kernel;
    return launch_records(&found->second, job);
}

size_t bytes_of(record_spec records, size_t n) {
    const layout fields = spec_layout(records);
    return layout_bytes(&fields, n);
}

} // namespace

void add_to_catalogue(const CatalogueKey &key, const record_kernel &kernel) {
    catalogue().emplace(ordered(key), kernel);
}

error overlap_problem(record_spec from, record_spec to, const record_job &job) {
    const bool overlap =
        job.in < job.out + bytes_of(to, job.n) && job.out < job.in + bytes_of(from, job.n);
    return {overlap ? "the source and the destination overlap: copy into a second buffer"
                    : nullptr};
}

C_API update_records(record_spec records, method how, const record_job *job) {
    return launch_entry({false, records, records, how, ROUTE_STRAIGHT}, job);
}

C_API copy_records(record_spec from, record_spec to, method how, route through,
                   const record_job *job) {
    TRY(overlap_problem(from, to, *job));
    return launch_entry({true, from, to, how, through}, job);
}
