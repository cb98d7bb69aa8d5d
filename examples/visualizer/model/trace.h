// A CSV log with a row for each chosen body in each step.
#pragma once

#include "model/roster.h"
#include "model/text.h"

#include <set>

class Trace {
  public:
    // Replaces the file.
    void start(const std::string &file_path);
    bool is_running() const { return file != nullptr; }
    const std::string &file_path() const { return path; }

    // If the file cannot be written, this ends the trace and throws.
    void record(const p2_world_t *world, double seconds, Roster &roster);

    // The bodies' numbers. With none, every body that is not static is logged.
    std::set<size_t> chosen;

  private:
    std::string path;
    File file;
};
