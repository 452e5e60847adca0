#include "lib/dwarf/reading.h"

#include <stdlib.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/dwarf/commands.h"
#include "lib/dwarf/dwarf.h"

/* Only then can a header mean another struct on the device. */
static bool asks_for_the_device(const struct probe *probe) {
    bool asks = false;
    for (size_t i = 0; i < probe->files.count && !asks; i++) {
        if (*probe->files.all[i] == '/' || !strchr(probe->files.all[i], '/'))
            continue; /* the toolkit's or the system's, or the probe itself */
        size_t size = 0;
        const char *const path = path_in(scratch_folder(), probe->files.all[i]);
        char *const text = same_file(path, path) ? read_file(path, (size_t)1 << 30, &size) : NULL;
        asks = text && strstr(text, "__CUDA_ARCH");
        free(text);
    }
    return asks;
}

static void check_members_on_device(const struct probe *probe, const struct record *record) {
    char *checks = text_of("typedef %s coalesce_record;\n", record->spelling);
    for (const struct leaf *at = record->leaves; at < record->leaves + record->leaf_count; at++)
        if (at->designator && at->role == LEAF_MEMBER && at->bit_count == 0)
            extend(&checks,
                   "static_assert(offsetof(coalesce_record, %s) == %u && "
                   "sizeof(((coalesce_record *)0)->%s) == %u, \"moved: %s\");\n",
                   at->designator, at->offset, at->designator, at->size, at->path);
    char *const messages = compile_beside(probe, READING_STRUCT, checks);
    const char *const failure = messages ? strstr(messages, "failed with \"moved: ") : NULL;
    const char *const member = failure ? strchr(failure, ':') + 2 : NULL;
    if (member)
        die(EXIT_BAD_INPUT,
            "%s has %u bytes on the host and on the device, but its %.*s lies elsewhere there; "
            "keep __CUDA_ARCH__ out of its definition",
            record->name, record->size, (int)strcspn(member, "\""), member);
    free(messages);
    free(checks);
}

static struct reading read_from(const struct source *source) {
    struct reading reading = {.probe = compile_probe(source)};
    const struct record *const record = reading.record = read_record(&reading.probe);
    const unsigned device_size = reading.probe.device_size;
    if (device_size == 0)
        return reading;
    const bool asks = asks_for_the_device(&reading.probe);
    if (device_size != record->size && asks)
        die(EXIT_BAD_INPUT,
            "%s has %u bytes on the host and %u on the device, so no copy between them is right; "
            "keep __CUDA_ARCH__ out of its definition",
            record->name, record->size, device_size);
    if (device_size != record->size)
        die(EXIT_FAILED,
            "nvcc and the host compiler lay out %s differently: %u bytes on the host and %u on the "
            "device. They do so with an aligned member under #pragma pack, or with flags such as "
            "-fshort-enums; make them agree",
            record->name, record->size, device_size);
    if (asks)
        check_members_on_device(&reading.probe, record);
    return reading;
}

static bool are_alike(const struct record *a, const struct record *b) {
    bool alike = a->size == b->size && a->align == b->align && a->leaf_count == b->leaf_count;
    for (size_t i = 0; alike && i < a->leaf_count; i++) {
        const struct leaf *const x = &a->leaves[i], *const y = &b->leaves[i];
        alike = same(x->path, y->path) && x->offset == y->offset && x->size == y->size &&
                x->first_bit == y->first_bit && x->bit_count == y->bit_count;
    }
    return alike;
}

struct reading read_struct(const struct inquiry *inquiry) {
    check_source(&inquiry->source);
    if (inquiry->entry && !inquiry->commands)
        die(EXIT_BAD_INPUT, "--entry chooses from a build's commands: add --compile-commands");
    struct sources sources = {0};
    if (inquiry->commands)
        sources = sources_in(inquiry->commands, &inquiry->source, inquiry->entry);
    else
        APPEND(sources.all, sources.count, inquiry->source);

    /* The first is read last, as only the newest probe can compile anything more. */
    struct reading reading = {0};
    for (struct source *source = sources.all + sources.count; source-- > sources.all;) {
        add_flags(source, inquiry->flags, NULL);
        if (source->problem && source->entry)
            notice("with the flags of %s:", source->entry);
        if (source->problem)
            die(EXIT_BAD_INPUT, "%s", source->problem);
        const struct reading other = reading;
        reading = read_from(source);
        if (other.record && !are_alike(other.record, reading.record))
            die(EXIT_BAD_INPUT,
                "%s gives different structs for %s: one of %u bytes in %s, and one of %u in %s. "
                "Choose with --entry NUMBER",
                inquiry->commands, source->name, reading.record->size, source->entry,
                other.record->size, other.probe.source->entry);
        for (size_t i = 0; i < other.probe.paths.count; i++)
            ADD_TEXT(reading.probe.paths, other.probe.paths.all[i]);
    }
    if (inquiry->commands)
        notice("the flags are those of %s", sources.all->entry);
    return reading;
}

void protect_sources(const struct reading *reading, const char *path) {
    if (path && has_file(reading->probe.paths, path))
        die(EXIT_BAD_INPUT, "%s is read along with %s; write to another file", path,
            reading->probe.source->header);
}
