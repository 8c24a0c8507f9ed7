#include "harness/server/attachments.hpp"

#include "harness/intake/further_files.hpp"
#include "harness/intake/sent_files.hpp"
#include "leaderboard/store/mark_store.hpp"

#include <fmt/core.h>
#include <ranges>

namespace espgrade {
namespace {

/// The hand-in's files whose names `is_wanted` accepts, with those in its archives.
std::vector<SentFile> files_where(const std::function<bool(const fs::path&)>& is_wanted,
                                  ReceiptId receipt, const Exchange& exchange) {
    constexpr std::size_t most_files = 10;
    std::vector<SentFile> wanted;
    std::vector<SentFile> archives;
    for (SentFile& file : exchange.receipts().sent_files(receipt)) {
        if (is_wanted(file.name) && wanted.size() < most_files) {
            wanted.push_back(std::move(file));
        } else if (is_archive(file.name)) {
            archives.push_back(std::move(file));
        }
    }
    if (archives.empty()) {
        return wanted;
    }
    const std::unique_lock turn = exchange.server.reception.turn_to_unpack();
    for (const auto& [path, file] : opened_tree_of(archives, exchange.snapshot.course.encoding)) {
        try {
            if (file.read && is_wanted(path) && wanted.size() < most_files) {
                wanted.push_back({path, file.read()});
            }
        } catch (const InputError&) {
            // The file is too large to unpack here, so staff get the archive itself.
            return archives;
        }
    }

    return wanted;
}

std::vector<Attachment> uploaded_reports(const std::vector<SubmissionId>& submissions,
                                         const AssignmentState& own, const Exchange& exchange) {
    const Words& asked_for = own.assignment.further_files;
    Words wanted =
        asked_for.empty() ? Words{"*.pdf", "*.md", "*.txt", "*.docx", "*.odt"} : asked_for;
    Store store = exchange.store(&own);
    const std::vector<Receipt> receipts = ReceiptStore(store).of_submissions(submissions);

    std::vector<Attachment> reports;
    for (const Receipt& receipt : std::views::reverse(receipts)) {
        // The names are cheap to read, and the files are not.
        if (missing_files(wanted, store.file_names({receipt.submission})) == wanted) {
            continue;
        }
        std::set<std::string> found;
        for (SentFile& file :
             files_where([&](const fs::path& path) { return is_wanted_file(path, wanted); },
                         receipt.id, exchange)) {
            found.insert(fs::path(file.name).filename());
            reports.push_back(
                {fmt::format("file?receipt={}&name={}", receipt.id, percent_encoded(file.name)),
                 receipt.submitted_at, std::move(file)});
        }
        wanted = missing_files(wanted, found);
        if (wanted.empty() || (asked_for.empty() && !reports.empty())) {
            break;
        }
    }
    return reports;
}

} // namespace

std::optional<SentFile> sent_file_named(const std::string& name, ReceiptId receipt,
                                        const Exchange& exchange) {
    std::vector<SentFile> files =
        files_where([&](const fs::path& path) { return path == name; }, receipt, exchange);
    const auto found = std::ranges::find(files, name, &SentFile::name);
    return found != files.end() ? std::optional(std::move(*found)) : std::nullopt;
}

std::vector<Attachment> latest_reports(const std::vector<SubmissionId>& submissions,
                                       const AssignmentState& own, const Exchange& exchange) {
    std::vector<Attachment> reports = uploaded_reports(submissions, own, exchange);
    // Those from a course system's download, or by mail, replace uploads that are older.
    MarkStore store(exchange.server.reading);
    for (const StoredReport& stored : store.reports_of(submissions)) {
        const auto has_same_name = [&](const Attachment& report) {
            return fs::path(report.file.name).filename() == stored.name;
        };
        std::erase_if(reports, [&](const Attachment& report) {
            return has_same_name(report) && report.sent_at < stored.received_at;
        });
        if (std::ranges::none_of(reports, has_same_name)) {
            reports.push_back({fmt::format("report?id={}", stored.id),
                               stored.received_at,
                               {stored.name, store.report(stored.id).value_or(SourceFile{}).text}});
        }
    }
    std::ranges::stable_sort(reports, std::greater(), &Attachment::sent_at);
    return reports;
}

} // namespace espgrade
