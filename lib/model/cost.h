/* What the kinds of traffic cost beside each other, and which of them explains a difference. */
#ifndef COALESCE_LIB_MODEL_COST_H
#define COALESCE_LIB_MODEL_COST_H

enum traffic_kind { DRAM_BYTES, STORE_SECTORS, LOAD_SECTORS, TRAFFIC_KINDS };

struct amounts {
    double of[TRAFFIC_KINDS]; /* NaN where unknown */
};

/* The DRAM bytes that would take as long. A kernel waits for DRAM or for its sectors, whichever is
 * slower: in `convert`, a stored sector takes as long as its bytes from DRAM, and a loaded one a
 * third of that. */
double traffic_cost(double dram_bytes, double load_sectors, double store_sectors);

/* The kind that holds the slower kernel back and of which the faster has clearly less; or
 * TRAFFIC_KINDS if there is none. */
enum traffic_kind limiting_kind(struct amounts slower, struct amounts faster);

#endif
