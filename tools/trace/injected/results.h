/* Keeps all that a program copies from the GPU to the host, if RESULTS_VARIABLE asks for that. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_RESULTS_H
#define COALESCE_TOOLS_TRACE_INJECTED_RESULTS_H

#include <cupti.h>

CUptiResult follow_results(CUpti_SubscriberHandle subscriber);

/* This is for any call that has succeeded. `launched` is a kernel's symbol, or NULL. */
void keep_results(CUpti_CallbackId id, const CUpti_CallbackData *call, const char *launched);

#endif
