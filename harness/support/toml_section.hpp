#pragma once

#include "harness/support/files.hpp"
#include "harness/support/toml_library.hpp"
#include "leaderboard/records/named_enum.hpp"

#include <string>
#include <vector>

namespace espgrade {

struct Range {
    double least;
    double most;
};

/// Reads one table of a TOML file. A value that is absent leaves its variable as it is; any other
/// trouble is an InputError with the line.
class TomlSection {
public:
    /// `table` may be null. `name` is how messages call it, such as "[limits]".
    TomlSection(const toml::table* table, std::string name, std::string file);

    void read(std::string_view key, std::string& value);
    void read(std::string_view key, bool& value);
    void read(std::string_view key, double& value, Range range);
    void read(std::string_view key, int& value, Range range);
    void read(std::string_view key, std::vector<std::string>& values);

    template <class Enum>
        requires std::is_enum_v<Enum>
    void read(std::string_view key, Enum& value) {
        const auto& names = enum_names<Enum>;
        value = static_cast<Enum>(
            choice(key, {names.begin(), names.end()}, static_cast<std::size_t>(value)));
    }

    /// The index of the name that the key has.
    std::size_t choice(std::string_view key, const std::vector<std::string>& names,
                       std::size_t fallback);

    /// Refuses the first of these that is absent.
    void require(std::initializer_list<std::string_view> keys);
    /// Null if absent. finish() accepts only the keys that were asked for.
    const toml::node* find(std::string_view key);
    bool has(std::string_view key) { return find(key) != nullptr; }
    TomlSection section(std::string_view key);
    std::vector<TomlSection> sections(std::string_view key);

    /// Call last: it refuses any key that nobody asked for.
    void finish() const;
    [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;
    /// Of the key, or else of the table.
    [[nodiscard]] int line(std::string_view key = "") const;
    /// "course.toml, line 3"
    [[nodiscard]] std::string place(std::string_view key = "") const;

private:
    const toml::table* table_;
    std::string name_;
    std::string file_;
    std::vector<std::string> known_;
};

/// Throws an InputError with the line.
toml::table parse_toml(std::string_view text, const std::string& file);

/// A TOML file's text. It has to be UTF-8 or name its own `encoding`, unless only its comments have
/// accents. Throws an InputError.
std::string read_toml_text(const fs::path& path);

} // namespace espgrade
