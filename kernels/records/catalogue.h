/* The record kernels that are compiled in, found by what they do. */
#ifndef COALESCE_KERNELS_RECORDS_CATALOGUE_H
#define COALESCE_KERNELS_RECORDS_CATALOGUE_H

#include "kernels/records/launch.h"
#include "lib/model/record_spec.h"

/* The error for a width or a layout that nobody has instantiated. */
static const struct error no_such_kernel = {
    "no such kernel is compiled in: see kernels/records/per_width.cu"};

/* Updates the touched fields in place. */
C_API update_records(struct record_spec records, enum method method, const struct record_job *job);

/* Copies whole records into a second buffer. Buffers that overlap are refused. */
C_API copy_records(struct record_spec from, struct record_spec to, enum method method,
                   enum route route, const struct record_job *job);

#ifdef __cplusplus
struct CatalogueKey {
    bool copies;
    record_spec from, to;
    method how;
    route through;
};

void add_to_catalogue(const CatalogueKey &key, const record_kernel &kernel);

// An error unless the job's two buffers are apart: a permutation in place would race.
error overlap_problem(record_spec from, record_spec to, const record_job &job);
#endif

#endif
