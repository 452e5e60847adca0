#include "tools/trace/parameters.h"

#include <stdlib.h>

#include "tools/trace/names.h"

/* The last before the accesses, or else the first among them. */
static const struct argument *argument_for(const struct launch_header *header,
                                           struct allocation allocation, uint64_t lowest,
                                           uint64_t highest) {
    const struct argument *before = NULL, *among = NULL;
    for (const struct argument *at = header->arguments;
         at < header->arguments + at_most((unsigned)header->argument_count, MOST_ARGUMENTS); at++)
        if (at->address <= lowest && at->address >= allocation.start)
            before = before && before->address > at->address ? before : at;
        else if (at->address > lowest && at->address < highest)
            among = among && among->address < at->address ? among : at;
    return before && allocation.bytes            ? before
           : before && before->address == lowest ? before
                                                 : among;
}

/* The only struct whose size is the stride; or else, for a kernel that goes over every second or
 * third, the only one that its argument can point to. */
static struct pointee only_fitting(struct pointees pointees, const struct argument *argument,
                                   size_t stride) {
    struct pointee exact = {0}, part = {0};
    bool is_exact_alone = true, is_part_alone = argument != NULL;
    for (const struct pointee *at = pointees.all; at < pointees.all + pointees.count; at++) {
        if (argument && at->parameter != argument->parameter)
            continue;
        if (at->size == stride) {
            is_exact_alone = is_exact_alone && (!exact.size || exact.name == at->name);
            exact = *at;
        } else if (!at->is_guessed) {
            is_part_alone = is_part_alone && !part.size;
            part = *at;
        }
    }
    const bool divides = part.size > VECTOR_BYTES && stride % part.size == 0;
    return exact.size                 ? (is_exact_alone ? exact : (struct pointee){0})
           : is_part_alone && divides ? part
                                      : (struct pointee){0};
}

static bool is_called(const struct record *record, const char *name) {
    char *const given = without_scopes(record->name);
    const bool is_so =
        same(given, name) || (*record->root.type && starts_with(name, record->root.type) &&
                              strchr("<", name[strlen(record->root.type)]));
    free(given);
    return is_so;
}

struct declared find_declared(const struct signature *signature, const struct launch *launch,
                              struct allocation allocation, uint64_t lowest, uint64_t highest,
                              size_t stride) {
    const struct argument *const argument =
        argument_for(&launch->header, allocation, lowest, highest);
    struct declared declared = {.address = argument ? argument->address : 0,
                                .pointee = "",
                                .type = only_fitting(signature->pointees, argument, stride)};
    char *const pointee = argument ? pointee_name(signature->symbol, argument->parameter) : NULL;
    declared.holds_numbers =
        pointee && matches(pointee, "^((unsigned )?(short|int|long|long "
                                    "long)|u?(int|float|double)[2-4]?|__half2?|__nv_bfloat162?)$");
    if (pointee && !declared.holds_numbers &&
        !matches(pointee, "^(void|(unsigned |signed )?char)$"))
        declared.pointee = interned(pointee);
    free(pointee);
    declared.is_certain = argument && declared.type.size;

    const struct record *const named = signature->named;
    const bool is_named = named && is_called(named, declared.pointee) && *declared.pointee;
    if (named && !declared.type.size &&
        (is_named ? stride % named->size == 0 : !*declared.pointee && stride == named->size)) {
        declared.type = (struct pointee){0, named->name, named->size, false, named};
        declared.is_certain = is_named;
    }
    return declared;
}
