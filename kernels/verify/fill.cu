#include "kernels/verify/check.cuh"

namespace {

struct Fill {
    using Context = bool;
    Input input;
    content kind;

    ANYWHERE Context context(const View &, size_t) const { return true; }

    ANYWHERE Value value(size_t i, const Site &site) const {
        if (kind == CONTENT_BITS)
            return input.bits(i, site.field, site.size);
        if (kind == CONTENT_POINTS)
            return bits_of(input.coordinate(i, site.field));
        if (kind == CONTENT_SUMMANDS)
            return bits_of(static_cast<float>(input.summand(i, site.field)));
        if (kind == CONTENT_DENSITIES)
            return bits_of(input.density(i, site.field));
        return kind == CONTENT_ZEROS ? 0 : poison;
    }

    ANYWHERE bool visit(const Context *real, size_t i, const Site &site, unsigned char *at) const {
        write_value(at, site.size, real ? value(i, site) : poison);
        return true;
    }
};

struct FillOrder {
    using Context = size_t;
    Input input;
    order kind;
    size_t window;

    ANYWHERE Context context(const View &, size_t i) const {
        return input.permuted(kind, i, false, window);
    }

    ANYWHERE bool visit(const Context *index, size_t, const Site &site, unsigned char *at) const {
        write_value(at, site.size, index ? *index : poison);
        return true;
    }
};

} // namespace

C_API fill_records(records data, content kind) {
    if (kind == CONTENT_POISON && data.place == ON_GPU)
        return problem(cudaMemsetAsync(data.memory, 0xFF, layout_bytes(data.layout, data.n)));
    return walk(data, Fill{Input{data}, kind}, nullptr);
}

C_API fill_order(records indices, order kind) {
    return walk(indices, FillOrder{Input{indices}, kind, ORDER_WINDOW}, nullptr);
}

C_API fill_order_within(records indices, size_t window) {
    return walk(indices, FillOrder{Input{indices}, ORDER_LOCAL, window}, nullptr);
}
