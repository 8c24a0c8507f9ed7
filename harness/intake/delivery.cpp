#include "harness/intake/delivery.hpp"

#include "harness/course/time_text.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/tables/imports.hpp"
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

/// A download can be of only one round, if all deadlines are the same.
std::optional<Part> only_round(const Deadlines& deadlines) {
    std::optional<Part> round;
    for (const Part part : all_parts) {
        if (round && deadlines[part] && deadlines[part] != deadlines[*round]) {
            return std::nullopt;
        }
        round = !round && deadlines[part] ? part : round;
    }
    return round;
}

HandInTime time_of(const HandIn& hand_in, const DeliveryOptions& options,
                   const std::map<std::string, UnixTime>& listed, const Rubric& rubric) {
    HandInTime time;
    if (const auto own = listed.find(hand_in.student); own != listed.end()) {
        time.at = own->second;
    } else if (options.submitted_at == "mtime") {
        time.at = hand_in.modified_at;
    } else if (!options.submitted_at.empty()) {
        time.at = parse_time(options.submitted_at, rubric.calendar);
    }
    if (hand_in.punctuality == Punctuality::on_time) {
        time.on_time_for = options.round ? options.round : only_round(rubric.deadlines);
    }
    return time;
}

bool is_stranger(const std::string& student, const Roster& roster) {
    return !roster.people().empty() && !roster.people().contains(student);
}

} // namespace

Delivery read_delivery(const DeliveryOptions& options, const Course& course,
                       const History& history) {
    const Rubric& rubric = course.rubric;
    const std::optional<StudentTable> table =
        options.times.empty() ? std::nullopt : std::optional(StudentTable::read(options.times));
    Delivery delivery;
    if (table && table->dialect == Dialect::moodle) {
        delivery.people = people_in(*table, history.roster);
    }
    Matching matching{course.track, history.roster, student_pattern(options.pattern)};
    matching.roster.add(delivery.people);
    Intake intake = collect_hand_ins(options.paths, matching);
    for (const std::string& skipped : intake.skipped) {
        delivery.remarks.push_back("skipped " + skipped);
    }

    std::vector<std::string> students;
    std::ranges::transform(intake.hand_ins, std::back_inserter(students), &HandIn::student);
    std::erase_if(delivery.people, [&](const Person& person) {
        return std::ranges::find(students, person.student) == students.end();
    });
    const std::map<std::string, UnixTime> listed =
        table ? times_in(*table, known_students({.roster = matching.roster}, students),
                         rubric.calendar)
              : std::map<std::string, UnixTime>();
    std::map<std::pair<std::string_view, std::string_view>, const SubmissionHistory*> stored;
    for (const SubmissionHistory& submission : history.submissions) {
        stored.try_emplace({submission.student, submission.digest}, &submission);
    }

    std::vector<std::string> earlier;
    for (HandIn& hand_in : intake.hand_ins) {
        Submission& submission = delivery.submissions.emplace_back(
            make_submission(hand_in.student, std::move(hand_in.sources), unix_now()));
        submission.time = time_of(hand_in, options, listed, rubric);
        submission.problem = hand_in.problem;
        submission.corrects_time = options.correct_times;
        delivery.origins.push_back(hand_in.origin);
        const std::optional<UnixTime> given = hand_in_time({&submission.time, 1}, rubric);
        std::optional<UnixTime> known;
        if (const auto same = stored.find({submission.student, submission.digest});
            same != stored.end()) {
            submission.stored_as = same->second->id;
            known = hand_in_time(same->second->times, rubric);
            if (same->second->is_void) {
                delivery.remarks.push_back(
                    fmt::format("{}: this is submission {} again, which is void", hand_in.student,
                                same->second->id));
            }
        }
        if (rubric.has_deadlines() && !submission.sources.empty() && !given && !known) {
            delivery.lacking_times.push_back(hand_in.student);
        }
        if (known && given > known && !options.correct_times) {
            earlier.push_back(hand_in.student);
        }
        if (is_stranger(hand_in.student, history.roster)) {
            delivery.remarks.push_back(
                fmt::format("unmatched {}: not on the roster, so it goes by '{}'", hand_in.origin,
                            hand_in.student));
        }
    }
    if (!earlier.empty()) {
        delivery.remarks.push_back(fmt::format("Unchanged files keep their earlier time ({:.200}). "
                                               "If that was wrong, add --correct-times.",
                                               join(earlier, ", ")));
    }
    return delivery;
}

} // namespace espgrade
