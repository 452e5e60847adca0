/* harness/cuda.c on faulty machines. This file stands in for the CUDA runtime when it is linked. */
#include "tests/support.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdlib.h>

#include "harness/device.h"
#include "harness/instruments.h"
#include "harness/page_cache.h"

static struct machine {
    int driver;
    cudaError_t count_error;
    const char *probe_error;
    bool integrated;
    int wanted, major;
    struct loaded_code code;
    size_t page_cache;
} machine;

static char calls[64]; /* one letter for each call that matters to a timing */
static const volatile struct gate *gate;

static cudaError_t note(char letter) {
    calls[strlen(calls)] = letter;
    return cudaSuccess;
}

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
cudaError_t cudaDriverGetVersion(int *version) {
    return *version = machine.driver, cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int *count) {
    return *count = 2, machine.count_error;
}
const char *cudaGetErrorString(cudaError_t error) {
    return "the driver's complaint";
}
cudaError_t cudaGetLastError(void) {
    return cudaSuccess;
}
cudaError_t cudaSetDevice(int device) {
    if (machine.wanted > 0)
        printf("using %d\n", device);
    return cudaSuccess;
}
cudaError_t cudaDeviceSynchronize(void) {
    return note('w');
}
cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return note('e');
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return note(gate && !gate->is_open ? '!' : 's');
}
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t a, cudaEvent_t b) {
    return *ms = 2, cudaSuccess;
}
cudaError_t cudaMalloc(void **memory, size_t size) {
    return cudaSuccess;
}
cudaError_t cudaFree(void *memory) {
    return cudaSuccess;
}
cudaError_t cudaMemset(void *memory, int value, size_t count) {
    return cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return cudaSuccess;
}
cudaError_t cudaHostAlloc(void **memory, size_t size, unsigned flags) {
    return *memory = allocate(size, 1), cudaSuccess;
}
cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    return *available = *total = (size_t)8 << 30, cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    return *value = attribute == cudaDevAttrMemoryClockRate ? 1000000 : -1, cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *card, int device) {
    *card = (struct cudaDeviceProp){.name = "Fake",
                                    .uuid = {{0x12, 0x34, 0x56, (char)0xF8}},
                                    .major = machine.major ? machine.major : 8,
                                    .minor = 6,
                                    .memoryBusWidth = 256,
                                    .integrated = machine.integrated};
    return cudaSuccess;
}
struct error launch_nothing(void) {
    return (struct error){machine.probe_error};
}
struct error find_loaded_code(struct loaded_code *code) {
    return *code = machine.code.target ? machine.code : (struct loaded_code){86, 86}, NO_ERROR;
}
size_t page_cache_bytes(int numa_node) {
    return machine.page_cache;
}
struct error launch_flush(void *zeros, size_t bytes) {
    return note('f'), NO_ERROR;
}
struct error launch_gate(volatile struct gate *until) {
    return gate = until, note(until->is_open ? '!' : 'g'), NO_ERROR;
}
/* NOLINTEND(misc-unused-parameters) */

static void open_it(const void *faulty) {
    machine = *(const struct machine *)faulty;
    open_gpu(machine.wanted);
}

static struct device healthy_gpu(bool integrated) {
    machine = (struct machine){.driver = CUDART_VERSION, .integrated = integrated};
    return open_gpu(0);
}

TEST(an_old_driver_is_an_error_and_no_reason_to_use_the_cpu) {
    machine = (struct machine){.driver = 11040, .count_error = cudaErrorInsufficientDriver};
    assert_true(has_driver());
    const struct outcome outcome = in_child(open_it, &machine);
    assert_int_equal(outcome.status, EXIT_FAILED);
    assert_has(outcome.text, "driver supports CUDA 11.4");
    assert_has(outcome.text, phrase("built with CUDA %d.", CUDART_VERSION / 1000).text);
    assert_has(outcome.text, "Update the driver");
}

TEST(only_version_zero_means_no_driver) {
    machine = (struct machine){.driver = 0, .count_error = cudaErrorInsufficientDriver};
    assert_false(has_driver());
    assert_has(in_child(open_it, &machine).text, "no NVIDIA driver");
}

TEST(a_failed_probe_launch_names_the_architecture_to_build) {
    const struct outcome outcome = in_child(
        open_it, &(struct machine){.driver = CUDART_VERSION, .probe_error = "no kernel image"});
    assert_int_equal(outcome.status, EXIT_FAILED);
    assert_has(outcome.text, "no kernel image");
    assert_has(outcome.text, "ARCH=sm_86");
}

TEST(a_missing_device_is_never_replaced) {
    const struct outcome outcome =
        in_child(open_it, &(struct machine){.driver = CUDART_VERSION, .wanted = 2});
    assert_int_equal(outcome.status, EXIT_FAILED);
    assert_null(strstr(outcome.text, "using"));
    assert_has(in_child(open_it, &(struct machine){.driver = CUDART_VERSION, .wanted = 1}).text,
               "using 1");
}

TEST(memory_keeps_headroom_and_more_where_the_host_shares_it) {
    assert_in_range(healthy_gpu(false).free_bytes() >> 20, 7000, 8000);
    assert_in_range(healthy_gpu(true).free_bytes() >> 20, 3000, 4096);
    assert_true(healthy_gpu(false).facts.peak_gb_per_s == 64);
}

TEST(an_integrated_gpu_has_no_peak_and_can_have_the_page_cache) {
    const struct device device = healthy_gpu(true);
    assert_true(isnan(device.facts.peak_gb_per_s));
    machine.page_cache = (size_t)8 << 30;
    assert_in_range(device.free_bytes() >> 20, 7000, 8192);
    const struct device discrete = healthy_gpu(false);
    machine.page_cache = (size_t)8 << 30;
    assert_in_range(discrete.free_bytes() >> 20, 7000, 8000);
}

static void print_build(const void *faulty) {
    machine = *(const struct machine *)faulty;
    const struct row facts = open_gpu(0).facts;
    printf("%s %s [%s]", facts.card, facts.target, facts.build_flags);
}

static struct outcome build_on(int major, struct loaded_code code) {
    return in_child(print_build,
                    &(struct machine){.driver = CUDART_VERSION, .major = major, .code = code});
}

TEST(the_run_records_its_card_and_what_was_built_for_it) {
    assert_string_equal(build_on(9, (struct loaded_code){96, 96}).text, "GPU-123456f8 sm_96 []");
    assert_has(build_on(8, (struct loaded_code){80, 80}).text, "sm_80 [no-bulk-copies]");
    assert_has(build_on(12, (struct loaded_code){90, 126}).text, "sm_90 [from-ptx]");
    const struct outcome old = build_on(9, (struct loaded_code){75, 96});
    assert_has(old.text, "sm_75 [from-ptx no-bulk-copies]");
    assert_has(old.text, "whose bulk copies they do not use; for its own code run make ARCH=sm_96");
}

static void start_blocking(const void *value) {
    setenv("CUDA_LAUNCH_BLOCKING", value, 1);
    allow_queueing();
    printf("[%s]", getenv("CUDA_LAUNCH_BLOCKING") ? "set" : "unset");
}

TEST(blocking_launches_are_turned_off_and_the_user_is_told) {
    assert_has(in_child(start_blocking, "1").text, "launches into the times\n[unset]");
    assert_string_equal(in_child(start_blocking, "0").text, "[set]");
}

static const char *calls_for(struct timer timer) {
    const struct device device = healthy_gpu(false);
    memset(calls, 0, sizeof calls);
    assert_null(device.start_timer(timer).message);
    note('r');
    struct lap lap;
    assert_null(device.stop_timer(&lap).message);
    return calls;
}

TEST(only_work_that_never_waits_is_gated_and_the_gate_always_opens) {
    assert_string_equal(calls_for((struct timer){.cold = true}), "gferes");
    assert_string_equal(calls_for((struct timer){0}), "geres");
    assert_string_equal(calls_for((struct timer){.waits = true, .cold = true}), "fweres");
    assert_true(gate->is_open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_driver_is_an_error_and_no_reason_to_use_the_cpu),
        cmocka_unit_test(only_version_zero_means_no_driver),
        cmocka_unit_test(a_failed_probe_launch_names_the_architecture_to_build),
        cmocka_unit_test(a_missing_device_is_never_replaced),
        cmocka_unit_test(memory_keeps_headroom_and_more_where_the_host_shares_it),
        cmocka_unit_test(an_integrated_gpu_has_no_peak_and_can_have_the_page_cache),
        cmocka_unit_test(the_run_records_its_card_and_what_was_built_for_it),
        cmocka_unit_test(blocking_launches_are_turned_off_and_the_user_is_told),
        cmocka_unit_test(only_work_that_never_waits_is_gated_and_the_gate_always_opens),
    };
    return cmocka_run_group_tests_name("driver", tests, NULL, NULL);
}
