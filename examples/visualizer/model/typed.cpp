#include "model/typed.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>

namespace {

std::string without_unit(const std::string &text, const std::string &unit) {
    const bool has_unit = text.size() > unit.size() && text.compare(text.size() - unit.size(), unit.size(), unit) == 0;
    return has_unit ? trim(text.substr(0, text.size() - unit.size())) : text;
}

// A step rate of "1,000" is hardly meant as 1, while a gravity of "-9,807" is just what it seems.
bool may_be_thousands(const Setting &setting, const std::string &text, double as_decimal) {
    const size_t comma = text.find(',');
    return comma != std::string::npos && text.size() - comma == 4 && std::abs(as_decimal) >= 1 &&
           (setting.kind == SettingKind::Whole || as_decimal < setting.slider.min || as_decimal > setting.slider.max);
}

} // namespace

Change parse_typed(const Setting &setting, const std::string &text) {
    const std::string bare = without_unit(trim(with_plain_signs(text)), setting.unit);
    std::string pointed = bare;
    std::replace(pointed.begin(), pointed.end(), ',', '.');
    const std::optional<double> number = parse_number(pointed);
    if (number && may_be_thousands(setting, bare, *number))
        throw std::runtime_error(
            fmt::format("{} is \"{}\", which can be read in two ways; type it with no comma", setting.label, bare));
    if (const std::optional<double> value = read_amount(setting, pointed)) return {&setting, *value};
    throw std::runtime_error(fmt::format("{} is \"{}\", but must be {}", setting.label, bare, amount_wanted(setting)));
}

uint64_t parse_typed_step(const std::string &text, uint64_t first, uint64_t last) {
    const std::optional<double> step = parse_number(trim(text));
    if (step && *step == std::floor(*step) && *step >= static_cast<double>(first) && *step <= static_cast<double>(last))
        return static_cast<uint64_t>(*step);
    throw std::runtime_error(fmt::format("The step is \"{}\", but the timeline holds {} to {}", text, first, last));
}
