#include "model/config.h"

#include "model/text.h"

#include <SDL_stdinc.h>
#include <ini.h>

namespace {

constexpr size_t max_errors = 10;

struct Reader {
    std::string path;
    std::vector<std::string> lines;
    size_t line = 0; // From 1: the one being parsed.
    std::vector<Change> changes{};
    std::vector<size_t> change_lines{};
    std::vector<std::string> errors{};

    void report(size_t at, const std::string &cause) {
        if (errors.size() < max_errors) errors.push_back(fmt::format("{}:{}: {}", path, at, cause));
    }
};

// Notepad and PowerShell save "Unicode" as UTF-16, with a byte-order mark.
std::string to_utf8(const std::string &bytes) {
    const std::string mark = bytes.substr(0, 2);
    if (mark != "\xFF\xFE" && mark != "\xFE\xFF") return bytes;
    const std::string ended = bytes + std::string(2, '\0');
    const std::unique_ptr<char, void (*)(void *)> text(
        SDL_iconv_string("UTF-8", mark == "\xFF\xFE" ? "UTF-16LE" : "UTF-16BE", ended.data(), ended.size()), SDL_free);
    return text && bytes.size() % 2 == 0 ? text.get() : ended;
}

std::vector<std::string> split_lines(const std::string &path, const std::string &bytes) {
    if (bytes.empty()) throw std::runtime_error(path + ": the file is empty");
    std::string text = to_utf8(bytes);
    if (text.find('\0') != std::string::npos)
        throw std::runtime_error(path + ": this is not a text file; save it as UTF-8");
    replace_all(text, "\xEF\xBB\xBF", ""); // Byte-order mark.
    replace_all(text, "\r\n", "\n");
    replace_all(text, "\r", "\n");
    return split(with_plain_signs(text), '\n');
}

// Feeds inih a line at a time, which is the only way to know the line that its callback is about. Comments and
// indents are dropped here: inih cuts long lines in two, and joins an indented line to the one above.
char *next_line(char *buffer, int capacity, void *context) {
    Reader &reader = *static_cast<Reader *>(context);
    if (reader.line == reader.lines.size()) return nullptr;
    const std::string &whole = reader.lines[reader.line++];
    std::string line = trim(whole.substr(0, whole.find_first_of(";#")));
    if (line.size() + 2 >= static_cast<size_t>(capacity)) {
        reader.report(reader.line, "the line is too long");
        line.clear();
    }
    SDL_strlcpy(buffer, (line + "\n").c_str(), static_cast<size_t>(capacity));
    return buffer;
}

std::string unquote(const std::string &value) {
    const bool quoted = value.size() >= 2 && value.front() == value.back() && (value[0] == '"' || value[0] == '\'');
    return quoted ? trim(value.substr(1, value.size() - 2)) : value;
}

void add_change(Reader &reader, const std::string &section, const char *key, const char *value) {
    if (!section.empty() && !same_name(section, "settings"))
        throw std::runtime_error(fmt::format("{} is under [{}], but the only section is [settings]", key, section));
    const Change change = parse_change(key, unquote(value));
    for (size_t i = 0; i < reader.changes.size(); i++)
        if (reader.changes[i].setting == change.setting && reader.changes[i].value != change.value)
            throw std::runtime_error(fmt::format("{} was given another value on line {}", key, reader.change_lines[i]));
    reader.changes.push_back(change);
    reader.change_lines.push_back(reader.line);
}

int take_pair(void *context, const char *section, const char *key, const char *value) {
    Reader &reader = *static_cast<Reader *>(context);
    try {
        add_change(reader, section, key, value);
    } catch (const std::runtime_error &error) {
        reader.report(reader.line, error.what());
    }
    return 1;
}

} // namespace

std::vector<Change> parse_config(const std::string &path, const std::string &bytes) {
    Reader reader{path, split_lines(path, bytes)};
    const int bad_line = ini_parse_stream(next_line, &reader, take_pair, &reader);
    if (bad_line < 0) throw std::bad_alloc();
    if (bad_line > 0) reader.report(static_cast<size_t>(bad_line), "expected \"key = value\" or \"[settings]\"");
    if (!reader.errors.empty()) throw std::runtime_error(fmt::to_string(fmt::join(reader.errors, "\n")));
    return reader.changes;
}

std::string spell_config(const Settings &settings) {
    std::string text = "; For p2d_visualizer --config. Units are metres and seconds.\n[settings]\n";
    for (const Setting &setting : all_settings())
        text += fmt::format("{} = {}\n", setting.name, spell_value(setting, settings));
    return text;
}
