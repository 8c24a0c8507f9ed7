#include "harness/server/receipt_view.hpp"

#include "harness/grading/outlook.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// The first device to grade becomes the one that counts.
std::string grading_device_for(const Result& result, const Standings& standings) {
    const std::string& device = standings.machines.front().setup.device;
    return device.empty() ? result.machine.setup.device : device;
}

void add_trial(ReceiptView& view, const std::string& student, const Exchange& exchange) {
    const AssignmentState& own = exchange.assignment_of(view.receipt);
    PublicRun run = exchange.receipts()
                        .public_run(view.receipt.id)
                        .value_or(PublicRun{
                            {Verdict::machine_error, "Not judged: the grading machine failed."}});
    Result& result = view.result.emplace(without_flags(std::move(run.result)));
    add_points_for_cases(result, own.assignment.rubric);
    if (result.timing.empty() || run.yardstick_speed == 0) {
        return;
    }
    const Rubric& rubric = own.assignment.rubric;
    const ExpectedPoints& outlook = view.outlook.emplace(add_outlook(
        result, rubric, run.yardstick_speed, grading_device_for(result, own.standings)));
    if (outlook.is_estimate) {
        return;
    }
    if (const std::optional<RankAndBonus> place =
            place_in_field(outlook.rated, student, own.standings)) {
        const Part* contest = contest_among(rubric.parts);
        result.feedback.add(
            NoteKind::speed, "place",
            fmt::format("If you handed this in, its speed would now have rank {}{}. A trial itself "
                        "earns nothing.",
                        place->rank,
                        contest == nullptr
                            ? ""
                            : fmt::format(" and {:.1f} of {:g} {} points", place->bonus,
                                          contest->most_points, contest->name)));
    }
}

const Score* score_for(SubmissionId submission, const Standing* row) {
    if (row == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(row->scores, submission, &Score::submission);
    return found != row->scores.end() ? &*found : nullptr;
}

/// Empty if it is the usual penalty.
std::string_view cost_of_lateness(int days, const Part& part, const Standing& row,
                                  const LatePolicy& late) {
    if (late.last_day && days > *late.last_day) {
        return " That is too late to count.";
    }
    return part.is_automatic() && days <= row.slip_days ? " Slip days cover that." : "";
}

void add_hand_in(ReceiptView& view, const std::string& student, const Exchange& exchange) {
    const AssignmentState& own = exchange.assignment_of(view.receipt);
    const Standing* row = own.row_of(student);
    const Score* score = score_for(view.receipt.submission, row);
    if (score == nullptr) {
        view.result = {Verdict::missing,
                       fmt::format("This is submission {}, which {}.", view.receipt.submission,
                                   own.history.drop_of(student) != nullptr
                                       ? "does not count, as the student was dropped"
                                       : "your instructor has made void")};
        return;
    }
    Result& result = view.result.emplace(without_flags(exchange.results(own).of(*score)));
    if (score->result && score->result->measurement && score->speeds.size() == 1) {
        view.outlook = add_outlook(result, own.assignment.rubric, score->speeds.front().yardstick,
                                   result.machine.setup.device);
    }
    add_points_for_cases(result, own.assignment.rubric);
    for (const Part& part : row->parts) {
        if (const int days = days_late(*score, part, own.assignment.rubric);
            days > 0 && part.most_points > 0 && part.kind != PartKind::manual) {
            result.feedback.add(
                NoteKind::advice, fmt::format("late_for_{}", part.name),
                fmt::format("It came {} after the {} deadline.{}",
                            counted(static_cast<std::size_t>(days), "started day"), part.name,
                            cost_of_lateness(days, part, *row, own.assignment.rubric.late)));
        }
    }
}

} // namespace

ReceiptView brief_view_of(Receipt receipt, const Exchange& exchange) {
    const bool is_trial = receipt.kind != ReceiptKind::hand_in;
    if (!is_trial && !receipt.is_open() && receipt.revision > exchange.snapshot.revision) {
        receipt.state = ReceiptState::running;
    }
    ReceiptView view{receipt};
    if (receipt.is_open() || receipt.state == ReceiptState::replaced) {
        return view;
    }
    if (is_trial) {
        view.verdict = receipt.verdict.value_or(Verdict::machine_error);
        view.speed = receipt.speed;
    } else if (const Score* score =
                   score_for(receipt.submission,
                             exchange.assignment_of(receipt).row_of(exchange.owner_of(receipt)))) {
        view.verdict = score->result ? score->result->verdict : Verdict::machine_error;
        view.speed = score->speed();
    } else {
        view.verdict = Verdict::missing;
    }
    return view;
}

ReceiptView view_of(Receipt receipt, const Exchange& exchange) {
    ReceiptView view = brief_view_of(std::move(receipt), exchange);
    if (view.verdict) {
        const std::string student = exchange.owner_of(view.receipt);
        view.receipt.kind != ReceiptKind::hand_in ? add_trial(view, student, exchange)
                                                  : add_hand_in(view, student, exchange);
    }
    return view;
}

std::string state_text(const ReceiptView& view) {
    const Receipt& receipt = view.receipt;
    if (view.verdict) {
        return std::string(words_for(*view.verdict));
    }
    if (receipt.state == ReceiptState::queued) {
        return fmt::format("number {} in the queue", receipt.position);
    }
    return receipt.is_open() ? "being judged"
                             : fmt::format("replaced by a newer {}", name_of(receipt.kind));
}

std::string speed_text(double speed, const Rubric& rubric) {
    return speed > 0 ? fmt::format("{} {}", speed_text(speed), printable(rubric.unit)) : "";
}

std::string title_of(const Receipt& receipt) {
    constexpr std::array titles{"Hand-in", "Trial", "Profile"};
    return fmt::format("{} {}", titles.at(static_cast<std::size_t>(receipt.kind)), receipt.id);
}

} // namespace espgrade
