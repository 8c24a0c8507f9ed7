// What an instructor has ruled. A decision is never changed, only withdrawn by a later one.
#pragma once

#include "leaderboard/records/frozen_field.hpp"

namespace espgrade {

enum class DecisionKind : std::uint8_t {
    extend,
    override_points,
    exclude,
    void_submission,
    waive,
    freeze,
    withdraw,
    receive, ///< A hand-in, or its time, came by another way than the course system.
    merge,
    drop,
    note,
    comment,
    release, ///< The marks that were held back for one part count from now on.
};
template <>
inline constexpr std::array enum_names<DecisionKind>{
    "extend",  "override", "exclude", "void", "waive",   "freeze", "withdraw",
    "receive", "merge",    "drop",    "note", "comment", "release"};

/// It is only a text, and changes no points.
constexpr bool is_remark(DecisionKind kind) {
    return kind == DecisionKind::note || kind == DecisionKind::comment;
}

constexpr bool needs_reason(DecisionKind kind) {
    return kind != DecisionKind::freeze && kind != DecisionKind::release && !is_remark(kind);
}

/// Such a decision holds for every assignment. A remark may concern either one or all.
constexpr bool concerns_whole_course(DecisionKind kind) {
    return kind == DecisionKind::withdraw || kind == DecisionKind::merge ||
           kind == DecisionKind::drop;
}

using DecisionId = std::int64_t;

/// What a `receive` says. It is stored with the decision, so that a withdrawal takes it back.
struct ReceivedWork {
    std::optional<UnixTime> at;
    bool is_new = false;        ///< The submission was not in the course before.
    bool corrects_time = false; ///< Its earlier times no longer count.
    std::int64_t last_time = 0; ///< The last of the stored times of hand-in that came before it.
};

/// Each kind uses only the fields that it needs.
struct Decision {
    DecisionKind kind = DecisionKind::extend;
    std::string reason{};
    std::string student{};
    SubmissionId submission = 0;
    std::string part{}; ///< Its name.
    UnixTime deadline = 0;
    double points = 0;
    double earned = 0; ///< What the student had when their points were overridden.
    std::string check{};
    FrozenField field{};
    DecisionId withdraws = 0;

    DecisionId id = 0;
    UnixTime made_at = 0;
    bool is_withdrawn = false;

    std::string merged{}; ///< The id that is merged into `student`.
    std::string text{};   ///< Of a note or a comment.
    ReceivedWork received{};
    std::string known_as{}; ///< The name that the instructor typed. See Roster::known_as.
    // The last that had come when it was made.
    SubmissionId last_submission = 0;
    DecisionId last_import = 0;

    AssignmentId assignment = whole_course;
    std::string made_by{}; ///< See Store::acting_as.
};

struct ExamAttempt {
    std::string student;
    double points = 0;
    std::string known_as{}; ///< See Roster::known_as.

    bool operator==(const ExamAttempt&) const = default;
};

/// What staff have written at one line of a student's code.
struct LineComment {
    std::string file;
    int line = 0; ///< Counted from 1.
    std::string text;

    bool operator==(const LineComment&) const = default;
};

/// The points that staff have given for a manual part.
struct Mark {
    std::string student;
    std::string part;
    double points = 0;
    std::string comment{};  ///< The student can read it.
    std::string known_as{}; ///< See Roster::known_as.
    DecisionId import = 0;  ///< The number that `withdraw` takes.
    /// A mark from the site neither counts nor shows to the student until a later `release`.
    bool is_held = false;
    SubmissionId submission = 0; ///< The one that the line comments are about.
    std::vector<LineComment> line_comments{};
    std::string made_by{}; ///< See Store::acting_as.
};

enum class ImportKind : std::uint8_t { roster, exam, results, marks };
template <>
inline constexpr std::array enum_names<ImportKind>{"roster", "exam", "results", "marks"};

/// `withdraw` takes the number of a decision or of an import, so the two must never meet.
constexpr DecisionId first_import_id = 100'001;

/// One file that was read into the course, or the marks of one command.
struct Import {
    DecisionId id = 0;
    ImportKind kind = ImportKind::roster;
    std::string source; ///< The file's name, if it is known.
    /// The ids of the rows that it added to the table of its kind.
    std::int64_t first_row = 0;
    std::int64_t last_row = 0;
    SeriesId series = 0; ///< Of the timings that came with results.
    UnixTime imported_at = 0;
    bool is_withdrawn = false;
    AssignmentId assignment = whole_course; ///< Of marks, or of a list's teams.
    std::string made_by{};                  ///< See Store::acting_as.
};

} // namespace espgrade
