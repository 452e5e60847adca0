// Compiled with a header from random_struct and one emitted for it. Runs the same statements on a
// raw pointer and on the drop-in one, and fails unless the records come out the same.
#include <algorithm>
#include <cstddef>
#include <vector>

#include "emitted.h"

constexpr int n = 300;
[[maybe_unused]] static volatile int zero; // for an index that the compiler cannot see

template <class Pointer>
static void run(Pointer p) {
    for (int i = 0; i < n; i++) {
        const int j = (i * 7 + 3) % n;
        STATEMENTS
    }
}

int main() {
    static subject raw[n], back[n];
    int next = 0;
    for (subject &record : raw) {
#define X(path) record.path = (std::decay_t<decltype(record.path)>)(size_t)(++next % 3 == 0);
        SCALARS(X) // NOLINT(performance-no-int-to-ptr)
#undef X
    }
    std::vector<std::max_align_t> memory(coalesce::ptr<subject>::bytes(n) /
                                         sizeof(std::max_align_t));
    const coalesce::ptr<subject> p(memory.data(), n);
    std::copy(raw, raw + n, p);
    run(raw);
    run(p);
    subject_to_structs(subject_make_view(memory.data(), n), back);
    for (int i = 0; i < n; i++) {
#define X(path)                                                                                    \
    if (back[i].path != raw[i].path)                                                               \
        return 1;
        SCALARS(X)
    }
    return 0;
}
