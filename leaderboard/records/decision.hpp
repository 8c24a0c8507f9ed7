// What an instructor has ruled. A decision is never changed, only withdrawn by a later one.
#pragma once

#include "leaderboard/records/result.hpp"

#include <map>

namespace espgrade {

enum class DecisionKind : std::uint8_t {
    extend,
    override_points,
    exclude,
    void_submission,
    waive,
    freeze,
    withdraw
};
template <>
inline constexpr std::array enum_names<DecisionKind>{"extend", "override", "exclude", "void",
                                                     "waive",  "freeze",   "withdraw"};

using DecisionId = std::int64_t;

/// The class as it stood when the ranking was made final.
struct FrozenField {
    std::map<Setup, double> yardstick_speeds;
    std::map<std::string, Speed> entrants;
};

/// Each kind uses only the fields that it needs.
struct Decision {
    DecisionKind kind = DecisionKind::extend;
    std::string reason{};
    std::string student{};
    SubmissionId submission = 0;
    Part part = Part::working;
    UnixTime deadline = 0;
    double points = 0;
    double earned = 0; ///< What the student had when their points were overridden.
    std::string check{};
    FrozenField field{};
    DecisionId withdraws = 0;

    DecisionId id = 0;
    UnixTime made_at = 0;
    bool is_withdrawn = false;
};

} // namespace espgrade
