// Visits every field of every record of a run-time layout, on the GPU or on the host.
//
// A Rule has `context(i)`, worked out once a record, and `visit(context, i, site, address)`, which
// returns false for a wrong value. On the GPU a block takes 256 records and its threads go through
// their fields in address order, so that a warp's accesses are contiguous in any layout.
#pragma once

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "kernels/status.cuh"
#include "kernels/verify/input.cuh"

struct Site {
    unsigned field, size, offset, use;
    coalesce_group group;
    unsigned group_first, group_fields; // its group's place in the table of sites
};

struct Tally {
    Value wrong, first_wrong;
    long long sum; // for a rule's own use
};

// The sites in address order, and the result.
struct Walk {
    Site sites[COALESCE_MOST_FIELDS];
    Tally tally;
};

ANYWHERE Value read_value(const unsigned char *at, unsigned size) {
    if (size == 4 && reinterpret_cast<size_t>(at) % 4 == 0)
        return *reinterpret_cast<const unsigned *>(at);
    Value value = 0;
    for (unsigned byte = 0; byte < size; byte++)
        value |= Value{at[byte]} << 8 * byte;
    return value;
}

ANYWHERE void write_value(unsigned char *at, unsigned size, Value value) {
    if (size == 4 && reinterpret_cast<size_t>(at) % 4 == 0)
        *reinterpret_cast<unsigned *>(at) = static_cast<unsigned>(value);
    else
        for (unsigned byte = 0; byte < size; byte++)
            at[byte] = static_cast<unsigned char>(value >> 8 * byte);
}

// The records as a rule's `context` sees them.
struct View {
    Walk *walk;
    unsigned site_count;
    unsigned char *memory;
    size_t n;

    ANYWHERE unsigned char *at(const Site &site, size_t i) const {
        return memory + coalesce_capacity(n) * site.group.earlier_bytes +
               group_address(site.group, site.offset, site.size, i);
    }

    // The first field of a built-in record.
    ANYWHERE unsigned first_word(size_t i) const {
        return static_cast<unsigned>(read_value(at(walk->sites[0], i), 4));
    }

    ANYWHERE void add_to_sum(long long amount) const {
#ifdef __CUDA_ARCH__
        atomicAdd(reinterpret_cast<Value *>(&walk->tally.sum), static_cast<Value>(amount));
#else
        walk->tally.sum += amount;
#endif
    }
};

constexpr unsigned walk_records = COALESCE_WIDEST_TILE;

template <class Rule>
__global__ void walk_on_gpu(const View view, const Rule rule) {
    __shared__ typename Rule::Context contexts[walk_records];
    const size_t first = blockIdx.x * size_t{walk_records};
    if (first + threadIdx.x < view.n)
        contexts[threadIdx.x] = rule.context(view, first + threadIdx.x);
    __syncthreads();

    Value wrong = 0, first_wrong = poison;
    for (unsigned slot = 0; slot < view.site_count; slot++) {
        const Site &lead = view.walk->sites[slot];
        const unsigned tile_bits = __ffs(static_cast<int>(lead.group.tile)) - 1;
        const unsigned position = (slot - lead.group_first) * walk_records + threadIdx.x;
        const unsigned row = position >> tile_bits, tile = row / lead.group_fields;
        const unsigned record = (tile << tile_bits) + (position & (lead.group.tile - 1));
        const Site &site = view.walk->sites[lead.group_first + row - tile * lead.group_fields];
        const size_t i = first + record;
        if (!rule.visit(i < view.n ? &contexts[record] : nullptr, i, site, view.at(site, i))) {
            wrong++;
            first_wrong = min(first_wrong, Value{i});
        }
    }
    if (wrong > 0) {
        atomicAdd(&view.walk->tally.wrong, wrong);
        atomicMin(&view.walk->tally.first_wrong, first_wrong);
    }
}

template <class Rule>
void walk_on_host(const View &view, const Rule &rule) {
    Tally &tally = view.walk->tally;
    for (size_t i = 0; i < coalesce_capacity(view.n); i++) {
        const auto context = i < view.n ? rule.context(view, i) : typename Rule::Context{};
        for (const Site *site = view.walk->sites; site < view.walk->sites + view.site_count; site++)
            if (!rule.visit(i < view.n ? &context : nullptr, i, *site, view.at(*site, i)))
                tally.first_wrong = tally.wrong++ ? tally.first_wrong : i;
    }
}

inline Walk plan_walk(const coalesce_layout &shape, const usage &uses) {
    Walk walk = {{}, {0, poison, 0}};
    Site *const sites = walk.sites, *const end = sites + shape.field_count;
    for (unsigned f = 0; f < shape.field_count; f++) {
        const coalesce_field field = shape.fields[f];
        sites[f] = {f, field.size, field.offset, uses.fields[f], shape.groups[field.group], 0, 0};
    }
    std::sort(sites, end, [](const Site &a, const Site &b) {
        return std::tie(a.group.earlier_bytes, a.offset) <
               std::tie(b.group.earlier_bytes, b.offset);
    });
    for (Site *site = sites; site < end; site++) {
        const auto in_group = [&](const Site &s) {
            return s.group.earlier_bytes == site->group.earlier_bytes;
        };
        site->group_first = static_cast<unsigned>(std::find_if(sites, end, in_group) - sites);
        site->group_fields = static_cast<unsigned>(std::count_if(sites, end, in_group));
    }
    return walk;
}

static __device__ Walk gpu_walk;

// Records past n are visited with a null context. Without a `tally` the GPU is not waited for.
template <class Rule>
error walk(const records &data, const Rule &rule, Tally *tally, const usage &uses = {}) {
    Walk plan = plan_walk(*data.layout, uses);
    View view = {&plan, data.layout->field_count, data.memory, data.n};
    if (data.place == ON_HOST) {
        walk_on_host(view, rule);
    } else {
        TRY(cudaGetSymbolAddress(reinterpret_cast<void **>(&view.walk), gpu_walk));
        TRY(cudaMemcpyAsync(view.walk, &plan, sizeof plan, cudaMemcpyHostToDevice));
        walk_on_gpu<<<blocks_for(data.n, walk_records), walk_records>>>(view, rule);
        TRY(cudaGetLastError());
        if (tally)
            TRY(cudaMemcpy(&plan.tally, &view.walk->tally, sizeof(Tally), cudaMemcpyDeviceToHost));
    }
    if (tally)
        *tally = plan.tally;
    return {};
}
