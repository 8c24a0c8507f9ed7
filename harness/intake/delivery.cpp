#include "harness/intake/delivery.hpp"

#include "harness/course/time_text.hpp"
#include "harness/support/errors.hpp"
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

Roster joined(const Roster& roster, const std::vector<Person>& more) {
    std::vector<Person> people;
    for (const auto& [student, person] : roster.people()) {
        people.push_back(person);
    }
    people.insert(people.end(), more.begin(), more.end());
    return more.empty() ? roster : Roster(people);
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
    const Matching matching{course.track, joined(history.roster, delivery.people),
                            student_pattern(options.pattern)};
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
    std::set<std::pair<std::string_view, std::string_view>> already_timed;
    for (const SubmissionHistory& stored : history.submissions) {
        if (hand_in_time(stored.times, rubric.deadlines)) {
            already_timed.emplace(stored.student, stored.digest);
        }
    }

    for (HandIn& hand_in : intake.hand_ins) {
        Submission& submission = delivery.submissions.emplace_back(
            make_submission(hand_in.student, std::move(hand_in.sources), unix_now()));
        submission.time = time_of(hand_in, options, listed, rubric);
        delivery.origins.push_back(hand_in.origin);
        if (rubric.has_deadlines() && !submission.sources.empty() &&
            !hand_in_time({&submission.time, 1}, rubric.deadlines) &&
            !already_timed.contains({submission.student, submission.digest})) {
            delivery.lacking_times.push_back(hand_in.student);
        }
        if (!history.roster.people().empty() &&
            !matching.roster.people().contains(hand_in.student)) {
            delivery.remarks.push_back(
                fmt::format("unmatched {}: not on the roster, so it goes by '{}'", hand_in.origin,
                            hand_in.student));
        }
    }
    return delivery;
}

} // namespace espgrade
