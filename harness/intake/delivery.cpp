#include "harness/intake/delivery.hpp"

#include "harness/course/course_file.hpp"
#include "harness/intake/tables/imports.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "leaderboard/rubric/score.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

std::optional<std::regex> student_pattern(const std::string& text) {
    if (text.empty()) {
        return std::nullopt;
    }
    try {
        if (std::regex pattern(text); pattern.mark_count() > 0) {
            return pattern;
        }
    } catch (const std::regex_error& error) {
        throw InputError(fmt::format("--pattern is not a regular expression: {}", error.what()));
    }
    throw InputError(
        "--pattern needs a group in brackets around the student's id, as in 'x(\\d+)'");
}

/// If all deadlines are the same, a download can be of only one round: this gives its name.
std::string only_round(const Rubric& rubric) {
    const Part* first = nullptr;
    for (const Part& part : rubric.parts) {
        if (part.kind == PartKind::manual) {
            continue;
        }
        if (first != nullptr && part.deadline && part.deadline != first->deadline) {
            return "";
        }
        first = first == nullptr && part.deadline ? &part : first;
    }
    return first != nullptr ? first->name : "";
}

using ListedTimes = std::map<std::string, UnixTime>;

HandInTime time_of(const HandIn& hand_in, const DeliveryOptions& options, const ListedTimes& listed,
                   const Rubric& rubric) {
    HandInTime time;
    if (const auto own = listed.find(hand_in.student); own != listed.end()) {
        time.at = own->second;
    } else if (options.submitted_at == "mtime") {
        time.at = hand_in.modified_at;
    } else if (!options.submitted_at.empty()) {
        time.at = parse_time(options.submitted_at, rubric.calendar);
    }
    if (hand_in.punctuality == Punctuality::on_time) {
        time.on_time_for = options.round.empty() ? only_round(rubric) : options.round;
    }
    time.is_marked_late = hand_in.punctuality == Punctuality::late && !time.at;
    return time;
}

/// More than the form of a name says so, which a student's own numbering could have by chance.
bool is_surely_from_canvas(const FoundHandIns& intake, const DeliveryOptions& options,
                           const Roster& roster) {
    return !options.round.empty() ||
           std::ranges::any_of(intake.hand_ins, [&](const HandIn& hand_in) {
               const std::string id = roster.person(hand_in.student).canvas_id;
               return hand_in.punctuality == Punctuality::late ||
                      (!id.empty() && contains(hand_in.origin, '_' + id + '_'));
           });
}

/// A name without LATE says "on time", and a given time may say otherwise.
void weigh_contradicting_times(const FoundHandIns& intake, const DeliveryOptions& options,
                               const ListedTimes& listed, const Matching& matching,
                               const Rubric& rubric, Delivery& delivery) {
    const bool is_from_canvas = is_surely_from_canvas(intake, options, matching.roster);
    for (const HandIn& hand_in : intake.hand_ins) {
        const HandInTime time = time_of(hand_in, options, listed, rubric);
        if (!time.at || hand_in_time({&time, 1}, rubric) == time.at) {
            continue;
        }
        if (!is_from_canvas) {
            throw InputError(fmt::format("{} is named like a Canvas file that was on time, but its "
                                         "given time, {}, is after the "
                                         "deadline, so nothing was graded. If it is from Canvas, "
                                         "add --round {}; if not, say "
                                         "with --pattern where the student's id is",
                                         hand_in.origin, rubric.calendar.text(*time.at),
                                         time.on_time_for));
        }
        if (listed.contains(hand_in.student)) {
            delivery.remarks.push_back(fmt::format(
                "{}: Canvas does not mark the file LATE, so it counts as on time, though "
                "--times gives {}",
                hand_in.student, rubric.calendar.text(*time.at)));
        }
    }
}

Submission submission_of(HandIn hand_in, const HandInTime& time, const DeliveryOptions& options) {
    Submission submission =
        make_submission(hand_in.student, std::move(hand_in.sources), unix_now());
    submission.digest = hand_in.files_digest.empty() ? submission.digest : hand_in.files_digest;
    submission.time = time;
    submission.problem = hand_in.problem;
    submission.known_as = hand_in.known_as;
    submission.file_names = std::move(hand_in.file_names);
    submission.reports = std::move(hand_in.reports);
    submission.corrects_time = options.correct_times;
    return submission;
}

/// It holds nothing of the file, which may be a classmate's.
Submission stand_in_for(Submission submission) {
    submission.digest.insert(0, unclaimed_digest_prefix);
    submission.sources.clear();
    submission.fingerprint.clear();
    submission.file_names.clear();
    submission.reports.clear();
    submission.problem =
        "a file bears a name that several students share, and may be anyone's of them";
    return submission;
}

using EqualSubmissions = std::vector<const SubmissionHistory*>;

/// Of the student's stored submissions with the same sources, the one that `submission` only
/// repeats. Null if it is a new hand-in: it comes under another id, or later and for another team.
/// A download that is graded again is not, or a change of teams would give old work to the new
/// team.
const SubmissionHistory* repeated_by(const Submission& submission, const EqualSubmissions& equal,
                                     bool is_by_hand, const Roster& roster, const Rubric& rubric) {
    const std::optional<UnixTime> given = hand_in_time({&submission.time, 1}, rubric);
    const auto likeness = [&](const SubmissionHistory* stored) {
        const bool is_own = stored->own_id == submission.student;
        return std::tuple(stored->is_void,
                          is_own && given && hand_in_time(stored->times, rubric) == given,
                          stored->is_like_new_from(submission.student, roster), is_own, stored->id);
    };
    const SubmissionHistory& stored = *std::ranges::max(equal, {}, likeness);
    if (stored.is_void || submission.corrects_time || submission.sources.empty() ||
        (!given && rubric.has_deadlines()) || stored.is_like_new_from(submission.student, roster)) {
        return &stored;
    }
    const bool is_later = given ? given > hand_in_time(stored.times, rubric) : is_by_hand;
    return stored.own_id != submission.student || is_later ? nullptr : &stored;
}

void remark_on_repeat(const std::string& student, const SubmissionHistory& stored,
                      const Roster& roster, Delivery& delivery) {
    const std::string team = roster.team_at(student, Roster::latest);
    if (stored.is_void) {
        delivery.remarks.push_back(
            fmt::format("{}: this is submission {} again, which is void", student, stored.id));
    } else if (!team.empty() && team_key(team) != team_key(stored.team)) {
        delivery.remarks.push_back(
            fmt::format("{}: this is submission {} again, from before they joined team {}, so it "
                        "does not count for that team. "
                        "To hand it in for the team, grade it with --student and a later time",
                        student, stored.id, team));
    }
}

/// Finds the submissions that are stored already, and says which still lack a time. `roster` is the
/// history's, with the delivery's own people.
void compare_with_stored(const DeliveryOptions& options, const History& history,
                         const Roster& roster, const Rubric& rubric, Delivery& delivery) {
    std::map<std::pair<std::string_view, std::string_view>, EqualSubmissions> stored;
    for (const SubmissionHistory& submission : history.submissions) {
        stored[{submission.student, submission.digest}].push_back(&submission);
    }
    const bool is_by_hand = !options.student.empty();
    std::vector<std::string> earlier;
    for (Submission& submission : delivery.submissions) {
        const std::optional<UnixTime> given = hand_in_time({&submission.time, 1}, rubric);
        std::optional<UnixTime> known;
        const std::string student = history.roster.after_merges(submission.student);
        const auto equal = stored.find({student, submission.digest});
        submission.differs_up_to = history.last_submission();
        if (const SubmissionHistory* same =
                equal == stored.end()
                    ? nullptr
                    : repeated_by(submission, equal->second, is_by_hand, roster, rubric)) {
            submission.stored_as = same->id;
            known = hand_in_time(same->times, rubric);
            if (!is_by_hand || !same->is_void) {
                remark_on_repeat(submission.student, *same, history.roster, delivery);
            }
        }
        if (rubric.has_deadlines() && !submission.sources.empty() && !given && !known &&
            !submission.time.is_marked_late) {
            delivery.lacking_times.push_back(submission.student);
        }
        if (known && given > known && !submission.corrects_time) {
            earlier.push_back(submission.student);
        }
    }
    if (!earlier.empty()) {
        delivery.remarks.push_back(fmt::format("Unchanged files keep their earlier time ({:.200}). "
                                               "If that was wrong, add --correct-times.",
                                               join(earlier, ", ")));
    }
}

/// A worksheet lists everyone in Moodle's course, but enrols only those with work, and their teams.
void keep_those_with_work(std::vector<Person>& people, const Words& students,
                          const Roster& roster) {
    std::set<std::string> kept(students.begin(), students.end());
    for (const std::string& student : students) {
        kept.merge(roster.members_of(roster.person(student).team_name()));
    }
    std::erase_if(people, [&](const Person& person) { return !kept.contains(person.student); });
}

/// Teams go by the order in which lists and hand-ins are read, as the times of neither say which is
/// meant. So a download that is graded again must not bring its old teams back.
void weigh_team_changes(const History& history, const Roster& listed, Delivery& delivery) {
    const bool has_own_teams = std::ranges::any_of(
        delivery.people, [](const Person& person) { return person.team.has_value(); });
    std::set<std::string> with_new_work;
    for (const Submission& submission : delivery.submissions) {
        if (submission.stored_as != 0) {
            continue;
        }
        with_new_work.merge(listed.members_of(listed.person(submission.student).team_name()));
        if (const std::optional<UnixTime> at = submission.time.at;
            at && !has_own_teams && history.roster.teams().has_changed(submission.student, *at)) {
            delivery.remarks.push_back(
                fmt::format("warning: {}: this hand-in is from before their team changed, but "
                            "counts for the team as it is now. If it should not, withdraw that "
                            "roster, and read it again after this",
                            submission.student));
        }
    }
    for (Person& person : delivery.people) {
        if (!with_new_work.contains(person.student) && history.roster.person(person.student).team) {
            person.team.reset();
        }
    }
}

void remark_on(const HandIn& hand_in, const History& history, bool is_draft, const Notify& remark) {
    const std::string& student = hand_in.student;
    if (history.roster.is_stranger(student)) {
        remark(fmt::format("unmatched {}: not on the roster, so it is stored under '{}'",
                           hand_in.origin, student));
    }
    if (is_draft) {
        remark(
            fmt::format("{}: Moodle lists this as a draft, which was never submitted. It counts, "
                        "unless you `void` it",
                        student));
    }
    if (history.drop_of(history.roster.after_merges(student)) != nullptr) {
        remark(student + ": they were dropped from the course, so this earns them nothing");
    }
}

} // namespace

void warn_of_future_times(Delivery& delivery) {
    constexpr UnixTime one_day = UnixTime{24} * 3600;
    Words from_the_future;
    for (const Submission& submission : delivery.submissions) {
        if (submission.time.at > unix_now() + one_day) {
            from_the_future.push_back(submission.student);
        }
    }
    if (!from_the_future.empty()) {
        delivery.remarks.push_back(
            fmt::format("warning: some times of hand-in are in the future ({:.200}). If that is a "
                        "mistake, grade again with --correct-times.",
                        join(from_the_future, ", ")));
    }
}

Delivery read_delivery(const DeliveryOptions& options, const Assignment& assignment,
                       const std::string& encoding, const History& history) {
    const Rubric& rubric = assignment.rubric;
    const std::optional<StudentTable> table =
        options.times.empty() ? std::nullopt
                              : std::optional(StudentTable::read(options.times, encoding));
    Delivery delivery;
    const Notify remark = [&](std::string_view text) {
        if (std::ranges::find(delivery.remarks, text) == delivery.remarks.end()) {
            delivery.remarks.emplace_back(text);
        }
    };
    if (table && table->dialect == Dialect::moodle && !table->is_anonymous()) {
        delivery.people = people_in(*table, history.roster, remark);
    }
    Matching matching{assignment.track,
                      history.roster,
                      student_pattern(options.pattern),
                      assignment.task,
                      table && table->is_anonymous(),
                      encoding,
                      assignment.further_files,
                      assignment.languages};
    matching.roster.add(delivery.people, {history.last_submission()});
    FoundHandIns intake = options.student.empty()
                              ? collect_hand_ins(options.paths, matching)
                              : hand_in_of(options.student, options.paths, matching);
    for (const std::string& skipped : intake.skipped) {
        delivery.remarks.push_back("skipped " + skipped);
    }

    std::vector<std::string> students;
    std::ranges::transform(intake.hand_ins, std::back_inserter(students), &HandIn::student);
    keep_those_with_work(delivery.people, students, matching.roster);
    ListedTimes listed;
    std::set<std::string> drafts;
    if (table) {
        const Roster known = known_students({.roster = matching.roster}, students);
        listed = times_in(*table, known, rubric.calendar, remark);
        drafts = drafts_in(*table, known);
    }
    weigh_contradicting_times(intake, options, listed, matching, rubric, delivery);
    for (HandIn& hand_in : intake.hand_ins) {
        remark_on(hand_in, history, drafts.contains(hand_in.student), remark);
        delivery.origins.push_back(hand_in.origin);
        const HandInTime time = time_of(hand_in, options, listed, rubric);
        delivery.submissions.push_back(submission_of(std::move(hand_in), time, options));
    }
    for (HandIn& hand_in : intake.unclaimed) {
        const HandInTime time = time_of(hand_in, options, {}, rubric);
        delivery.unclaimed.push_back(
            stand_in_for(submission_of(std::move(hand_in), time, options)));
    }
    compare_with_stored(options, history, matching.roster, rubric, delivery);
    warn_of_future_times(delivery);
    weigh_team_changes(history, matching.roster, delivery);
    return delivery;
}

} // namespace espgrade
