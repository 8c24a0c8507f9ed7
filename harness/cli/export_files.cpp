#include "harness/cli/export_files.hpp"

#include "harness/cli/terminal.hpp"
#include "harness/intake/sent_files.hpp"
#include "harness/support/folders.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

/// A name that could steer a terminal when it is listed keeps only its plain ASCII.
std::string harmless_name(std::string name) {
    if (printable(name) != name) {
        std::ranges::replace_if(
            name, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '_');
    }
    return name;
}

/// Returns a folder's name for a student or a team that is not in `taken`, and adds it there.
std::string new_folder_name(const std::string& owner, std::set<std::string>& taken) {
    std::string name = harmless_name(replace_all(owner, "/", "_").substr(0, 200));
    while (name.starts_with('.') || name.starts_with('-') || !taken.insert(name).second) {
        name.insert(0, "_");
    }
    return name;
}

fs::path receipt_folder(const Receipt& receipt) { return fmt::format("receipt-{}", receipt.id); }

/// An export holds students' work, so a new folder is closed to the machine's other users.
fs::path claimed_folder(const fs::path& folder, ExportFormat format) {
    if (folder.empty()) {
        throw InputError(fmt::format("--format {} needs --output DIR", name_of(format)));
    }
    make_private_folder(folder);
    make_empty_folder(folder);
    return folder;
}

/// Further code is left out, as a search for copies would take it for a part of the solution.
void write_attachments(const Receipt& receipt, CourseView& view, const fs::path& folder,
                       const DraftFolder& draft) {
    if (std::ranges::all_of(receipt.file_names, is_code_file)) {
        return;
    }
    const auto write = [&](const fs::path& name, std::string_view content) {
        draft.write(folder / receipt_folder(receipt) / harmless_name(name), content);
    };
    for (const SentFile& sent : ReceiptStore(view.store).sent_files(receipt.id)) {
        if (!is_archive(sent.name)) {
            if (!is_code_file(sent.name)) {
                write(sent.name, sent.content);
            }
            continue;
        }
        try {
            for (const std::vector archive{sent};
                 const auto& [name, file] : opened_tree_of(archive, view.course.encoding)) {
                if (file.read && !is_code_file(name)) {
                    write(name, file.read());
                }
            }
        } catch (const Interrupted&) {
            throw;
        } catch (const std::runtime_error& error) {
            tell(fmt::format("warning: receipt {}: {} was not unpacked whole ({}). --format files "
                             "has it as it was sent",
                             receipt.id, sent.name, error.what()));
        }
    }
}

} // namespace

void export_sources(CourseView& view, const fs::path& folder) {
    const DraftFolder draft(claimed_folder(folder, ExportFormat::sources));
    std::set<std::string> names;
    std::set<std::string> entrants;
    for (const Standing& row : view.standings.rows) {
        const Score best = row.best.value_or(Score{});
        const Sources sources = view.store.sources(best.submission);
        // A team's members would all look like copies of each other.
        if (sources.empty() || !entrants.insert(best.entrant).second) {
            continue;
        }
        const fs::path own = new_folder_name(best.team.empty() ? row.student() : best.team, names);
        for (const SourceFile& file : sources) {
            draft.write(own / (&file == sources.data() ? solution_name(view.course.assignment.track)
                                                       : harmless_name(file.name)),
                        file.text);
        }
        std::vector<SubmissionId> submissions;
        std::ranges::transform(row.scores, std::back_inserter(submissions), &Score::submission);
        for (const Receipt& receipt : ReceiptStore(view.store).of_submissions(submissions)) {
            write_attachments(receipt, view, own, draft);
        }
    }
    draft.replace_target();
    tell(fmt::format("Wrote the sources of {}. JPlag and Dolos have to be told that they are C++.",
                     counted(names.size(), "student")));
}

void export_sent_files(CourseView& view, const fs::path& folder) {
    const DraftFolder draft(claimed_folder(folder, ExportFormat::files));
    std::vector<SubmissionId> submissions;
    std::ranges::transform(view.history.submissions, std::back_inserter(submissions),
                           &SubmissionHistory::id);
    ReceiptStore receipts(view.store);
    std::set<std::string> names;
    std::map<std::string, fs::path> folders;
    const std::vector<Receipt> all = receipts.of_submissions(submissions);
    for (const Receipt& receipt : all) {
        const std::string student = receipt.owner_on(view.history.roster);
        fs::path& own = folders[student];
        own = own.empty() ? fs::path(new_folder_name(student, names)) : own;
        std::vector<SentFile> files = receipts.sent_files(receipt.id);
        // Release 1.0 kept nothing but the sources.
        for (SourceFile& file :
             files.empty() ? view.store.sources(receipt.submission) : Sources()) {
            files.push_back({std::move(file.name), std::move(file.text)});
        }
        for (const SentFile& file : files) {
            draft.write(own / receipt_folder(receipt) / harmless_name(file.name), file.content);
        }
    }
    draft.replace_target();
    tell(fmt::format("Wrote the files of {}.", counted(all.size(), "live hand-in")));
}

} // namespace espgrade
