#include "lib/analysis/prose/labels.h"

#include <stdlib.h>

#include "lib/analysis/prose/number_format.h"

enum { DEFAULT_TILE = 32 };

struct word {
    const char *code, *words;
};

static const char *translated(const char *code, const struct word *list) {
    while (list->code && !same(list->code, code))
        list++;
    return list->code ? list->words : code;
}

struct phrase layout_words(const struct row *row) {
    static const struct word layouts[] = {
        {"aos", "AoS"},     {"aos-padded", "alignas(16) AoS"}, {"soa", "SoA"},
        {"aosoa", "AoSoA"}, {"split", "hot/cold split"},       {0}};
    const char *const words = translated(row->layout, layouts);
    const bool is_unusual = row->tile > 1 && row->tile != DEFAULT_TILE && row->tile != NO_COUNT;
    return is_unusual ? phrase("%s of %zu", words, row->tile) : phrase("%s", words);
}

/* A file without questions has no titles either. There, only a variant whose name holds no more
 * than its layout and kind is described by those. */
static bool needs_its_name(const struct row *row, const char *kind) {
    return !*row->question && !same(row->variant, phrase("%s-%s", row->layout, kind).text) &&
           !same(row->variant, phrase("%s%zu-%s", row->layout, row->tile, kind).text);
}

struct phrase variant_words(const struct row *row) {
    static const struct word libraries[] = {{"thrust", "Thrust"}, {"cub", "CUB"}, {0}};
    const char *const kind = same(row->tuning, "library") ? row->api : row->tuning;
    if (*row->title)
        return phrase("%s", row->title);
    if (!needs_its_name(row, kind))
        return phrase("%s, %s", layout_words(row).text, translated(kind, libraries));
    struct phrase name = phrase("%s", row->variant);
    for (char *dash; (dash = strchr(name.text, '-'));)
        *dash = ' ';
    return name;
}

struct phrase variant_in_prose(const struct row *row) {
    const struct phrase words = variant_words(row);
    const char *const comma = strstr(words.text, ", ");
    return comma ? phrase("%.*s (%s)", (int)(comma - words.text), words.text, comma + 2) : words;
}

struct phrase case_words(const struct row *row, enum axis except) {
    static const struct word workloads[] = {
        {"sequential", "in order"},           {"random", "in random order"},
        {"local", "in local order"},          {"aos-to-soa", "structs to columns"},
        {"soa-to-aos", "columns to structs"}, {0}};
    char *parts = text_of("%s", "");
    if (*row->workload && except != AXIS_SETTING)
        extend(&parts, ", %s", translated(row->workload, workloads));
    if (row->record_bytes != NO_COUNT && except != AXIS_RECORD)
        extend(&parts, ", %zu-byte records", row->record_bytes);
    if (row->touched_bytes < row->record_bytes && except != AXIS_TOUCHED)
        extend(&parts, ", %zu bytes used", row->touched_bytes);
    if (row->offset_bytes != 0 && row->offset_bytes != NO_COUNT && except != AXIS_OFFSET)
        extend(&parts, ", %zu bytes off alignment", row->offset_bytes);
    if (except != AXIS_N)
        extend(&parts, ", n = %s", size_phrase(row->n).text);
    if (*row->cache && !same(row->cache, "cold"))
        extend(&parts, ", %s cache", row->cache);
    const struct phrase result = phrase("%s", parts + (*parts ? strlen(", ") : 0));
    free(parts);
    return result;
}

struct phrase axis_words(const struct row *row, enum axis axis) {
    static const char *const words[] = {[AXIS_RECORD] = "record size (bytes)",
                                        [AXIS_TOUCHED] = "bytes used of each record",
                                        [AXIS_N] = "number of records",
                                        [AXIS_OFFSET] = "bytes past an aligned address",
                                        [NO_AXIS] = "",
                                        [AXIS_TILE] = "records in a tile"};
    return axis == AXIS_SETTING ? phrase("%s", *row->varies ? row->varies : family_of(row).text)
                                : phrase("%s", words[axis]);
}

struct phrase place_words(const struct row *row, enum axis axis) {
    const size_t place = place_on(row, axis);
    switch (axis) {
    case AXIS_SETTING: return phrase("%s=%s", family_of(row).text, size_phrase(place).text);
    case NO_AXIS:
    case AXIS_N: return phrase("n = %s", size_phrase(row->n).text);
    case AXIS_TOUCHED: return phrase("%zu bytes used", place);
    case AXIS_OFFSET: return phrase("an offset of %zu", place);
    case AXIS_TILE: return phrase("tiles of %zu", place);
    default: return phrase("%zu bytes", place);
    }
}

static const struct {
    const char *flag, *mark, *meaning;
} known_cautions[CAUTION_COUNT] = {
    {FLAG_CACHE_SIZED, "*", "the data nearly fits the cache, so this does not show DRAM at work"},
    {FLAG_ABOVE_PEAK, "†", "faster than DRAM can be, so the cache took part"},
    {FLAG_THROTTLED, "‡", "the device had slowed down while this was measured"},
    {"converts", "§", "it copies the data into another layout first, and that is part of its time"},
};

unsigned cautions_of(const struct row *row) {
    unsigned cautions = 0;
    for (unsigned c = 0; row && c < CAUTION_COUNT; c++)
        cautions |= (unsigned)row_has_flag(row, known_cautions[c].flag) << c;
    return cautions | (row && *row->via ? CAUTION_CONVERTS : 0);
}

struct phrase caution_marks(unsigned cautions) {
    struct phrase marks = {""};
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        marks = cautions >> c & 1 ? phrase("%s%s", marks.text, known_cautions[c].mark) : marks;
    return marks;
}

struct phrase caution_names(unsigned cautions) {
    struct phrase names = {""};
    for (unsigned c = 0; c < CAUTION_COUNT; c++)
        names = cautions >> c & 1 ? phrase("%s [%s]", names.text, known_cautions[c].flag) : names;
    return names;
}

struct phrase caution_footnote(unsigned number) {
    return phrase("%s %s: %s", known_cautions[number].mark, known_cautions[number].flag,
                  known_cautions[number].meaning);
}
