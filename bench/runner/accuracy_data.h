/* The experiments as runs of Google Benchmark, which prints them as JSON or CSV. */
#ifndef BENCH_ACCURACY_DATA_H
#define BENCH_ACCURACY_DATA_H

#include "runner/options.h"

/* Returns whether libp2d met every limit. */
bool print_accuracy_data(const options *o);

#endif
