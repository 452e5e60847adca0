#include "kernels/records/catalogue.h"

#include <map>
#include <tuple>

#include "kernels/status.cuh"

namespace {

auto ordered(const CatalogueKey &key) {
    return std::tuple{key.work,      key.from.kind, key.from.fields, key.from.touched,
                      key.from.tile, key.to.kind,   key.through};
}

auto &catalogue() {
    static std::map<decltype(ordered({})), Launcher> kernels;
    return kernels;
}

error launch_entry(const CatalogueKey &key, const record_job *job) {
    const auto found = catalogue().find(ordered(key));
    if (found == catalogue().end())
        return no_such_kernel;
    return found->second(job);
}

size_t bytes_of(record_spec records, size_t n) {
    const coalesce_layout fields = spec_layout(records);
    return layout_bytes(&fields, n);
}

} // namespace

void add_to_catalogue(const CatalogueKey &key, Launcher launcher) {
    catalogue().emplace(ordered(key), launcher);
}

error overlap_problem(record_spec from, record_spec to, const record_job &job) {
    const bool overlap =
        job.in < job.out + bytes_of(to, job.n) && job.out < job.in + bytes_of(from, job.n);
    return {overlap ? "the source and the destination overlap: copy into a second buffer"
                    : nullptr};
}

C_API update_records(record_spec records, const record_job *job) {
    return launch_entry({CatalogueKey::UPDATE, records, records, ROUTE_STRAIGHT}, job);
}

C_API copy_records(record_spec from, record_spec to, route through, const record_job *job) {
    TRY(overlap_problem(from, to, *job));
    return launch_entry({CatalogueKey::COPY, from, to, through}, job);
}

C_API convert_records(record_spec from, record_spec to, const record_job *job) {
    TRY(overlap_problem(from, to, *job));
    return launch_entry({CatalogueKey::CONVERSION, from, to, ROUTE_STRAIGHT}, job);
}
