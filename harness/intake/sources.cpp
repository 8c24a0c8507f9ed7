#include "harness/intake/sources.hpp"

#include "harness/intake/code_digests.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/tokens.hpp"
#include "harness/task/source_files.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

SourceFile decoded(const std::string& name, std::string_view bytes) {
    return {name, decode_source(bytes, name)};
}

/// `kernel.cu`, or what a browser or a course system makes of a second one: `kernel (2).cu`.
bool has_name(const fs::path& path, std::string_view name) {
    const std::string stem = ascii_lower(path.stem().string());
    return stem.starts_with(name) &&
           stem.find_first_not_of(" -_()0123456789", name.size()) == stem.npos;
}

std::string text_in(const FileTree& files, const std::string& path) {
    return decoded(path, files.at(path).read()).text;
}

/// Drops those that fail the test, unless all do.
void prefer(Words& candidates, const std::function<bool(const std::string&)>& test) {
    if (candidates.size() > 1 && std::ranges::any_of(candidates, test)) {
        std::erase_if(candidates, std::not_fn(test));
    }
}

fs::path the_only_one(const Words& candidates, const FileTree& files) {
    // Identical copies leave no doubt.
    const auto differs = [&](const std::string& other) {
        return text_in(files, other) != text_in(files, candidates.front());
    };
    if (std::any_of(candidates.begin() + 1, candidates.end(), differs)) {
        throw InputError(
            fmt::format("it is unclear which file is meant: {}", join(candidates, ", ")));
    }
    return candidates.front();
}

bool may_hide_solution(const std::string& name) {
    return search_lines(
               ascii_lower(name),
               R"(\.(rar|7z|gz|c|cl|cu|cpp|cc|cxx)(\.txt)?$|(^|/)kernel\.(py|ipynb)(\.txt)?$)")
        .has_value();
}

/// Students also hand in scripts that test their code or draw its speed.
bool is_other_script(const FileTree& files, const std::string& path, const Task& task) {
    try {
        return language_of(path) == Language::python && !has_name(path, "kernel") &&
               !defines_solution({path, text_in(files, path)}, task);
    } catch (const InputError&) {
        return true; // What is not text, or too large, is no solution.
    }
}

/// A student who has only added a library to the skeleton has not begun to work in that file.
std::string digest_without_libraries(const SourceFile& file) {
    std::string rest;
    for (const std::string_view line : split(file.text, '\n')) {
        if (!line.starts_with("import ") && !line.starts_with("from ") &&
            !line.starts_with("#include <")) {
            rest.append(line).append("\n");
        }
    }
    return code_digest({{file.name, rest}});
}

fs::path choose_solution(const FileTree& files, const Task& task, const SolutionForm& form) {
    std::vector<std::string> candidates;
    for (const auto& [path, file] : files) {
        if (file.read && form.takes(path)) {
            candidates.push_back(path);
        }
    }
    if (candidates.empty()) {
        const Words names = mapped(files, &FileTree::value_type::first);
        throw InputError(
            fmt::format("{}{}{}{}{:.200}",
                        std::ranges::any_of(names, may_hide_solution)
                            ? "the solution may be misnamed or in another kind of archive, as "
                            : "",
                        no_solution_problem, form.names_text(), names.empty() ? "" : ", only ",
                        join(names, ", ")));
    }
    const auto is_own_work = [&](const std::string& path) {
        if (!has_name(path, "kernel")) {
            return true;
        }
        const SourceFile file{path, text_in(files, path)};
        const Sources skeleton = skeleton_sources(task, form.track, language_of(path));
        return !trimmed(file.text).empty() &&
               digest_without_libraries(file) != digest_without_libraries(skeleton.front());
    };
    prefer(candidates,
           [&](const std::string& path) { return !is_other_script(files, path, task); });
    // A kit that comes back untouched has a skeleton in each language.
    prefer(candidates, [&](const std::string& path) {
        return language_of(path) == form.languages.front() || is_own_work(path);
    });
    prefer(candidates, is_own_work);
    prefer(candidates, [](const std::string& path) { return has_name(path, "kernel"); });
    prefer(candidates, [&](const std::string& path) {
        return defines_solution({path, text_in(files, path)}, task);
    });
    return the_only_one(candidates, files);
}

/// The host code that goes with an OpenCL kernel. It lies in the same folder, unless none does.
fs::path choose_host_file(const FileTree& files, const fs::path& kernel, const Task& task,
                          Track track) {
    Words candidates;
    for (const auto& [path, file] : files) {
        if (file.read && (track_of(path) == info_of(track).host_track ||
                          ascii_lower(path.filename().string()) == "host.c")) {
            candidates.push_back(path);
        }
    }
    if (candidates.empty()) {
        throw InputError(
            fmt::format("{} comes without its {}", kernel.filename().string(), opencl_host_name));
    }
    const auto text_of = [&](const std::string& path) { return text_in(files, path); };
    prefer(candidates, [&](const std::string& path) {
        return text_of(path) != skeleton_sources(task, track).back().text;
    });
    prefer(candidates,
           [&](const fs::path& path) { return path.parent_path() == kernel.parent_path(); });
    prefer(candidates,
           [&](const fs::path& path) { return path.filename() == own_host_file(kernel); });
    prefer(candidates, [&](const std::string& path) {
        return defines_function(text_of(path), task.function.name);
    });
    prefer(candidates, [](const fs::path& path) { return has_name(path, "host"); });
    return the_only_one(candidates, files);
}

Words words_of(const fs::path& file) {
    std::string stem = ascii_lower(file.stem().string());
    std::ranges::replace_if(stem, [](char c) { return contains("_-. ", {&c, 1}); }, ' ');
    return split_words(stem);
}

/// Whether `file` is `header` with words around it that a course system has added, as in
/// 1001_Novak_util.h. It adds them to the solution's name too. An include in angle brackets may
/// well mean a system header, so then all of them have to be there.
bool is_renamed(const fs::path& file, const fs::path& header, const fs::path& solution,
                bool is_quoted) {
    if (file.parent_path() != header.parent_path() ||
        ascii_lower(file.extension().string()) != ascii_lower(header.extension().string()) ||
        file == solution) {
        return false;
    }
    Words added = words_of(file);
    const auto own = std::ranges::search(added, words_of(header));
    if (own.empty()) {
        return false;
    }
    added.erase(own.begin(), own.end());
    const Words around_solution = words_of(solution);
    const auto shared = std::ranges::count_if(added, [&](const std::string& word) {
        return word != "kernel" && std::ranges::count(around_solution, word) > 0;
    });
    return shared > 0 && (is_quoted || shared == std::ssize(added));
}

/// Null if the student has no such file.
const TreeFile* header_among(const FileTree& files, const fs::path& wanted,
                             const fs::path& solution, bool is_quoted) {
    if (const auto exact = files.find(wanted); exact != files.end()) {
        return &exact->second;
    }
    const FileTree::value_type* shortest = nullptr;
    for (const auto& entry : files) {
        // Windows and macOS ignore letter case.
        if (ascii_lower(entry.first.string()) == ascii_lower(wanted.string())) {
            return &entry.second;
        }
        if (is_renamed(entry.first, wanted, solution, is_quoted) &&
            (shortest == nullptr ||
             entry.first.native().size() < shortest->first.native().size())) {
            shortest = &entry;
        }
    }
    return shortest != nullptr ? &shortest->second : nullptr;
}

/// Adds the source files among `beside` that belong to the solution, and returns their names. A
/// test program with a `main` does not belong to it, and neither does another solution.
Words add_further_sources(Sources& sources, const FileTree& beside, const Task& task, Track track) {
    const auto is_solution = [&](const SourceFile& file) { return defines_solution(file, task); };
    Words names;
    for (const auto& [path, file] : beside) {
        if (!file.read || !may_be_further_source(path, task, track)) {
            continue;
        }
        if (sources.size() == most_source_files) {
            throw InputError(
                fmt::format("over {} source files lie beside {}, and all would be compiled",
                            most_source_files, sources.front().name));
        }
        SourceFile source = decoded(path, file.read());
        if (std::ranges::count(sources, source.text, &SourceFile::text) == 0 &&
            (is_solution(source) ? std::ranges::none_of(sources, is_solution)
                                 : !is_test_program(source.text, task))) {
            names.push_back(source.name);
            sources.push_back(std::move(source));
        }
    }
    // The first file is built under the track's own name, so no other file can have that name.
    const auto namesake = std::ranges::find(sources, solution_name(track), &SourceFile::name);
    if (namesake != sources.end()) {
        std::iter_swap(sources.begin(), namesake);
    }
    return names;
}

} // namespace

Sources find_sources(const FileTree& files, const Task& task, const SolutionForm& form) {
    const Track track = form.track;
    const fs::path solution = choose_solution(files, task, form);
    const auto lookup = [&](const fs::path& header, bool is_quoted) {
        const TreeFile* found = header_among(
            files, (solution.parent_path() / header).lexically_normal(), solution, is_quoted);
        return found != nullptr && found->read ? std::optional(found->read()) : std::nullopt;
    };
    Sources sources{decoded(solution.filename(), files.at(solution).read())};
    if (is_python(sources)) {
        return sources;
    }
    if (info_of(track).has_host_file()) {
        sources.push_back(decoded(opencl_host_name,
                                  files.at(choose_host_file(files, solution, task, track)).read()));
    }
    FileTree beside;
    for (const auto& [path, file] : files) {
        if (path.parent_path() == solution.parent_path()) {
            beside[path.filename()] = file;
        }
    }
    add_further_sources(sources, beside, task, track);
    return with_own_headers(std::move(sources), "/" / solution.parent_path(), lookup).sources;
}

Words passed_over_files(const FileTree& files, const Sources& chosen, const Task& task,
                        const SolutionForm& form) {
    const Track track = form.track;
    Words names;
    for (const auto& [path, file] : files) {
        if (!file.read || !form.takes_as_part(path) || needs_host_file(path)) {
            continue;
        }
        try {
            const Sources other{decoded(path, file.read())};
            if (std::ranges::count(chosen, other.front().text, &SourceFile::text) == 0 &&
                holds_solution(other, task, track) &&
                other.front().text != skeleton_sources(task, track).back().text) {
                names.push_back(path);
            }
        } catch (const InputError&) {
            continue; // What is not text, or too large, is no solution.
        }
    }
    return names;
}

Sources read_sources(const fs::path& file, const Task* task) {
    return read_with_headers(file, HeaderReach::anywhere, task).sources;
}

SourcesWithHeaders read_with_headers(const fs::path& file, HeaderReach reach, const Task* task) {
    const auto lookup = [&](const fs::path& header, bool) {
        const fs::path path = file.parent_path() / header;
        std::error_code ignored;
        return (reach == HeaderReach::anywhere || *header.begin() != "..") &&
                       fs::is_regular_file(path, ignored)
                   ? std::optional(read_file(path, most_source_bytes))
                   : std::nullopt;
    };
    Sources sources{
        decoded(decode_name(file.filename().string()), read_file(file, most_source_bytes))};
    if (is_python(sources)) {
        return {std::move(sources), {}};
    }
    if (needs_host_file(file)) {
        const std::optional<fs::path> host = host_file_beside(file);
        if (!host) {
            throw InputError(
                fmt::format("{} needs a {} beside it", file.string(), opencl_host_name));
        }
        sources.push_back(decoded(opencl_host_name, read_file(*host, most_source_bytes)));
    }
    const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
    const std::optional<Track> track = track_of(file);
    Words further;
    // Beside a yardstick lie the task's own files.
    if (task != nullptr && task->takes_several_sources && track &&
        !fs::exists(folder / task_file_name)) {
        FileTree beside;
        for (const fs::path& path : list_folder(folder)) {
            if (!is_clutter(path.filename()) && fs::is_regular_file(path)) {
                beside[path.filename()] = file_on_disk(path);
            }
        }
        further = add_further_sources(sources, beside, *task, *track);
    }
    SourcesWithHeaders found = with_own_headers(std::move(sources), folder, lookup);
    found.header_paths.insert(found.header_paths.end(), further.begin(), further.end());
    return found;
}

bool holds_solution(const Sources& sources, const Task& task, Track track) {
    return std::ranges::any_of(
               sources, [&](const SourceFile& file) { return defines_solution(file, task); }) &&
           code_digest(sources) != code_digest(skeleton_sources(task, track, language_of(sources)));
}

Submission make_submission(std::string student, Sources sources, UnixTime received_at) {
    std::vector<std::string> parts;
    std::string all_text;
    for (const SourceFile& file : sources) {
        // The solution's own name makes no difference to the build, but its language does.
        parts.push_back(!parts.empty()       ? file.name
                        : is_python(sources) ? python_solution_name
                                             : "");
        parts.push_back(file.text);
        all_text += file.text + '\n';
    }
    std::string fingerprint = fingerprint_of(all_text, language_of(sources));
    return {std::move(student), std::move(sources), digest_of(parts), std::move(fingerprint),
            received_at};
}

} // namespace espgrade
