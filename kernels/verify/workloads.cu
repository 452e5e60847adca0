// The references of the workloads from real programs, written from their definitions.
#include "kernels/verify/check.cuh"

namespace {

// In double precision, with the directions found by search.
struct Stepped {
    struct Context {
        float after[19];
    };
    Input input;
    long long side;

    template <class Body>
    ANYWHERE static void for_directions(Body body) {
        unsigned q = 0;
        for (int z = -1; z <= 1; z++)
            for (int y = -1; y <= 1; y++)
                for (int x = -1; x <= 1; x++)
                    if (x == 0 || y == 0 || z == 0)
                        body(q++, x, y, z);
    }

    ANYWHERE Context context(const View &, size_t i) const {
        const auto n = static_cast<long long>(input.n);
        double arriving[19], mass = 0, momentum[3] = {};
        for_directions([&](unsigned q, int x, int y, int z) {
            long long from = static_cast<long long>(i) - x - side * (y + side * z);
            while (from < 0 || from >= n)
                from += from < 0 ? n : -n;
            mass += arriving[q] = input.density(from, q);
            momentum[0] += x * arriving[q], momentum[1] += y * arriving[q];
            momentum[2] += z * arriving[q];
        });
        const double u = momentum[0] / mass, v = momentum[1] / mass, w = momentum[2] / mass;
        Context cell;
        for_directions([&](unsigned q, int x, int y, int z) {
            const int length = x * x + y * y + z * z;
            const double weight = length == 0 ? 1.0 / 3 : length == 1 ? 1.0 / 18 : 1.0 / 36;
            const double along = x * u + y * v + z * w, rate = 1 / 0.8;
            const double equilibrium =
                weight * mass *
                (1 + 3 * along + 4.5 * along * along - 1.5 * (u * u + v * v + w * w));
            cell.after[q] = static_cast<float>((1 - rate) * arriving[q] + rate * equilibrium);
        });
        return cell;
    }
    ANYWHERE bool accepts(const Context &cell, size_t, const Site &site, Value found) const {
        return fabsf(float_of(found) - cell.after[site.field]) <= 1e-6F;
    }
};

struct NeighbourSums {
    using Context = float;
    Input input;
    size_t window;

    ANYWHERE Context context(const View &, size_t i) const {
        size_t first = i < window / 2 ? 0 : i - window / 2;
        first = first + window > input.n ? input.n - window : first;
        unsigned state = static_cast<unsigned>(i) * 2654435761U;
        state ^= state >> 15;
        float sum = 0;
        for (int neighbour = 0; neighbour < 32; neighbour++) {
            state = state * 1664525 + 1013904223;
            for (unsigned axis = 0; axis < 3; axis++) {
                const float apart = input.coordinate(first + (state * window >> 32), axis) -
                                    input.coordinate(i, axis);
                sum += apart * apart;
            }
        }
        return sum;
    }
    // 96 positive terms, in any order.
    ANYWHERE bool accepts(Context sum, size_t, const Site &, Value found) const {
        return fabsf(float_of(found) - sum) <= 1e-5F * sum;
    }
};

struct Deposited {
    using Context = bool;
    size_t particles, in_a_cell;

    ANYWHERE Context context(const View &, size_t) const { return true; }
    ANYWHERE bool accepts(Context, size_t cell, const Site &site, Value found) const {
        size_t sum = 0;
        for (size_t rank = cell * in_a_cell; rank < (cell + 1) * in_a_cell && rank < particles;
             rank++)
            sum += 1 + site.field + rank % 7;
        return float_of(found) == static_cast<float>(sum);
    }
};

// Keys are distinct, so the right number of genuine kept records,
// in rising places, are all of them.
struct Kept {
    using Context = size_t; // the input record; n or more if there is none, or it has no place here
    Input input;
    unsigned percent;
    size_t count;

    ANYWHERE Context context(const View &view, size_t i) const {
        if (i % walk_records == 0) {
            long long wanted = 0;
            for (size_t k = i; k < i + walk_records && k < input.n; k++)
                wanted += input.key(k) % 100 < percent;
            view.add_to_sum(wanted);
        }
        const unsigned key = view.first_word(i);
        const bool rises =
            i == 0 || input.record_with(view.first_word(i - 1)) < input.record_with(key);
        return rises && key % 100 < percent ? input.record_with(key) : input.n;
    }
    ANYWHERE bool accepts(Context source, size_t i, const Site &site, Value found) const {
        if (i >= count)
            return found == Input::cut(poison, site.size);
        return source < input.n && found == input.bits(source, site.field, site.size);
    }
};

} // namespace

C_API check_stepped(records cells) {
    size_t side = 1;
    while (side * side * side < cells.n)
        side *= 2;
    return check(cells, Stepped{Input{cells}, static_cast<long long>(side)});
}

C_API check_neighbour_sums(records sums, size_t reach) {
    return check(sums, NeighbourSums{Input{sums}, std::min(reach, sums.n)});
}

C_API check_deposited(records cells, size_t particles) {
    return check(cells, Deposited{particles, (particles + cells.n - 1) / cells.n});
}

C_API check_kept(records data, unsigned percent, size_t count) {
    long long wanted = 0;
    TRY(check(data, Kept{Input{data}, percent, count}, {}, &wanted));
    snprintf(message, sizeof message, "wrong output: %zu records are kept, not %lld", count,
             wanted);
    return {count == static_cast<size_t>(wanted) ? nullptr : message};
}
