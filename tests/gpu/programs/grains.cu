// Eigen's members are not trivially copyable, though programs copy them with cudaMemcpy.
#include <Eigen/Core>
#include <coalesce/coalesce.cuh>
#include <glm/glm.hpp>

struct grain {
    Eigen::Vector3f at, speed;
    Eigen::Matrix3f strain;
    float mass;
};

template <>
inline constexpr bool coalesce::moves_as_bytes<grain> = true;
static_assert(coalesce::moves_as_bytes<Eigen::Matrix3f> &&
              !coalesce::moves_as_bytes<Eigen::MatrixXf>);
static_assert(coalesce::moves_as_bytes<glm::vec3> &&
              coalesce::detail::member_grain<glm::vec3> == 4);
static_assert(coalesce::detail::member_grain<grain> == 4);

struct at_rest {
    __device__ grain operator()(size_t i) const {
        return {Eigen::Vector3f(static_cast<float>(i), 0, 0), Eigen::Vector3f(1, 2, 3),
                Eigen::Matrix3f::Identity(), 1};
    }
};

struct fall {
    __device__ void operator()(grain &g) const { g.at += g.strain * g.speed; }
};

int main() {
    constexpr size_t n = 1000;
    grain *p = nullptr, last;
    return cudaMalloc(&p, n * sizeof *p) || coalesce::tabulate(p, n, at_rest{}) ||
           coalesce::for_each(p, n, fall{}) ||
           cudaMemcpy(&last, p + n - 1, sizeof last, cudaMemcpyDeviceToHost) ||
           last.at != Eigen::Vector3f(n, 2, 3);
}
