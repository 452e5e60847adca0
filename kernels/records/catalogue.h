/* The record kernels that are compiled in, found by what they do. */
#ifndef COALESCE_KERNELS_RECORDS_CATALOGUE_H
#define COALESCE_KERNELS_RECORDS_CATALOGUE_H

#include "harness/c_api.h"
#include "kernels/records/job.h"
#include "lib/model/record_spec.h"

/* The error for a width or a layout that nobody has instantiated. */
static const struct error no_such_kernel = {
    "no such kernel is compiled in: see kernels/records/per_width.cu"};

/* Updates the touched fields in place. */
C_API update_records(struct record_spec records, const struct record_job *job);

/* Copies whole records into a second buffer, through the job's order. Buffers that overlap are
 * refused. */
C_API copy_records(struct record_spec from, struct record_spec to, enum route route,
                   const struct record_job *job);

/* The same in order, with the converter of an emitted header. One side is an array of structs. */
C_API convert_records(struct record_spec from, struct record_spec to, const struct record_job *job);

#ifdef __cplusplus
struct CatalogueKey {
    enum { UPDATE, COPY, CONVERSION } work;
    record_spec from;
    record_spec to;
    route through;
};

using Launcher = error (*)(const record_job *job);
void add_to_catalogue(const CatalogueKey &key, Launcher launcher);

// An error unless the job's two buffers are apart: a permutation in place would race.
error overlap_problem(record_spec from, record_spec to, const record_job &job);
#endif

#endif
