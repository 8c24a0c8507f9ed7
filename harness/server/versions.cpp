#include "harness/server/versions.hpp"

#include "harness/task/generated_code.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

using VersionKind = CodeVersion::Kind;

void add_drafts(const std::string& student, Store& store, const Exchange& exchange,
                std::vector<CodeVersion>& versions) {
    for (const Draft& draft : DraftStore(store).of_student(exchange.snapshot.names_of(student))) {
        if (exchange.owner_of(draft) == student) {
            versions.push_back({VersionKind::draft, draft.id, "Draft", draft.saved_at()});
        }
    }
}

void add_uploads(const std::vector<Receipt>& receipts, const Exchange& exchange,
                 std::vector<CodeVersion>& versions) {
    const std::set<ReceiptId> kept =
        exchange.receipts().with_sources(mapped<ReceiptId>(receipts, &Receipt::id));
    for (const Receipt& receipt : receipts) {
        CodeVersion& version = versions.emplace_back(version_of(brief_view_of(receipt, exchange)));
        version.has_code = receipt.kind == ReceiptKind::hand_in || kept.contains(receipt.id);
    }
}

/// Adds the submissions that came from a teammate, or through a course system.
void add_other_submissions(const Standing& row, const History& history,
                           const std::vector<Receipt>& receipts,
                           std::vector<CodeVersion>& versions) {
    for (const Score& score : row.scores) {
        const SubmissionHistory& submission = *history.submission(score.submission);
        if (!submission.problem.empty() ||
            std::ranges::count(receipts, submission.id, &Receipt::submission) > 0) {
            continue;
        }
        const std::optional<Verdict> verdict =
            score.result ? std::optional(score.result->verdict) : std::nullopt;
        const std::string sender =
            submission.student == row.student()
                ? ""
                : ", by " + printable(history.roster.person(submission.student).name_or_id());
        versions.push_back({VersionKind::submission, submission.id,
                            fmt::format("Hand-in {}{}", submission.id, sender), score.handed_in_at,
                            0, verdict, std::string(verdict ? words_for(*verdict) : "not judged"),
                            score.speed(), true, !sender.empty()});
    }
}

} // namespace

std::string CodeVersion::key() const {
    constexpr std::array kinds{"skeleton", "submission", "trial", "draft"};
    const std::string name = kinds.at(static_cast<std::size_t>(kind));
    return kind == Kind::skeleton && number == 0 ? name : fmt::format("{}-{}", name, number);
}

CodeVersion version_of(const ReceiptView& view) {
    const Receipt& receipt = view.receipt;
    const bool is_hand_in = receipt.kind == ReceiptKind::hand_in;
    return {is_hand_in ? VersionKind::submission : VersionKind::trial,
            is_hand_in ? receipt.submission : receipt.id,
            title_of(receipt),
            receipt.submitted_at,
            receipt.id,
            view.verdict,
            state_text(view),
            view.speed};
}

std::vector<CodeVersion> versions_of(const std::string& student, const AssignmentState& own,
                                     const Exchange& exchange, int most_receipts) {
    std::vector<CodeVersion> versions;
    if (exchange.reader() == Reader::student) {
        Store store = exchange.store(&own);
        add_drafts(student, store, exchange, versions);
    }
    const std::vector<Receipt> receipts = exchange.receipts_of(student, &own, most_receipts);
    add_uploads(receipts, exchange, versions);
    if (const Standing* row = own.row_of(student)) {
        add_other_submissions(*row, own.history, receipts, versions);
    }
    // Within one second a draft comes first, as it may hold what was typed after an upload.
    std::ranges::stable_sort(versions, std::greater(), &CodeVersion::time);
    const Words names = own.assignment.form().names();
    for (std::int64_t language = 0; language < std::ssize(names); ++language) {
        versions.push_back(
            {.number = language,
             .title = names.size() == 1
                          ? "The skeleton"
                          : "The skeleton of " + names.at(static_cast<std::size_t>(language))});
    }
    return versions;
}

const CodeVersion& version_with_key(const std::vector<CodeVersion>& versions,
                                    const std::string& key) {
    const auto found = std::ranges::find(versions, key, &CodeVersion::key);
    if (found == versions.end() || !found->has_code) {
        throw Refusal(HttpStatus::not_found,
                      "There is no such version of the code, or it is no longer kept.");
    }
    return *found;
}

Sources code_of(const CodeVersion& version, const AssignmentState& own, const Exchange& exchange) {
    Store store = exchange.store(&own);
    switch (version.kind) {
    case VersionKind::submission:
        return store.sources(version.number);
    case VersionKind::trial:
        return ReceiptStore(store).trial_sources(version.number);
    case VersionKind::draft:
        return DraftStore(store).files(version.number);
    case VersionKind::skeleton:
        break;
    }
    return skeleton_sources(*own.assignment.task, own.assignment.track,
                            own.assignment.languages.at(static_cast<std::size_t>(version.number)));
}

} // namespace espgrade
