// transpose, on seeded shapes and alignments.
#include <coalesce/transpose.cuh>

#include "tests/gpu/fixtures.cuh"

namespace {

template <class T>
void try_transpose(size_t batches, size_t rows, size_t columns, size_t in_shift, size_t out_shift) {
    const size_t area = rows * columns;
    subject = std::to_string(batches) + " x " + std::to_string(rows) + " x " +
              std::to_string(columns) + " of " + std::to_string(sizeof(T)) + " bytes, shifted by " +
              std::to_string(in_shift);
    Mirror<T> in(batches * area, in_shift), out(batches * area, out_shift);
    run([&] {
        return batches > 1
                   ? coalesce::transpose(in.device, out.device, batches, rows, columns, stream)
                   : coalesce::transpose(in.device, out.device, rows, columns, stream);
    });
    for (size_t i = 0; i < batches * area; i++)
        out.host[i - i % area + i % columns * rows + i % area / columns] = in.host[i];
    expect(out.agrees(), "transpose");
}

template <class T>
void try_transposes(unsigned count) {
    const size_t sides[] = {1, 2, 3, 16, 31, 33, 64, 65, 128, 129, 255, 260, 514, 1000, 5003};
    for (unsigned round = 0; round < count; round++) {
        const size_t rows = sides[dice() % 15], columns = sides[dice() % (rows < 500 ? 15 : 12)],
                     batches = 1 + dice() % 2 * 2;
        const size_t shift = dice() % 2 * (1 + dice() % 3) * alignof(T);
        try_transpose<T>(batches, rows, columns, shift, round % 3 ? 0 : alignof(T));
    }
}

} // namespace

TEST(transposes_are_right_for_any_shape) {
    const unsigned shapes = is_small ? 12 : 150;
    try_transposes<unsigned char>(2 * shapes);
    try_transposes<short>(shapes);
    try_transposes<unsigned>(shapes);
    try_transposes<size_t>(shapes / 3);
    try_transposes<uint4>(shapes / 6);
    try_transposes<Record<unsigned short, 3>>(shapes / 6);
    try_transposes<Record<unsigned char, 3>>(shapes / 3);
    try_transposes<Record<unsigned, 11>>(shapes / 6);
    try_transposes<Record<unsigned, 16>>(shapes / 12);
    if (is_small)
        return;
    // Tall matrices go by bands. With 17 tiles across, the second band reaches past the matrix.
    try_transpose<unsigned>(1, 33001, 1027, 0, 0);
    try_transpose<size_t>(2, 33001, 515, 0, 8);
    try_transpose<unsigned char>(2, 70001, 131, 1, 0);
}
