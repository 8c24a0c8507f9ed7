#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace espgrade {

/// Specialised with an array of an enum's names, in the order of its values. The names are stored
/// and printed, so they never change.
template <class Enum> inline constexpr std::nullptr_t enum_names{};

template <class Enum> constexpr std::string_view name_of(Enum value) {
    return enum_names<Enum>.at(static_cast<std::size_t>(value));
}

template <class Enum> constexpr std::optional<Enum> enum_named(std::string_view name) {
    const auto& names = enum_names<Enum>;
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt
                                : std::optional(static_cast<Enum>(found - names.begin()));
}

} // namespace espgrade
