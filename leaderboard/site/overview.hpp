#pragma once

#include "leaderboard/site/site.hpp"

namespace espgrade {

/// The instructor's page, which is never a part of the site.
class Overview {
public:
    explicit Overview(const Site& site) : site_(site) {}

    /// Call with each student's result.
    void count(const Result& result);
    [[nodiscard]] std::string page(const std::map<std::string, std::vector<Note>>& flags) const;

private:
    const Site& site_;
    std::map<std::string, int> faults_;
    std::map<std::string, int> hints_;
};

} // namespace espgrade
