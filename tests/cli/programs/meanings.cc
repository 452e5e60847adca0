// Runs statements on a raw pointer and on a coalesce::ptr<bead>, and prints the line of each that
// gives another result. A statement that may do so says why at the end of its line.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "bead_layout.h"

constexpr int n = 300;

static void allocate(void **where, size_t bytes) {
    *where = memset(aligned_alloc(256, 4 * bytes), 0, 4 * bytes);
}

// clang-format off
template <class P>
static double outcome(P p, P other, int line) {
    for (int i = 0; i < n; i++)
        p[i] = bead{{1.F + i, 20, 30}, {4, 5, 6}, 10.F + i, i * 7 % n};
    double got = 0;
    switch (line) {
    case __LINE__: { P q{}; allocate((void **)&q, n * sizeof(bead)); q[256].at.x = 1; q[0].at.y = 2; got = q[256].at.x; break; } // warned
    case __LINE__: { float *tint = &p[0].tint[0]; tint[2] = 9; break; } // unseen
    case __LINE__: got = (&p[0].at.x)[2]; break; // unseen
    case __LINE__: got = p[1].is(p[1]) + 2 * p[1].is(p[2]); break;
    case __LINE__: got = sizeof p[0].tint; break; // unseen
    case __LINE__: { const bead &b = p[0]; p[0].mass = 3; got = b.mass; break; } // unseen
    case __LINE__: got = std::set<P>{p, other, p + 1, &p[1], other + 1}.size(); break;
    case __LINE__: got = (p == other) + 2 * (&p[5] == p + 5) + 4 * (&p[7] - (p + 2)) + 32 * ((p < other) != (other < p)); break;
    case __LINE__: { auto &[at, tint, mass, id] = p[1]; at.x = 5; tint[2] = 7; mass = id; break; }
    case __LINE__: { auto &b = p[1]; bead copy = b; copy.id = 1; b.mass = 0; p[2] = copy; break; }
    case __LINE__: { auto &mass = (p + 1)->mass; p[0] = p[3]; mass = 9; break; }
    case __LINE__: std::swap(p[0], p[1]); std::reverse(p + 3, p + 40); std::rotate(p, p + 9, p + n); break;
    case __LINE__: std::sort(p, p + n, [](const bead &a, const bead &b) { return a.id < b.id; }); break;
    case __LINE__: { P *where = &other; void *argument = &other; got = *where == other && argument == where; break; }
    case __LINE__: p[0].recount(p[0].id); p[1].recount(p[2].id); break;
    case __LINE__: p[0].lean(p[0].at); p[1].lean(p[2].at); p[3].tip(&p[3].mass); break;
    default: break;
    }
    for (int i = 0; i < n; i++) {
        const bead b = p[i];
        got += (i + 1.5) * (b.at.x + 3 * b.tint[0] + 5 * b.tint[2] + 7 * b.mass + 11 * b.id);
    }
    return got;
}
// clang-format on

int main() {
    using P = coalesce::ptr<bead>;
    static bead raw[2][n];
    const P p(aligned_alloc(256, P::bytes(n)), n), other(aligned_alloc(256, P::bytes(n)), n);
    for (int line = 1; line < __LINE__; line++)
        if (outcome(+raw[0], +raw[1], line) != outcome(p, other, line))
            printf("%d\n", line);
    puts("done");
}
