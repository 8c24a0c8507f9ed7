// A profile in words, for a terminal and for its page.
#pragma once

#include "leaderboard/records/profile.hpp"

namespace espgrade {

/// "memory", or "too little parallel work". Empty if it is not known.
std::string words_for(Bottleneck limit);

/// Says which case it is of, and how long a call took.
std::string profile_heading(const Profile& profile);

/// The kernel's launch, registers and occupancy, as far as they are known.
std::string kernel_facts(const ProfiledKernel& kernel);

/// The text of that line, without its indentation. Empty if the profile lacks it.
std::string source_text(const Profile& profile, const ProfiledLine& line);

/// The profile's costliest lines that are worth a list.
std::vector<ProfiledLine> listed_lines(const Profile& profile);

std::string profile_text(const Profile& profile);

} // namespace espgrade
