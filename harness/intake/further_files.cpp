#include "harness/intake/further_files.hpp"

#include "harness/support/errors.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <utf8proc.h>

namespace espgrade {
namespace {

/// macOS writes an accent as a character of its own, and other systems as part of the letter.
std::string comparable(const std::string& name) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
    return normal ? reinterpret_cast<const char*>(normal.get()) : name;
}

bool fits(const std::string& pattern, const std::string& name) {
    const auto matches = [&](const std::string& text) {
        return fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0;
    };
    // "report-1.pdf" and "report (1).pdf"
    const auto numbered = search_lines(name, R"(^(.+?)(?:-\d+| ?\(\d+\))+(\.[^.]*)?$)");
    return matches(name) || (numbered && matches(numbered->at(1) + numbered->at(2)));
}

} // namespace

Words file_names_in(const FileTree& files) {
    constexpr std::size_t most_names = 500;
    std::set<std::pair<std::ptrdiff_t, std::string>> by_depth;
    for (const auto& [path, file] : files) {
        if (file.read) {
            by_depth.emplace(std::distance(path.begin(), path.end()), path.filename());
        }
    }
    Words names = mapped(by_depth, [](const auto& entry) { return entry.second; });
    names.resize(std::min(names.size(), most_names));
    return names;
}

Words missing_files(const Words& wanted, const std::set<std::string>& names) {
    Words missing = wanted;
    std::erase_if(missing, [&](const std::string& one) {
        const std::string pattern = replace_all(comparable(one), "[", "[[]");
        return std::ranges::any_of(
            names, [&](const std::string& name) { return fits(pattern, comparable(name)); });
    });
    return missing;
}

std::string missing_files_text(const Words& missing) {
    return missing.empty()
               ? ""
               : printable(fmt::format("{} {} missing. Hand {} in together with your code.",
                                       join(missing, " and "), missing.size() == 1 ? "is" : "are",
                                       missing.size() == 1 ? "it" : "them"));
}

bool is_wanted_file(const fs::path& file, const Words& wanted) {
    return missing_files(wanted, {file.filename()}).size() < wanted.size();
}

std::vector<SourceFile> reports_in(const FileTree& files, const Words& wanted) {
    constexpr std::size_t most_reports = 5;
    std::vector<SourceFile> reports;
    for (const auto& [path, file] : files) {
        if (file.read && reports.size() < most_reports && is_wanted_file(path, wanted)) {
            try {
                reports.push_back({path.filename(), file.read()});
            } catch (const InputError&) {
                continue; // Its name is still recorded, and the page for marking says where it is.
            }
        }
    }
    return reports;
}

} // namespace espgrade
