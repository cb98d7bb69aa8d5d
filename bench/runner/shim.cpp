#include "runner/shim.h"

#include <benchmark/benchmark.h>

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <sstream>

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

// The one that --benchmark_format, or its environment variable, has chosen.
benchmark::BenchmarkReporter &chosen_reporter() {
    static benchmark::BenchmarkReporter *const reporter = benchmark::CreateDefaultDisplayReporter();
    return *reporter;
}

// Google Benchmark writes these, as for the variation of a counter that is always 0, but JSON has no such words.
std::string with_nulls(std::string json) {
    for (const char *word : {"\": NaN", "\": -NaN", "\": Infinity", "\": -Infinity"})
        for (size_t at = json.find(word); at != std::string::npos; at = json.find(word, at))
            json.replace(at, std::strlen(word), "\": null");
    return json;
}

// Meanwhile stdout leads to stderr, since an engine may print: Chipmunk2D's debug build has a banner.
std::string run_for_report() {
    static std::ostringstream report;
    chosen_reporter().SetOutputStream(&report);
    const int real_stdout = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    benchmark::RunSpecifiedBenchmarks(&chosen_reporter());
    (void)std::fflush(stdout);
    dup2(real_stdout, STDOUT_FILENO);
    close(real_stdout);
    return with_nulls(report.str());
}

// Google Benchmark answers a bad value, such as a format that it lacks, as it does --help: with status 0.
void refuse_value() {
    std::cerr << "a --benchmark_ option has a value that it does not take (see --help)\n";
    std::exit(2);
}

} // namespace

void shim_initialize(int *argc, char **argv, void (*help)(void)) {
    const auto is_help = [](const char *word) { return std::strcmp(word, "--help") == 0; };
    benchmark::Initialize(argc, argv, std::any_of(argv, argv + *argc, is_help) ? help : refuse_value);
}

void shim_register(const char *name, int iterations, void (*run)(shim_state *state, void *context), void *context) {
    auto body = [run, context](benchmark::State &state) {
        shim_state wrapped{&state};
        run(&wrapped, context);
    };
    benchmark::RegisterBenchmark(name, body)->Iterations(iterations)->UseManualTime()->Unit(benchmark::kMillisecond);
}

bool shim_prints_data(void) { return dynamic_cast<benchmark::ConsoleReporter *>(&chosen_reporter()) == nullptr; }

void shim_run(bool verbose) {
    progress_reporter progress;
    if (shim_prints_data()) std::cout << run_for_report();
    else benchmark::RunSpecifiedBenchmarks(verbose ? &chosen_reporter() : &progress);
    benchmark::Shutdown();
}

bool shim_next(shim_state *state) { return state->run->KeepRunning(); }

double shim_now(void) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void shim_set_time(shim_state *state, double ms) { state->run->SetIterationTime(ms / 1e3); }
void shim_set_counter(shim_state *state, const char *name, double value) { state->run->counters[name] = value; }
