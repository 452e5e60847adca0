// Uses a header emitted for shapes::Derived<double>, by member name, on the host.
#include <vector>

#include "emitted.h"

#define CALL(name, ...) shapes_Derived_double_##name(__VA_ARGS__)

int main() {
    constexpr size_t n = 70;
    using Subject = shapes::Derived<double>;
    std::vector<Subject> structs(n), back(n);
    for (size_t i = 0; i < n; i++) {
        structs[i].weight = 0.5 * static_cast<double>(i);
        structs[i].Base::weight = -1;
        structs[i].corners[1].v = static_cast<float>(i);
        structs[i].lanes = {3, 4};
    }
    std::vector<uint4> memory(CALL(bytes, n) / sizeof(uint4));
    const auto view = CALL(make_view, memory.data(), n);
    CALL(from_structs, view, structs.data());
    const bool read = CALL(get_weight, view, 69) == 34.5 &&
                      CALL(get_corners_v, view, 33, 1) == 33 && CALL(get_lanes, view, 5, 1) == 4 &&
                      CALL(get_Base__weight, view, 0) == -1;
    CALL(set_mode, view, 40, Subject::Mode::on);
    CALL(set_corners_u, view, 40, 0, 9);
    CALL(set_hidden, view, 40, 8);
    CALL(to_structs, view, back.data());
    const bool written = back[40].mode == Subject::Mode::on &&
                         back[39].mode == Subject::Mode::off && back[40].corners[0].u == 9 &&
                         back[40].secret() == 8;
    return read && written ? 0 : 1;
}
