// Text and whole files. Failures are thrown as std::runtime_error, with a sentence for the user.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

std::string trim(const std::string &text);
std::vector<std::string> split(const std::string &text, char separator);
void replace_all(std::string &text, const std::string &from, const char *to);
// With ASCII's signs for a typeset minus and a no-break space.
std::string with_plain_signs(std::string text);

// Ignores letter case, spaces, hyphens and underscores, so "Sub-steps" is "substeps".
bool same_name(const std::string &a, const std::string &b);
// Whether `part` is in the text, ignoring the same.
bool holds_name(const std::string &text, const std::string &part);

// Empty unless all of the text is one finite number.
std::optional<double> parse_number(const std::string &text);

// The item with that `name`. The refusal lists the names that there are.
template <typename Item>
const Item &find_named(const std::vector<Item> &items, const std::string &name, const char *noun) {
    std::vector<std::string> names;
    for (const Item &item : items) {
        if (same_name(item.name, name)) return item;
        names.emplace_back(item.name);
    }
    throw std::runtime_error(fmt::format("unknown {} \"{}\"; use one of {}", noun, name, fmt::join(names, ", ")));
}

struct FileCloser {
    void operator()(std::FILE *file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

File open_file(const std::string &path, const char *mode);
void append(std::FILE *file, const std::string &path, const std::string &bytes);
std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes);

// "stem.extension", or "stem-2.extension" and so on if that exists.
std::string unused_path(const std::string &stem, const char *extension);
