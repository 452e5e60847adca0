#include "tools/advise/trying.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/analysis/prose/number_format.h"
#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/grid.h"
#include "lib/base/output.h"
#include "lib/trace/run.h"
#include "tools/advise/attempt.h"
#include "tools/advise/declaration.h"
#include "tools/advise/proxies.h"

enum { FAVOURITES = 3, MOST_TRIED = FAVOURITES + 4 };

struct tried {
    size_t candidate;
    struct attempt attempt;
};

struct trier {
    const struct study *study;
    struct emission *emission;
    struct commands commands;
    struct standard standard;
    struct attempt original;
    struct tried tried[MOST_TRIED]; /* The struct as it is declared comes first. */
    size_t count;
    const struct tried *current;
    const struct tried *built; /* The program was last built for this one. */
    char *earlier_header;      /* This is NULL if there was none. */
    size_t earlier_bytes;
};

static const struct candidate *candidate_of(const struct trier *trier, const struct tried *tried) {
    return &trier->study->candidates.all[tried->candidate];
}

static const struct tried *include(struct trier *trier, size_t candidate) {
    for (size_t t = 0; t < trier->count; t++)
        if (trier->tried[t].candidate == candidate)
            return &trier->tried[t];
    const struct attempt attempt = {trier->study->candidates.all[candidate].name,
                                    trier->commands.port, .time = {NAN, NAN, NAN}};
    trier->tried[trier->count] = (struct tried){candidate, attempt};
    return &trier->tried[trier->count++];
}

/* Whether it is one of those chosen, but for the width of its tiles. */
static bool has_its_kind(const struct trier *trier, size_t candidate) {
    for (size_t t = 0; t < trier->count; t++)
        if (starts_with(candidate_of(trier, &trier->tried[t])->name, "aosoa") &&
            starts_with(trier->study->candidates.all[candidate].name, "aosoa"))
            return true;
    return false;
}

/* The favourites may all split a member that the program needs whole. And only the program can
 * show whether the compiler merges its accesses once the struct is aligned. */
static void choose_layouts(struct trier *trier, struct scores ranked) {
    const size_t first = trier->count;
    for (size_t i = 0; i < ranked.count && trier->count < first + FAVOURITES; i++)
        if (!has_its_kind(trier, ranked.all[i].candidate))
            include(trier, ranked.all[i].candidate);
    for (size_t i = 0, before = trier->count; i < ranked.count && trier->count == before; i++)
        if (!has_its_kind(trier, ranked.all[i].candidate) &&
            keeps_members_whole(trier->study->record,
                                &trier->study->candidates.all[ranked.all[i].candidate].layout))
            include(trier, ranked.all[i].candidate);
    include(trier, trier->study->candidates.all[DECLARED_ALIGNED].original);
}

static void try_layout(struct trier *trier, struct tried *tried) {
    char *const messages = emit_header(trier->emission, candidate_of(trier, tried));
    if (messages) {
        char *const error = first_error(trier->emission->probe, messages);
        fprintf(stderr, "%s\n", error);
        tried->attempt.failure = phrase("the header does not compile with your code");
        free(error);
        free(messages);
        return;
    }
    /* The first header may be what the program was built with already. */
    struct stat header;
    if (trier->built && stat(trier->emission->path, &header) == 0)
        tried->attempt.built_after = header.st_mtim;
    make_attempt(&tried->attempt, &trier->standard);
    trier->built = tried;
}

/* Gains are counted from this. */
static const struct attempt *base_of(const struct trier *trier) {
    return trier->commands.original ? &trier->original : &trier->current->attempt;
}

static const char *results_words(const struct attempt *attempt) {
    return *attempt->failure.text                 ? "ruled out"
           : attempt->is_the_truth                ? "the truth"
           : is_inconclusive(&attempt->agreement) ? "unproven"
           : attempt->agreement.widest_allowance > 0 || attempt->agreement.unsteady_bytes > 0
               ? "agree"
               : "identical";
}

static void add_cells(struct grid *grid, const struct trier *trier, const struct attempt *attempt) {
    if (attempt->runs == 0 && !*attempt->failure.text)
        return;
    const bool is_timed = !isnan(attempt->time.value);
    const struct attempt *const base = base_of(trier);
    GRID_CELL(grid, "%s%s", attempt->name, attempt == &trier->current->attempt ? " (current)" : "");
    GRID_CELL(grid, "%s", results_words(attempt));
    GRID_CELL(grid, "%s", is_timed ? time_phrase(attempt->time.value).text : "-");
    GRID_CELL(grid, "%zu", attempt->runs);
    GRID_CELL(grid, "%s",
              is_timed && attempt != base && !isnan(base->time.value)
                  ? verdict_phrase(speedup_of(attempt->time, base->time)).text
                  : "");
}

static void print_attempts(FILE *out, const struct trier *trier) {
    struct grid grid = {0};
    const char *const headings[] = {"layout", "results", "your kernels", "runs",
                                    trier->commands.original ? "against the original"
                                                             : "against current"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        GRID_CELL(&grid, "%s", headings[i]);
    end_heading(&grid);
    add_cells(&grid, trier, &trier->original);
    for (size_t t = 0; t < trier->count; t++)
        add_cells(&grid, trier, &trier->tried[t].attempt);
    fputs(
        "Results are what your program copies from the GPU. Times are of its kernels, added up.\n",
        out);
    print_table(out, &grid, AS_TEXT);
    free_grid(&grid);
    for (const struct tried *at = trier->tried; at < trier->tried + trier->count; at++) {
        if (*at->attempt.failure.text)
            fprintf(out, "%s is ruled out: %s.\n", at->attempt.name, at->attempt.failure.text);
        if (*at->attempt.news.text)
            fprintf(out, "%s %s.\n", at->attempt.name, at->attempt.news.text);
    }
    fputc('\n', out);
}

static void leave_as(struct trier *trier, const struct tried *tried) {
    rewrite_header(trier->emission, candidate_of(trier, tried));
}

static void build_again(const struct trier *trier) {
    notice("running the command once more, to build the program with the header that is left");
    if (!run_unchecked(trier->commands.port))
        die(interrupted ? EXIT_INTERRUPTED : EXIT_FAILED,
            "the command failed with %s as it is left, so build your program again",
            trier->emission->path);
}

static _Noreturn void give_up(FILE *out, struct trier *trier, const char *why) {
    print_attempts(out, trier);
    fflush(out);
    if (trier->built && trier->earlier_header) {
        struct draft draft = start_draft(trier->emission->path);
        fwrite(trier->earlier_header, 1, trier->earlier_bytes, draft.out);
        finish_draft(&draft);
    } else if (trier->built) {
        leave_as(trier, trier->tried);
    }
    const char *const state = trier->built && !trier->earlier_header ? "left as aos" : "as it was";
    if (interrupted)
        die(EXIT_INTERRUPTED, "interrupted; %s is %s, so build your program again",
            trier->emission->path, state);
    notice("no layout is adopted, and %s is %s: %s", trier->emission->path, state, why);
    if (trier->built)
        build_again(trier);
    exit(EXIT_FAILED);
}

static void learn_the_truth(FILE *out, struct trier *trier) {
    struct attempt *const attempt =
        trier->commands.original ? &trier->original : &trier->tried->attempt;
    attempt->is_the_truth = true;
    if (trier->commands.original)
        make_attempt(attempt, &trier->standard);
    else
        try_layout(trier, trier->tried);
    if (interrupted || *attempt->failure.text)
        give_up(
            out, trier,
            phrase("%s has to work, as the others are compared with it; run its command yourself",
                   attempt->name)
                .text);
    const char *const obstacle = obstacle_in(&trier->standard.truth);
    if (obstacle)
        give_up(out, trier,
                phrase("the program's results cannot be compared, as %s", obstacle).text);
}

/* NULL if a run that has not differed proves its layout. */
static const char *doubt_of(const struct attempt *attempt) {
    if (is_inconclusive(&attempt->agreement))
        return "over 1% of the program's results vary from run to run, by more than 0.1% if they "
               "are floats. Give it a fixed "
               "seed or fewer steps, sort what it appends with atomics, or allow more with "
               "--tolerance";
    if (attempt->has_unseen_results && !attempt->has_copied_records)
        return "the program has managed memory or a graph that copies, whose results cannot be "
               "seen. Let it fetch its "
               "records with cudaMemcpy";
    return NULL;
}

static double handicapped_ms(const struct trier *trier, const struct tried *tried) {
    return tried->attempt.time.value *
           handicap_of(trier->study->record, &candidate_of(trier, tried)->layout);
}

/* NULL if none is faster than the base. */
static const struct tried *choose_winner(FILE *out, struct trier *trier) {
    if (*trier->tried->attempt.failure.text)
        give_up(out, trier,
                "even as aos the port fails or differs from the original, so mend that first");
    if (*trier->current->attempt.failure.text)
        give_up(out, trier,
                "the current layout fails or differs from aos, so mend that first, or leave out "
                "--current");
    const struct tried *best = NULL;
    const char *doubt = NULL;
    for (const struct tried *at = trier->tried; at < trier->tried + trier->count; at++) {
        if (verdict_of(speedup_of(at->attempt.time, base_of(trier)->time)) != VERDICT_FASTER)
            continue;
        const char *const own_doubt = at->attempt.is_the_truth ? NULL : doubt_of(&at->attempt);
        doubt = doubt ? doubt : own_doubt;
        if (!own_doubt && (!best || handicapped_ms(trier, at) < handicapped_ms(trier, best)))
            best = at;
    }
    if (!best && doubt)
        give_up(out, trier, doubt);
    return best;
}

static void print_proof(FILE *out, const struct agreement *agreement) {
    fprintf(out, "It gave the same %zu bytes of results", agreement->compared_bytes);
    if (agreement->widest_allowance > 0)
        fprintf(out, ", its floats within %.2g of their size", agreement->widest_allowance);
    if (agreement->unsteady_bytes > 0)
        fprintf(out, "; %zu more vary by themselves", agreement->unsteady_bytes);
    fputs(".\n", out);
}

static void recommend(FILE *out, const struct trier *trier, const struct tried *best) {
    const char *const base = trier->commands.original ? "the original" : "your struct as it is";
    if (!best) {
        fprintf(out, "Recommendation: keep %s. No layout that gives its results is 3%% faster.\n",
                base);
        return;
    }
    fprintf(out, "Recommendation: change to %s, in which your program's kernels are %s%s.\n",
            best->attempt.name,
            verdict_phrase(speedup_of(best->attempt.time, base_of(trier)->time)).text,
            trier->commands.original ? " than the original's" : "");
    describe_layout(out, "  ", trier->study->record, &candidate_of(trier, best)->layout);
    if (!best->attempt.is_the_truth)
        print_proof(out, &best->attempt.agreement);
}

size_t try_layouts(FILE *out, const struct study *study, struct scores ranked,
                   struct emission *emission, struct commands commands) {
    struct trier trier = {study, emission, commands,
                          .standard.truth = {study->record, commands.tolerance},
                          .original = {"the original", commands.original, .time = {NAN, NAN, NAN}}};
    if (is_regular_file(emission->path))
        trier.earlier_header = read_file(emission->path, SIZE_MAX, &trier.earlier_bytes);
    include(&trier, AS_DECLARED);
    trier.current = include(&trier, study->current);
    choose_layouts(&trier, ranked);

    defer_interrupts(&interrupted);
    learn_the_truth(out, &trier);
    /* Only a layout that is converted shows which copies hold records, so aos is compared last. */
    for (size_t t = 1; t <= trier.count && !interrupted; t++)
        if (!trier.tried[t % trier.count].attempt.is_the_truth)
            try_layout(&trier, &trier.tried[t % trier.count]);
    if (interrupted)
        give_up(out, &trier, "");

    const struct tried *const best = choose_winner(out, &trier);
    const struct tried *const left = best ? best : trier.current;
    print_attempts(out, &trier);
    recommend(out, &trier, best);
    if (trier.built != left) {
        leave_as(&trier, left);
        fflush(out);
        build_again(&trier);
    }
    defer_interrupts(NULL);
    free(trier.earlier_header);
    return left->candidate;
}
