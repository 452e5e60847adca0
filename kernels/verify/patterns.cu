// The references of the experiments on access patterns, written from their definitions.
#include "kernels/verify/check.cuh"

namespace {

struct Patterned {
    using Context = unsigned; // the right word
    Input input;
    pattern shape;

    ANYWHERE unsigned at(size_t row, size_t column) const {
        return input.key(shape.first + row * shape.row_step + column * shape.column_step);
    }

    ANYWHERE Context context(const View &, size_t i) const {
        const size_t row = (i - shape.first) / shape.pitch,
                     column = (i - shape.first) % shape.pitch;
        if (i < shape.first || row >= shape.rows || column >= shape.columns)
            return static_cast<unsigned>(poison);
        if (shape.kind == pattern::PATTERN_COPY)
            return at(row, column);
        if (shape.kind == pattern::PATTERN_FIVE_POINT)
            return at(row, column) + at(row - (row > 0), column) +
                   at(row + (row + 1 < shape.rows), column) + at(row, column - (column > 0)) +
                   at(row, column + (column + 1 < shape.columns));
        unsigned sum = 0;
        for (size_t k = 0; k < shape.length; k++) {
            const auto number = static_cast<unsigned>(i % 32 * shape.column_step + k);
            sum += shape.kind == pattern::PATTERN_ROW_SUM ? at(row, k) : number * number;
        }
        return sum;
    }

    ANYWHERE bool accepts(Context word, size_t, const Site &, Value found) const {
        return found == word;
    }
};

struct Pixels {
    using Context = unsigned; // the grey
    Input input;
    bool as_floats;

    ANYWHERE Context context(const View &, size_t i) const {
        return static_cast<unsigned>(77 * input.bits(i, 0, 1) + 150 * input.bits(i, 1, 1) +
                                     29 * input.bits(i, 2, 1)) /
               256;
    }

    ANYWHERE bool accepts(Context grey, size_t i, const Site &site, Value found) const {
        const Value channel = input.bits(i, site.field, 1);
        return as_floats ? fabsf(float_of(found) - static_cast<float>(channel) / 255) <= 1e-6F
                         : found == (channel + grey) / 2;
    }
};

} // namespace

C_API check_pattern(records words, const pattern *shape) {
    return check(words, Patterned{Input{words}, *shape});
}

C_API check_faded(records pixels) {
    return check(pixels, Pixels{Input{pixels}, false});
}

C_API check_as_floats(records pixels) {
    return check(pixels, Pixels{Input{pixels}, true});
}
