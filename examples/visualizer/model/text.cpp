#include "model/text.h"

#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace {

// Far above any saved world, but it ends the reading of an endless stream.
constexpr size_t largest_file = size_t{1} << 31;

std::string fold(const std::string &name) {
    std::string folded;
    for (const char letter : name) {
        if (letter == ' ' || letter == '-' || letter == '_') continue;
        folded += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return folded;
}

std::runtime_error file_error(const char *verb, const std::string &path) {
    return std::runtime_error(fmt::format("cannot {} {}: {}", verb, path, std::strerror(errno)));
}

} // namespace

std::string trim(const std::string &text) {
    const char *blanks = " \t\r\n\f\v";
    const size_t first = text.find_first_not_of(blanks);
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string> split(const std::string &text, char separator) {
    std::vector<std::string> parts(1);
    for (const char letter : text) {
        if (letter == separator) parts.emplace_back();
        else parts.back() += letter;
    }
    return parts;
}

void replace_all(std::string &text, const std::string &from, const char *to) {
    std::string replaced;
    size_t done = 0;
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        replaced.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    text = replaced + text.substr(done);
}

std::string with_plain_signs(std::string text) {
    replace_all(text, "\xC2\xA0", " ");
    replace_all(text, "\xE2\x88\x92", "-");
    return text;
}

bool holds_name(const std::string &text, const std::string &part) {
    return fold(text).find(fold(part)) != std::string::npos;
}

bool same_name(const std::string &a, const std::string &b) { return fold(a) == fold(b); }

std::optional<double> parse_number(const std::string &text) {
    char *end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(number)) return std::nullopt;
    return number;
}

File open_file(const std::string &path, const char *mode) {
    File file(std::fopen(path.c_str(), mode));
    if (!file) throw file_error(mode[0] == 'r' ? "read" : "write", path);
    return file;
}

void append(std::FILE *file, const std::string &path, const std::string &bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0)
        throw file_error("write", path);
}

std::string read_file(const std::string &path) {
    const File file = open_file(path, "rb");
    std::string bytes;
    std::vector<char> block(65536);
    while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        bytes.append(block.data(), count);
        if (bytes.size() >= largest_file) throw std::runtime_error("cannot read " + path + ": it is over 2 GB");
    }
    if (std::ferror(file.get()) != 0) throw file_error("read", path);
    return bytes;
}

void write_file(const std::string &path, const std::string &bytes) { append(open_file(path, "wb").get(), path, bytes); }

std::string unused_path(const std::string &stem, const char *extension) {
    std::string path = stem + "." + extension;
    for (int number = 2; File(std::fopen(path.c_str(), "rb")); number++)
        path = fmt::format("{}-{}.{}", stem, number, extension);
    return path;
}
