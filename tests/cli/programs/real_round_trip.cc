// Compiled with a header emitted for each struct of structs.cuh and libraries.cuh. Fails unless all
// their bytes survive the layout, and their members answer to the names that their users write.
#include <cstdio>
#include <vector>

#include "real_layouts.h"

constexpr size_t n = 300;
static int failures;

#define EXPECT(condition) (void)((condition) || (++failures, puts(#condition)))

struct bytes : std::vector<unsigned char> {
    using vector::vector;

    template <class T>
    T *as() {
        return reinterpret_cast<T *>(data());
    }
};

// Each byte outside the hole is below 0x40, so that no float is a NaN.
template <class T, class View, class Use>
static void round_trip(View (*make_view)(void *, size_t), void (*in)(View, const T *),
                       void (*out)(View, T *), size_t hole_at, size_t hole_bytes, Use use) {
    bytes before(n * sizeof(T)), after(before.size()), memory(coalesce::ptr<T>::bytes(n));
    for (size_t byte = 0; byte < before.size(); byte++)
        before[byte] =
            byte % sizeof(T) - hole_at < hole_bytes ? 0 : byte * 2654435761U >> 13 & 0x3F;
    const View view = make_view(memory.data(), n);
    in(view, before.as<T>());
    out(view, after.as<T>());
    EXPECT(before == after);
    use(coalesce::ptr<T>(memory.data(), n)[n - 1], before.as<T>()[n - 1], view);
}

#define ROUND_TRIP(prefix, hole_at, hole_bytes, condition)                                         \
    round_trip(prefix##_make_view, prefix##_from_structs, prefix##_to_structs, hole_at,            \
               hole_bytes,                                                                         \
               [](auto &got, auto &raw, [[maybe_unused]] auto view) { EXPECT(condition); })
#define SAME(member) (got.member == raw.member)

int main() {
    ROUND_TRIP(beam, 0, 0, SAME(start.red) && SAME(heading.z) && got.start.x == raw.start.red);
    ROUND_TRIP(tree_node, 0, 0,
               SAME(item) && SAME(items) && SAME(axis) &&
                   tree_node_get_items(view, n - 1) == raw.items);
    ROUND_TRIP(surface, 0, 0, SAME(as.s.blur) && SAME(as.m.tint[2]));
    ROUND_TRIP(wave, 28, 4, SAME(psi) && SAME(gain.imag()));
    ROUND_TRIP(bin, 1, 3, SAME(hits.load()) && bin_get_hits(view, n - 1) == raw.hits);
    ROUND_TRIP(tagged, 0, 0, SAME(weight));
    ROUND_TRIP(hit, 0, 0, SAME(pos.x) && SAME(pos_x) && hit_get_pos_x(view, n - 1) == raw.pos_x);
    ROUND_TRIP(image_layout, 0, 0, SAME(width));
    ROUND_TRIP(grain, 0, 0, SAME(weight) && SAME(place[2]));
    ROUND_TRIP(mote, 0, 0, SAME(pos.y) && SAME(tint.a) && got.pos + got.pos == raw.pos + raw.pos);
    ROUND_TRIP(flake, 0, 0, SAME(pos[1]) && SAME(pos.z()) && SAME(strain(1, 2)));
    return failures;
}
