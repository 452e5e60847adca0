// The references of the experiments that stream, permute and sort.
#include "kernels/verify/check.cuh"

namespace {

struct Moved {
    using Context = size_t; // the input record
    Input input;
    order kind;
    bool scattered;

    ANYWHERE Context context(const View &, size_t i) const {
        return input.permuted(kind, i, scattered);
    }
    ANYWHERE bool accepts(Context source, size_t, const Site &site, Value found) const {
        return found == input.bits(source, site.field, site.size);
    }
};

struct Updated {
    using Context = unsigned; // the digest
    Input input;
    const unsigned *digests;
    unsigned multiply_adds;

    ANYWHERE unsigned moved_by_arithmetic(unsigned word) const {
        const float start = 1 + static_cast<float>(word & 0x7FFFFF) / 0x800000;
        float value = start;
        for (unsigned left = multiply_adds; left > 0; left--)
            value = fmaf(16385.0F / 16384, value, 0.25F);
        return bits_of(value) - bits_of(start);
    }
    ANYWHERE Context context(const View &view, size_t i) const {
        unsigned digest = 0;
        for (const Site *site = view.walk->sites; site < view.walk->sites + view.site_count; site++)
            if (site->use & USE_READ) {
                const Value value = input.bits(i, site->field, site->size);
                const auto word = static_cast<unsigned>(value % (Value{1} << 32) + (value >> 32));
                digest += word + moved_by_arithmetic(word);
            }
        return digest;
    }
    ANYWHERE bool accepts(Context digest, size_t i, const Site &site, Value found) const {
        const unsigned step = (digest ^ digest >> 8 ^ digest >> 16 ^ digest >> 24) | 1;
        Value expected = input.bits(i, site.field, site.size);
        if (site.use & USE_WRITE)
            expected = (site.use & USE_READ ? expected : site.field) + step;
        return found == Input::cut(expected, site.size) &&
               (!digests || site.field != 0 || digests[i] == digest);
    }
};

struct Rotated {
    struct Context {
        float axes[3];
    };
    Input input;

    ANYWHERE Context context(const View &, size_t i) const {
        const float x = input.coordinate(i, 0), y = input.coordinate(i, 1);
        const float z = input.coordinate(i, 2);
        return {
            {(9 * x + 12 * y - 20 * z) / 25, (3 * y - 4 * x) / 5, (12 * x + 16 * y + 15 * z) / 25}};
    }
    // Both sides round a few times at magnitudes under 2. A NaN is not within any distance.
    ANYWHERE bool accepts(const Context &point, size_t, const Site &site, Value found) const {
        return fabsf(float_of(found) - point.axes[site.field]) <= 1e-6F;
    }
};

// Keys are distinct, so n genuine records in strictly rising order are the whole input.
struct Sorted {
    using Context = size_t; // the input record; n or more if there is none, or it is out of order
    Input input;

    ANYWHERE Context context(const View &view, size_t i) const {
        const unsigned key = view.first_word(i);
        const bool rises =
            i == 0 || static_cast<int>(view.first_word(i - 1)) < static_cast<int>(key);
        return rises ? input.record_with(key) : input.n;
    }
    ANYWHERE bool accepts(Context source, size_t, const Site &site, Value found) const {
        return source < input.n && found == input.bits(source, site.field, site.size);
    }
};

// Adds up in integers, and checks that the input is intact.
struct Summed {
    using Context = bool;
    Input input;

    ANYWHERE Context context(const View &view, size_t i) const {
        if (i % walk_records == 0) {
            long long sum = 0;
            for (size_t k = i; k < i + walk_records && k < input.n; k++)
                sum += input.summand(k, 0);
            view.add_to_sum(sum);
        }
        return true;
    }
    ANYWHERE bool accepts(Context, size_t i, const Site &site, Value found) const {
        return float_of(found) == static_cast<float>(input.summand(i, site.field));
    }
};

// As in Sorted, with the place in the input to break ties.
struct Ranked {
    using Context = bool;
    Input input;
    unsigned char table[10];

    ANYWHERE Value rank(unsigned index) const {
        const Value key = Value{table[index % 10]} << 24 | table[index / 10 % 10] << 16 |
                          table[index / 100 % 10] << 8 | table[index / 1000 % 10];
        return key << 32 | input.permuted(ORDER_RANDOM, index, true);
    }
    ANYWHERE Context context(const View &view, size_t i) const {
        const unsigned index = view.first_word(i), previous = i ? view.first_word(i - 1) : 0;
        return index < input.n && previous < input.n && (i == 0 || rank(previous) < rank(index));
    }
    ANYWHERE bool accepts(Context in_order, size_t, const Site &, Value) const { return in_order; }
};

} // namespace

C_API check_gathered(records data, order kind) {
    return check(data, Moved{Input{data}, kind, false});
}

C_API check_scattered(records data, order kind) {
    return check(data, Moved{Input{data}, kind, true});
}

C_API check_updated(records data, const usage *uses, const unsigned *digests) {
    return check(data, Updated{Input{data}, digests, uses->multiply_adds}, *uses);
}

C_API check_rotated(records points) {
    return check(points, Rotated{Input{points}});
}

C_API check_sorted(records data) {
    return check(data, Sorted{Input{data}});
}

C_API check_sum(records data, float sum) {
    long long exact = 0;
    TRY(check(data, Summed{Input{data}}, {}, &exact));
    snprintf(message, sizeof message, "wrong output: the sum is %.9g, not %lld", sum, exact);
    return {sum == static_cast<double>(exact) ? nullptr : message};
}

C_API check_ranked(records indices, const unsigned char table[10]) {
    Ranked reference = {Input{indices}, {}};
    memcpy(reference.table, table, sizeof reference.table);
    return check(indices, reference);
}
