#include "runner/shim.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <iostream>

struct shim_state {
    benchmark::State *run;
};

namespace {

class progress_reporter : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context & /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run> & /*runs*/) override { std::cerr << '.'; }
    void Finalize() override { std::cerr << '\n'; }
};

} // namespace

void shim_initialize(int *argc, char **argv, void (*help)(void)) { benchmark::Initialize(argc, argv, help); }

void shim_register(const char *name, int iterations, void (*run)(shim_state *state, void *context), void *context) {
    auto body = [run, context](benchmark::State &state) {
        shim_state wrapped{&state};
        run(&wrapped, context);
    };
    benchmark::RegisterBenchmark(name, body)->Iterations(iterations)->UseManualTime()->Unit(benchmark::kMillisecond);
}

void shim_run(bool verbose) {
    progress_reporter progress;
    benchmark::RunSpecifiedBenchmarks(verbose ? nullptr : &progress);
    benchmark::Shutdown();
}

bool shim_next(shim_state *state) { return state->run->KeepRunning(); }

double shim_now(void) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void shim_set_time(shim_state *state, double ms) { state->run->SetIterationTime(ms / 1e3); }
void shim_set_counter(shim_state *state, const char *name, double value) { state->run->counters[name] = value; }
