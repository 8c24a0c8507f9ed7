#pragma once

#include "harness/support/clock.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

namespace espgrade {

/// Remembers whose work each member of staff has open for marking, so that two of them are not sent
/// to the same student. It is only advice; MarkStore::add_unless is what prevents overwriting. Any
/// thread may call.
class MarkingClaims {
public:
    /// `work` names the assignment, the part and the student. It replaces the marker's last claim.
    /// Returns false if someone else has that work open too.
    bool claim(const std::string& marker, const std::string& work) {
        constexpr Seconds longest_reading{30 * 60};
        const std::scoped_lock lock(mutex_);
        claims_[marker] = {work, after(longest_reading)};
        return std::ranges::count_if(claims_, [&](const auto& entry) {
                   return entry.second.work == work && Clock::now() < entry.second.ends_at;
               }) == 1;
    }

    /// By the work that others have open, the name of one of them.
    [[nodiscard]] std::map<std::string, std::string> of_others(const std::string& marker) const {
        const std::scoped_lock lock(mutex_);
        std::map<std::string, std::string> others;
        for (const auto& [name, claim] : claims_) {
            if (name != marker && Clock::now() < claim.ends_at) {
                others[claim.work] = name;
            }
        }
        return others;
    }

private:
    struct Claim {
        std::string work;
        Clock::time_point ends_at;
    };

    mutable std::mutex mutex_;
    std::map<std::string, Claim> claims_; ///< By the marker.
};

} // namespace espgrade
