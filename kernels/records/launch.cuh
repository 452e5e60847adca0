// Launches one of the tuned record kernels.
#pragma once

#include "harness/c_api.h"
#include "kernels/library_parts.cuh"
#include "kernels/records/job.h"

struct record_kernel {
    const void *function;
    library::geometry shape;
};

C_API launch_records(const record_kernel *kernel, const record_job *job);
