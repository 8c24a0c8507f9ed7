#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// How students appear in public. One who has no nickname keeps their pseudonym.
enum class Naming : std::uint8_t { pseudonym, nickname, real };
template <> inline constexpr std::array enum_names<Naming>{"pseudonym", "nickname", "real"};

struct SiteOptions {
    Naming naming = Naming::pseudonym;
    int top = 0; ///< The last rank to show; 0 for all.
    std::vector<std::string> left_out;
    std::string url;
};

} // namespace espgrade
