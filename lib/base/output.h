/* The two ways in which an output file is written, so that none is lost or left half done. */
#ifndef COALESCE_LIB_BASE_OUTPUT_H
#define COALESCE_LIB_BASE_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* A file that grows during a run. It is locked from the claim on, so neither another run nor
 * another output of this one can have it. If the claim created it, it goes again unless started. */
struct claim {
    const char *path; /* NULL for no file */
    int descriptor;
};

/* Ends the program if the file is taken, or holds something and `force` is not set. */
struct claim claim_file(const char *path, bool force);

/* Claims STEM.csv, or if that exists STEM-2.csv and so on. */
struct claim claim_new_csv(const char *stem);

/* Empties the file, which stays from now on. */
void start_claimed(const struct claim *claim);

/* A file that takes the place of an earlier one only once it is whole. */
struct draft {
    FILE *out;
    char *path, *temporary;
};

struct draft start_draft(const char *path);
void finish_draft(struct draft *draft);

/* Ends the program if `path` holds measurements, or is being given some. Drafts check this too. */
void protect_results(const char *path);

/* The same for a file of samples, which may replace samples but no CSV. */
void protect_csv(const char *path);

/* Ends the program if `path` holds something and `force` is not set. */
void protect_file(const char *path, bool force);

#endif
