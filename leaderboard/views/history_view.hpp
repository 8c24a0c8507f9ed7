// All that has happened to a student.
#pragma once

#include "leaderboard/rubric/standings.hpp"
#include "leaderboard/views/decisions_view.hpp"

namespace espgrade {

/// Its texts are printable.
struct StudentHistory {
    struct Judgement {
        std::string time;
        Verdict verdict = Verdict::accepted;
        std::string speed;
        std::string device; ///< With what was waived there.
        std::string counts_for;
    };
    struct Work {
        SubmissionId submission = 0;
        std::string time;     ///< "handed in 2027-03-01 12:00:00 CET"
        std::string teammate; ///< Who handed it in, unless the student did.
        bool is_void = false;
        std::string problem;
        std::vector<Judgement> judgements;
    };

    std::vector<std::pair<std::string, std::string>> deadlines; ///< Each with its part.
    std::vector<Work> submissions;
    std::string exams; ///< Empty unless there are several.
    std::vector<DecisionWords> decisions;
};

/// It is for the student to read, so it has no notes, and nothing of a teammate's but their work.
StudentHistory history_of(const Standing& row,
                          std::span<const SubmissionHistory* const> submissions,
                          const History& history, const Rubric& rubric);
std::string history_text(const StudentHistory& history);
/// Empty if nothing has happened.
std::string history_html(const StudentHistory& history);

} // namespace espgrade
