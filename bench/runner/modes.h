/* What the program can do. Each returns whether libp2d's answers were right. */
#ifndef BENCH_MODES_H
#define BENCH_MODES_H

#include "runner/options.h"

bool measure_speed(const options *o);
bool measure_accuracy(const options *o);

#endif
