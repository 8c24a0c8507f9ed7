#include "harness/support/toml_section.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace espgrade {

toml::table parse_toml(std::string_view text, const std::string& file) {
    // Each dot in a key opens a table, and toml++ uses the stack for nested tables without a limit.
    constexpr std::ptrdiff_t most_dots = 10000;
    if (std::ranges::count(text, '.') > most_dots) {
        throw InputError(fmt::format("{} has more than {} dots, which is the limit for settings",
                                     file, most_dots));
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const bool has_curly_quotes = contains(text, "“") || contains(text, "”");
        throw InputError(fmt::format("{}, line {}: {}{}", file, error.source().begin.line,
                                     error.description(),
                                     has_curly_quotes ? " (curly quotes have to be \")" : ""));
    }
}

std::string read_toml_text(const fs::path& path) {
    const std::string bytes = read_file(path, mebibyte);
    std::string text = decode_source(bytes, path.string());
    if (is_utf8(bytes)) {
        return text;
    }
    const toml::table table = parse_toml(text, path);
    std::ostringstream values;
    values << toml::toml_formatter(table);
    return std::ranges::all_of(values.str(), [](unsigned char byte) { return byte < 0x80; })
               ? text
               : decode_text(bytes, path.string(), table["encoding"].value<std::string>());
}

TomlSection::TomlSection(const toml::table* table, std::string name, std::string file)
    : table_(table), name_(std::move(name)), file_(std::move(file)) {}

const toml::node* TomlSection::find(std::string_view key) {
    if (std::ranges::find(known_, key) == known_.end()) {
        known_.emplace_back(key);
    }
    return table_ != nullptr ? table_->get(key) : nullptr;
}

void TomlSection::require(std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (find(key) == nullptr) {
            refuse(key, "is missing");
        }
    }
}

int TomlSection::line(std::string_view key) const {
    const toml::node* node = table_ != nullptr && table_->contains(key) ? table_->get(key) : table_;
    return node != nullptr ? static_cast<int>(node->source().begin.line) : 1;
}

std::string TomlSection::place(std::string_view key) const {
    return fmt::format("{}, line {}", file_, line(key));
}

void TomlSection::refuse(std::string_view key, std::string_view problem) const {
    throw InputError(fmt::format("{}: '{}'{}{} {}", place(key), key, name_.empty() ? "" : " under ",
                                 name_, problem));
}

void TomlSection::read(std::string_view key, std::string& value) {
    if (const toml::node* node = find(key)) {
        if (!node->is_string()) {
            refuse(key, "has to be text in quotes");
        }
        value = node->as_string()->get();
    }
}

void TomlSection::read(std::string_view key, bool& value) {
    if (const toml::node* node = find(key)) {
        if (!node->is_boolean()) {
            refuse(key, "has to be true or false");
        }
        value = node->as_boolean()->get();
    }
}

void TomlSection::read(std::string_view key, double& value, Range range) {
    if (const toml::node* node = find(key)) {
        value = node->is_number() ? node->value_or(double{NAN}) : NAN;
        if (std::isnan(value) || value < range.least || value > range.most) {
            refuse(key, fmt::format("has to be a number from {} to {}", range.least, range.most));
        }
    }
}

void TomlSection::read(std::string_view key, int& value, Range range) {
    double number = value;
    read(key, number, range);
    if (number != std::floor(number)) {
        refuse(key, "has to be a whole number");
    }
    value = static_cast<int>(number);
}

void TomlSection::read(std::string_view key, std::vector<std::string>& values) {
    if (const toml::node* node = find(key)) {
        const toml::array* array = node->as_array();
        if (array == nullptr || (!array->empty() && !array->is_homogeneous<std::string>())) {
            refuse(key, R"(has to be a list of texts, such as ["one", "two"])");
        }
        values.clear();
        for (const toml::node& element : *array) {
            values.push_back(element.as_string()->get());
        }
    }
}

std::size_t TomlSection::choice(std::string_view key, const std::vector<std::string>& names,
                                std::size_t fallback) {
    std::string name = names[fallback];
    read(key, name);
    const auto found = std::ranges::find(names, ascii_lower(trimmed(name)));
    if (found == names.end()) {
        refuse(key, fmt::format("has to be one of: {}", join(names, ", ")));
    }
    return static_cast<std::size_t>(found - names.begin());
}

TomlSection TomlSection::section(std::string_view key) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_table()) {
        refuse(key, fmt::format("has to be a section: [{}]", key));
    }
    return {node != nullptr ? node->as_table() : nullptr, fmt::format("[{}]", key), file_};
}

std::vector<TomlSection> TomlSection::sections(std::string_view key) {
    std::vector<TomlSection> result;
    if (const toml::node* node = find(key)) {
        if (!node->is_array_of_tables()) {
            refuse(key, "has to be a list of one or more { ... } tables");
        }
        for (const toml::node& element : *node->as_array()) {
            result.emplace_back(element.as_table(),
                                std::string(trimmed(fmt::format("{} {}", name_, key))), file_);
        }
    }
    return result;
}

void TomlSection::finish() const {
    if (table_ == nullptr) {
        return;
    }
    for (const auto& [key, value] : *table_) {
        if (std::ranges::find(known_, key.str()) == known_.end()) {
            refuse(key.str(), "is not a known key. Those known there are: " + join(known_, ", "));
        }
    }
}

} // namespace espgrade
