#include "tools/trace/parameters.h"

#include <stdlib.h>

#include "lib/trace/names.h"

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

/* The only struct whose size is the stride. */
static struct pointee only_of_size(struct pointees pointees, const struct argument *argument,
                                   size_t stride) {
    struct pointee found = {0};
    for (const struct pointee *at = pointees.all; at < pointees.all + pointees.count; at++)
        if ((!argument || at->parameter == argument->parameter) && at->size == stride) {
            if (found.size && found.name != at->name)
                return (struct pointee){0};
            found = *at;
        }
    return found;
}

/* The only struct that an argument can point to, unless that may be a vector in a wider one. */
static struct pointee only_pointee(struct pointees pointees, const struct argument *argument,
                                   const char *name) {
    struct pointee found = {0};
    size_t count = 0;
    for (const struct pointee *at = pointees.all; at < pointees.all + pointees.count; at++)
        if (at->parameter == argument->parameter && (!at->is_guessed || same(at->name, name))) {
            found = *at;
            count++;
        }
    return count == 1 && found.size > VECTOR_BYTES ? found : (struct pointee){0};
}

static bool is_called(const struct record *record, const char *name) {
    char *const given = without_scopes(record->name);
    const bool is_so =
        same(given, name) || (*record->root.type && starts_with(name, record->root.type) &&
                              strchr("<", name[strlen(record->root.type)]));
    free(given);
    return is_so;
}

static struct pointee as_pointee(const struct record *named) {
    return (struct pointee){0, named->name, named->size, false, named};
}

static struct declared read_symbol(const char *symbol, const struct argument *argument) {
    struct declared declared = {
        .address = argument ? argument->address : 0, .argument = argument, .pointee = ""};
    char *const pointee = argument ? pointee_name(symbol, argument->parameter) : NULL;
    declared.holds_numbers =
        pointee && matches(pointee, "^((unsigned )?(short|int|long|long "
                                    "long)|u?(int|float|double)[2-4]?|__half2?|__nv_bfloat162?)$");
    if (pointee && !declared.holds_numbers &&
        !matches(pointee, "^(void|(unsigned |signed )?char)$"))
        declared.pointee = interned(pointee);
    free(pointee);
    return declared;
}

/* By the parameter's type, whatever the stride. A drop-in pointer counts only where the accesses
 * span most of its memory, which those to one column of it do not. */
static struct pointee pointed_to(const struct signature *signature, const struct argument *argument,
                                 const char *raw_name, bool spans_most) {
    char *const own = drop_in_pointee_name(signature->symbol, argument->parameter);
    const char *const name = own && spans_most ? own : raw_name;
    struct pointee type = only_pointee(signature->pointees, argument, name);
    if (!type.size && *name && signature->named && is_called(signature->named, name))
        type = as_pointee(signature->named);
    free(own);
    return type;
}

struct declared find_declared(const struct signature *signature, const struct launch *launch,
                              struct allocation allocation, uint64_t lowest, uint64_t highest,
                              size_t stride) {
    const struct argument *const argument =
        argument_for(&launch->header, allocation, lowest, highest);
    struct declared declared = read_symbol(signature->symbol, argument);
    declared.type = only_of_size(signature->pointees, argument, stride);
    if (argument && !declared.type.size) {
        const struct pointee type = pointed_to(signature, argument, declared.pointee,
                                               highest - lowest > allocation.bytes / 2);
        if (type.size && stride % type.size == 0)
            declared.type = type;
        else if (type.size % stride == 0)
            declared.wider = type;
    }
    declared.is_certain = argument && declared.type.size;
    if (signature->named && !declared.type.size && !*declared.pointee &&
        stride == signature->named->size)
        declared.type = as_pointee(signature->named);
    return declared;
}
