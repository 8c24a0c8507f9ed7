#include "harness/grading/copies.hpp"

#include "harness/support/folders.hpp"
#include "harness/support/subprocess.hpp"
#include "leaderboard/views/page.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr const char* search_file_name = "pairs.json";

/// compare50 takes its arguments for patterns, and shows them on its pages.
std::string plain_name(std::string_view text) {
    constexpr std::size_t most_bytes = 80;
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        words.push_back(folded(word));
        std::erase_if(words.back(), [](unsigned char byte) { return byte > 0x7f; });
    }
    return join(words, "-").substr(0, most_bytes);
}

/// Gives the folder, whose name starts with `number`.
std::string write_work(const WorkToCompare& work, std::size_t number, Track track,
                       const fs::path& root) {
    std::string name = fmt::format("{}-{}", number, plain_name(work.label));
    for (const Sources& sources : work.hand_ins) {
        const fs::path folder =
            work.hand_ins.size() > 1
                ? root / name / std::to_string(&sources - work.hand_ins.data() + 1)
                : root / name;
        make_folder(folder);
        for (const SourceFile& file : sources) {
            // The suffix picks the language, and headers are the same C++ as the solution. OpenCL's
            // suffix would pass for Lisp.
            const fs::path own = solution_name(info_of(track).host_track, language_of(sources));
            write_file(folder / (&file == sources.data()
                                     ? own.string()
                                     : fmt::format("{}-{}{}", &file - sources.data(),
                                                   plain_name(fs::path(file.name).stem().string()),
                                                   own.extension().string())),
                       file.text);
        }
    }
    return name;
}

void run_compare50(const std::vector<WorkToCompare>& works, const Assignment& assignment,
                   int most_pairs, const fs::path& root) {
    constexpr Seconds patience{3600};
    const fs::path program = compare50_program();
    Words current;
    Words earlier{"--archive"};
    for (const WorkToCompare& work : works) {
        (work.submission != 0 ? current : earlier)
            .push_back(write_work(work, &work - works.data() + 1, assignment.track, root));
    }
    make_folder(root / "skeleton");
    for (const SourceFile& file : all_skeletons(*assignment.task, assignment.form())) {
        write_file(root / "skeleton" / replace_all(file.name, ".cl", ".cpp"), file.text);
    }
    // It starts whichever python3 is on PATH. Without certificates, it skips asking the network for
    // a newer version of itself.
    const CommandOutput output = run_command(
        Words{
            "env", "--chdir=" + root.string(), "PYTHONUTF8=1",
            "REQUESTS_CA_BUNDLE=" + (root / "none").string(),
            fmt::format("PATH={}:{}", program.parent_path().string(), environment_variable("PATH")),
            "compare50"} +
            current + (earlier.size() > 1 ? earlier : Words{}) +
            Words{"--distro", "skeleton", "--passes", "structure", "text", "exact",
                  "--max-file-size", "4097", "-n", std::to_string(most_pairs), "--output", "pages"},
        patience);
    throw_if_interrupted();
    if (!output.succeeded) {
        const std::string_view said = trimmed(output.errors);
        throw MachineError(
            fmt::format("compare50 failed: {:.600}", said.substr(said.find_last_of("\r\n") + 1)));
    }
}

/// A page's first two such headings name the works, as in "<h5>7-jan-novak (85%)</h5>".
std::array<ComparedWork, 2> sides_of(std::string_view page,
                                     const std::vector<WorkToCompare>& works) {
    std::array<ComparedWork, 2> sides;
    for (ComparedWork& side : sides) {
        page.remove_prefix(std::min(page.find("<h5>"), page.size()));
        const auto heading = search_lines(page.substr(0, page.find("</h5>")),
                                          R"(^<h5>(\d{1,7})-\S* \((\d{1,3})%\)$)");
        if (!heading || std::stoul(heading->at(1)) - 1 >= works.size()) {
            throw MachineError("compare50's pages are not as those of its version 1.2, so the "
                               "pairs cannot be listed");
        }
        const WorkToCompare& work = works[std::stoul(heading->at(1)) - 1];
        side = {work.label, work.submission, std::stoi(heading->at(2))};
        page.remove_prefix(1);
    }
    return sides;
}

} // namespace

std::string copies_folder_of(const Assignment& assignment) {
    return assignment.is_in_course_file() ? "overview-copies"
                                          : "overview-copies-" + assignment.name;
}

fs::path compare50_program() {
    if (const std::optional<fs::path> program = find_program("compare50")) {
        return *program;
    }
    throw MachineError("compare50 is not on PATH; `pipx install compare50` installs it");
}

CopySearch search_for_copies(const std::vector<WorkToCompare>& works, const Assignment& assignment,
                             const fs::path& folder, int most_pairs, SubmissionId last_submission) {
    const ScratchFolder scratch;
    run_compare50(works, assignment, most_pairs, scratch.path());
    make_private_folder(folder);
    const DraftFolder draft(folder);
    CopySearch search{unix_now(), last_submission};
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("match_{}.html", number);
        if (!fs::exists(scratch.path() / "pages" / name)) {
            break;
        }
        const std::string page = read_file(scratch.path() / "pages" / name, 1024 * mebibyte);
        constexpr int least_percent = 10;
        if (const auto sides = sides_of(page, works);
            std::max(sides[0].percent, sides[1].percent) >= least_percent) {
            search.pairs.push_back({sides, name});
        }
        draft.write(name, page);
    }
    // Each of compare50's pages links to this one.
    draft.write(
        "index.html",
        standalone_page(
            {"Copies", R"(<p><a href="../overview.html">The overview</a> lists the pairs.</p>)"},
            Audience::one_reader));
    draft.write(search_file_name, json_text(copy_search_to_json(search), 2));
    draft.replace_target();
    return search;
}

std::optional<CopySearch> last_copy_search(const fs::path& folder) {
    try {
        const auto text = read_untrusted_file(folder / search_file_name, 16 * mebibyte);
        return text ? std::optional(copy_search_from_json(Json::parse(*text))) : std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt; // The next search writes it anew.
    }
}

} // namespace espgrade
