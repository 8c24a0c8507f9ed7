#pragma once

#include "harness/intake/layouts.hpp"

namespace espgrade {

/// A zip made on Windows has its names in a DOS code page, and does not say which. The roster
/// settles it: of a name's readings, the one that is a student's counts.
class LegacyNames {
public:
    explicit LegacyNames(const Matching& matching) : matching_(matching) {}

    std::string decode(std::string_view path);
    /// Whether a name that decode() gave was not UTF-8, and fitted nobody.
    [[nodiscard]] bool is_guessed(const std::string& name) const { return guessed_.contains(name); }

private:
    std::string reading_of(const std::string& bytes);

    const Matching& matching_;
    std::map<std::string, std::string> readings_;
    std::set<std::string> guessed_;
};

} // namespace espgrade
