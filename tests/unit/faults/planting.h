/* Outputs on the host, with faults planted in them, for a check on the host or the GPU. */
#ifndef COALESCE_TESTS_UNIT_FAULTS_PLANTING_H
#define COALESCE_TESTS_UNIT_FAULTS_PLANTING_H

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdlib.h>

#include "kernels/verify/verify.h"
#include "lib/model/record_spec.h"
#include "tests/support.h"

enum { N = 1003, CAPACITY = 1280, WORDS = 3, MOST_WORDS = 19, BLOCK = 256 };
enum { BYTES = CAPACITY * 4 * MOST_WORDS };

extern enum place place;
extern unsigned char *device_memory;

struct array {
    struct coalesce_layout layout;
    _Alignas(16) unsigned char bytes[BYTES];
};

void expect(bool holds, const char *check, const char *what);
void require(bool succeeded);

unsigned *word(struct array *array, size_t i, unsigned f);
float *number(struct array *array, size_t i, unsigned f);
void copy_record(struct array *to, size_t i, struct array *from, size_t j);

/* The array where the checks run. */
struct records placed(struct array *array);
struct array fetched(struct array *array, struct error error);
struct array filled(struct record_spec spec, enum content content);
struct array indices_in(enum order order);

/* The check passes `correct`, and rejects it with each usual fault. `input` is what it replaced. */
typedef struct error check_function(struct records);
void try_faults(const char *name, check_function *check, struct array *input,
                struct array *correct);

void try_workloads(struct record_spec spec);
void try_patterns(void);

#endif
