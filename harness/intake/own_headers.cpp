#include "harness/intake/own_headers.hpp"

#include "harness/course/task_source.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/pasted_code.hpp"
#include "harness/support/tokens.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

bool leads_outside(const fs::path& path) { return !path.empty() && *path.begin() == ".."; }

fs::path stored_name_for(const fs::path& path) {
    fs::path name;
    for (const fs::path& part : path) {
        name /= part == ".." ? "parent" : part;
    }
    return name;
}

class HeaderGatherer {
public:
    HeaderGatherer(Sources sources, fs::path folder, const HeaderLookup& lookup)
        : sources_(std::move(sources)), folder_(std::move(folder)), lookup_(lookup) {
        for (const SourceFile& file : sources_) {
            paths_.emplace_back(file.name);
        }
    }

    SourcesWithHeaders gather() {
        const std::ptrdiff_t given = std::ssize(sources_);
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            follow_includes(i);
        }
        return {std::move(sources_), {paths_.begin() + given, paths_.end()}};
    }

private:
    /// Gives the stored name of the file at `path`, which is `name` if it is new. Else nothing.
    std::optional<fs::path> take(const fs::path& path, const fs::path& name, bool is_quoted) {
        const fs::path plain = (folder_ / path).lexically_normal().lexically_relative(folder_);
        if (const auto known = std::ranges::find(paths_, plain); known != paths_.end()) {
            return sources_[known - paths_.begin()].name;
        }
        fs::path stored = stored_name_for(name.empty() ? plain : name);
        // The default task's interface has never counted as a part of a submission.
        if (stored == built_in_task(default_task_name)->header ||
            std::ranges::count(sources_, stored.string(), &SourceFile::name) > 0) {
            return stored;
        }
        const std::optional<std::string> bytes = lookup_(plain, is_quoted);
        if (!bytes) {
            return std::nullopt;
        }
        if (sources_.size() >= most_source_files) {
            throw InputError(fmt::format("{} includes over {} files of its own",
                                         sources_.front().name, most_source_files));
        }
        sources_.push_back({stored, decode_source(*bytes, stored.string())});
        paths_.push_back(plain);
        return stored;
    }

    /// It looks where the compiler would, and then where a student's own build is likely to.
    std::optional<fs::path> find(const fs::path& included, bool is_quoted, const fs::path& beside) {
        std::optional<fs::path> found =
            take(is_quoted ? beside / included : included, "", is_quoted);
        found = found ? found : take(included, "", false);
        if (leads_outside(included)) {
            // A browser's upload has lost its folders.
            return found ? found : take(included.filename(), "", false);
        }
        for (const char* include_folder : {"include", "../include"}) {
            found = found ? found : take(include_folder / included, included, false);
        }
        return found;
    }

    void follow_includes(std::size_t index) {
        const std::string text = without_paste_marks(sources_[index].text);
        const fs::path stored_folder = fs::path(sources_[index].name).parent_path();
        std::string changed;
        std::size_t copied = 0;
        for (const auto& [name, is_quoted] : includes_in(text)) {
            const fs::path included = fs::path(name).lexically_normal();
            const std::optional<fs::path> stored =
                included.is_absolute() ? std::nullopt
                                       : find(included, is_quoted, paths_[index].parent_path());
            if (stored && *stored != included &&
                !(is_quoted && *stored == (stored_folder / included).lexically_normal())) {
                const auto start = static_cast<std::size_t>(name.data() - text.data());
                changed.append(text, copied, start - copied)
                    .append(is_quoted ? stored->lexically_relative(stored_folder) : *stored);
                copied = start + name.size();
            }
        }
        if (!changed.empty()) {
            sources_[index].text = changed.append(text, copied);
        }
    }

    Sources sources_;
    std::vector<fs::path> paths_; ///< Of each source, from the solution's folder.
    fs::path folder_;
    const HeaderLookup& lookup_;
};

} // namespace

SourcesWithHeaders with_own_headers(Sources sources, const fs::path& folder,
                                    const HeaderLookup& lookup) {
    return HeaderGatherer(std::move(sources), folder, lookup).gather();
}

} // namespace espgrade
