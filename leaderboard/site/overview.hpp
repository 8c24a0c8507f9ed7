// The staff's pages about the whole class, which are never a part of the site.
#pragma once

#include "leaderboard/records/copy_search.hpp"
#include "leaderboard/site/site.hpp"

namespace espgrade {

using ReviewFlags = std::map<std::string, std::vector<Note>>;

/// Where the links lead, which differs between the server and the course's folder.
struct StaffLinks {
    std::function<std::string(const std::string&)> to_student;
    std::string copies_folder; ///< With a slash at its end.
};

struct ClassFindings {
    ReviewFlags flags;
    std::optional<CopySearch> copies;
    /// How many students have each.
    std::map<std::string, int> faults{};
    std::map<std::string, int> hints{};

    /// Call with each student's result.
    void count(const Result& result);
};

/// A row for each student, which can be sorted, searched and filtered.
std::string class_table(const Site& site, const ClassFindings& findings, const StaffLinks& links);

/// `table` is what class_table gives.
Page overview_page(const Site& site, const ClassFindings& findings, const StaffLinks& links,
                   const std::string& table);

} // namespace espgrade
