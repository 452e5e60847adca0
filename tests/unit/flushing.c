/* When the library that times a program fetches its kernels' records. This file stands in for
 * CUPTI. */
#include "tests/support.h"

#include <cupti.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/trace/files.h"

int InitializeInjection(void);

static CUpti_CallbackFunc on_call;
static _Thread_local bool is_the_program;
static int flushes_by_the_program;
static sem_t flushing_in_the_background;

static void return_from_a_wait(void) {
    CUresult result = CUDA_SUCCESS;
    on_call(NULL, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuEventSynchronize,
            &(CUpti_CallbackData){.callbackSite = CUPTI_API_EXIT, .functionReturnValue = &result});
}

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* As on a GPU that others use too, it takes a while; and it waits for the GPU itself. */
CUptiResult cuptiActivityFlushAll(uint32_t flag) {
    if (is_the_program)
        flushes_by_the_program++;
    else
        sem_post(&flushing_in_the_background);
    usleep(100000);
    return_from_a_wait();
    return CUPTI_SUCCESS;
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *userdata) {
    return on_call = callback, CUPTI_SUCCESS;
}
CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid) {
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record) {
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
}
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t streamId,
                                              size_t *dropped) {
    return *dropped = 0, CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult result, const char **str) {
    return *str = "a complaint", CUPTI_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters) */

TEST(a_wait_flushes_once_though_the_regular_flush_is_under_way) {
    is_the_program = true;
    assert_int_equal(sem_init(&flushing_in_the_background, 0, 0), 0);
    assert_int_equal(setenv(FOLDER_VARIABLE, scratch_folder(), 1), 0);
    InitializeInjection();
    assert_int_equal(sem_wait(&flushing_in_the_background), 0);
    return_from_a_wait();
    assert_int_equal(flushes_by_the_program, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_flushes_once_though_the_regular_flush_is_under_way),
    };
    return cmocka_run_group_tests_name("flushing", tests, NULL, NULL);
}
