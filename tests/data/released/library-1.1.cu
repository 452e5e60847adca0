// Written against the library of 1.1.0, and frozen. It makes each call in each form that it had.
// With no GPU it only asks for the storage.
#include <coalesce/coalesce.cuh>

struct dot {
    float x, y;
    int cell;
};

__global__ void by_hand(dot *dots, unsigned count) {
    __shared__ coalesce::tile_memory<dot, 64> memory;
    const coalesce::tile<dot> tile(memory, dots, count);
    tile.load();
    if (threadIdx.x < count) {
        dot one = tile.get(threadIdx.x);
        one.x += tile[threadIdx.x].y;
        tile.set(threadIdx.x, one);
    }
    tile.store();
}

constexpr size_t n = 64;

static bool with_storage(void *temp, size_t bytes, dot *a, dot *b, unsigned *map, size_t *count) {
    size_t room[6] = {bytes, bytes, bytes, bytes, bytes, bytes};
    return !coalesce::scatter(temp, room[0], a, map, b, n) &&
           !coalesce::scatter(temp, room[1], a, map, b, n, 0) &&
           !coalesce::scatter(temp, room[2], a, map, b, n, coalesce::reach::nearby, nullptr) &&
           !coalesce::invert(temp, room[3], map, map ? map + n : nullptr, n) &&
           !coalesce::copy_if(temp, room[4], b, a, count, n,
                              [] __device__(const dot &d) { return d.cell >= 0; }) &&
           (!temp || !coalesce::sort(temp, room[5], a, b, n,
                                     [] __device__(const dot &d) -> int { return d.cell; }));
}

static bool on_the_device() {
    dot *a = nullptr, *b = nullptr, last = {};
    unsigned *map = nullptr;
    size_t *count = nullptr;
    void *temp = nullptr;
    if (cudaMalloc(&a, n * sizeof *a) || cudaMalloc(&b, n * sizeof *b) ||
        cudaMalloc(&map, 2 * n * sizeof *map) || cudaMalloc(&count, sizeof *count) ||
        cudaMalloc(&temp, 1 << 20) ||
        coalesce::tabulate(map, n, [] __device__(size_t i) { return unsigned(n - 1 - i); }) ||
        coalesce::transform(map, a, n,
                            [] __device__(unsigned k) {
                                return dot{0, 1, int(k)};
                            }) ||
        coalesce::for_each(a, n, [] __device__(dot & d) { d.x += 1; }) ||
        coalesce::for_each(
            a, n, [] __device__(dot & d, size_t i) { d.x += i == 0; }, 0) ||
        coalesce::for_each_member(a, n, &dot::y, [] __device__(float &y) { y *= 2; }) ||
        coalesce::gather(a, map, b, n) || coalesce::gather(b, n, map, a, n) ||
        coalesce::gather(a, map, b, n, coalesce::reach::nearby) ||
        !with_storage(temp, 1 << 20, a, b, map, count))
        return false;
    by_hand<<<1, n>>>(b, n);
    return !cudaMemcpy(&last, b + n - 1, sizeof last, cudaMemcpyDeviceToHost) && last.x == 4 &&
           last.cell == n - 1;
}

int main(int argc, char **) {
    return !with_storage(nullptr, 0, nullptr, nullptr, nullptr, nullptr) ||
           (argc > 1 && !on_the_device());
}
