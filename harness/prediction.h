/* Puts what the traffic model says into a trial's row. */
#ifndef COALESCE_HARNESS_PREDICTION_H
#define COALESCE_HARNESS_PREDICTION_H

#include "harness/experiment.h"
#include "lib/model/model.h"

/* Both set the useful bytes and the working set, and for a plain variant the model's columns. */
void predict_update(struct trial *trial, const struct pass *pass);
void predict_copy(struct trial *trial, const struct pass *from, const struct pass *to,
                  bool indexed);

#endif
