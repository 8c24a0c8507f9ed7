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
void write_attachments(const Receipt& receipt, const AssignmentState& state, const fs::path& folder,
                       const DraftFolder& draft) {
    if (std::ranges::all_of(receipt.file_names, is_code_file)) {
        return;
    }
    const auto write = [&](const fs::path& name, std::string_view content) {
        draft.write(folder / receipt_folder(receipt) / harmless_name(name), content);
    };
    for (const SentFile& sent : ReceiptStore(state.store).sent_files(receipt.id)) {
        if (!is_archive(sent.name)) {
            if (!is_code_file(sent.name)) {
                write(sent.name, sent.content);
            }
            continue;
        }
        try {
            for (const std::vector archive{sent};
                 const auto& [name, file] : opened_tree_of(archive, state.course.encoding)) {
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

/// Returns the number of students.
std::size_t write_sources(const AssignmentState& state, const fs::path& folder,
                          const DraftFolder& draft) {
    std::set<std::string> names;
    std::set<std::string> entrants;
    for (const Standing& row : state.standings.rows) {
        const Score best = row.best.value_or(Score{});
        const Sources sources = state.store.sources(best.submission);
        // A team's members would all look like copies of each other.
        if (sources.empty() || !entrants.insert(best.entrant).second) {
            continue;
        }
        const fs::path own =
            folder / new_folder_name(best.team.empty() ? row.student() : best.team, names);
        for (const SourceFile& file : sources) {
            draft.write(own / (&file == sources.data()
                                   ? solution_name(state.assignment.track, language_of(sources))
                                   : harmless_name(file.name)),
                        file.text);
        }
        std::vector<SubmissionId> submissions;
        std::ranges::transform(row.scores, std::back_inserter(submissions), &Score::submission);
        for (const Receipt& receipt : ReceiptStore(state.store).of_submissions(submissions)) {
            write_attachments(receipt, state, own, draft);
        }
    }
    return names.size();
}

/// Returns the number of hand-ins.
std::size_t write_sent_files(const AssignmentState& state, const fs::path& folder,
                             const DraftFolder& draft) {
    std::vector<SubmissionId> submissions;
    std::ranges::transform(state.history.submissions, std::back_inserter(submissions),
                           &SubmissionHistory::id);
    ReceiptStore receipts(state.store);
    std::set<std::string> names;
    std::map<std::string, fs::path> folders;
    const std::vector<Receipt> all = receipts.of_submissions(submissions);
    for (const Receipt& receipt : all) {
        const std::string student =
            state.history.roster.current_owner(receipt.student, receipt.known_as);
        fs::path& own = folders[student];
        own = own.empty() ? folder / new_folder_name(student, names) : own;
        std::vector<SentFile> files = receipts.sent_files(receipt.id);
        // Release 1.0 kept nothing but the sources.
        for (SourceFile& file :
             files.empty() ? state.store.sources(receipt.submission) : Sources()) {
            files.push_back({std::move(file.name), std::move(file.text)});
        }
        for (const SentFile& file : files) {
            draft.write(own / receipt_folder(receipt) / harmless_name(file.name), file.content);
        }
    }
    return all.size();
}

/// For the whole course, each assignment gets a folder. Returns the sum of what `write` returns.
std::size_t write_each(const CourseView& view, const fs::path& folder,
                       decltype(write_sources) write) {
    const DraftFolder draft(folder);
    std::size_t count = 0;
    for (const AssignmentState& state : view.covered()) {
        count += write(state, view.is_whole_course() ? state.assignment.name : "", draft);
    }
    draft.replace_target();
    return count;
}

} // namespace

void export_sources(const CourseView& view, const fs::path& folder) {
    const std::size_t count =
        write_each(view, claimed_folder(folder, ExportFormat::sources), write_sources);
    tell(fmt::format("Wrote the sources of {}. JPlag and Dolos have to be told that they are C++.",
                     counted(count, view.is_whole_course() ? "solution" : "student")));
}

void export_sent_files(const CourseView& view, const fs::path& folder) {
    const std::size_t count =
        write_each(view, claimed_folder(folder, ExportFormat::files), write_sent_files);
    tell(fmt::format("Wrote the files of {}.", counted(count, "live hand-in")));
}

} // namespace espgrade
