// A struct as it is often found: beside main, in a file that needs -rdc=true.
inline __device__ constexpr float droplet_radius = 0.01f;
struct droplet {
    int tag;
    float3 place, speed;
    float density;
};
int main() {}
