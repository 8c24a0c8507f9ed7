#include "harness/intake/hand_ins.hpp"

#include "harness/intake/further_files.hpp"
#include "harness/support/digest.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

struct StudentFiles {
    HandIn hand_in;
    FileTree files{};
    std::set<std::string> namesakes{}; ///< Those whom it may belong to, if that is unclear.
};

/// By the student or the shared name, and then by Moodle's participant.
using FilesByStudent = std::map<std::string, std::map<std::string, StudentFiles>>;

/// Decodes the paths of a download, and remembers the names whose encoding is unknown.
class DownloadNames {
public:
    explicit DownloadNames(const Matching& matching) : matching_(matching) {}

    std::string decode(std::string_view path) {
        for (const std::string_view name : split(path, '/')) {
            if (matching_.encoding.empty() && !is_utf8(name)) {
                const std::string decoded = decode_name(name);
                for (const std::string_view part : split(decoded, '\\')) {
                    doubtful_.emplace(part);
                }
            }
        }
        return decode_name(path, matching_.encoding);
    }

    /// Wrong accents do no harm inside a student's folder, or beside their id. In the name that
    /// says whose a file is, they could give it to the wrong student, so this throws an InputError.
    void require_clear_owners(const FileTree& tree) const {
        for (const auto& [path, file] : tree) {
            const std::string top = *path.begin();
            if (!doubtful_.contains(top) || !file.read) {
                continue;
            }
            const Attribution owner = owner_of_file(path, matching_);
            const bool has_id =
                owner.known_as.empty() && matching_.roster.people().contains(owner.student);
            if (!has_id && !(owner.student.empty() && owner.namesakes.empty())) {
                throw InputError(
                    fmt::format("the name '{}' is not UTF-8, so nothing was read. "
                                "Rename it, or {}. Zips from Windows often have cp852, "
                                "cp850 or cp437",
                                top, how_to_name_encoding));
            }
        }
    }

private:
    const Matching& matching_;
    std::set<std::string> doubtful_;
};

std::string folder_name(const fs::path& folder, const NameDecoder& decode) {
    return decode(fs::canonical(folder.empty() ? "." : folder).filename().string());
}

bool is_plain_solution(const fs::path& path, const SolutionForm& form) {
    return std::ranges::count(form.names(), ascii_lower(path.string())) > 0;
}

bool is_one_students(const FileTree& tree, const SolutionForm& form) {
    const auto has_solution = [&](bool in_a_folder) {
        return std::ranges::any_of(tree, [&](const auto& file) {
            return file.first.has_parent_path() == in_a_folder &&
                   is_plain_solution(file.first.filename(), form);
        });
    };
    return has_solution(false) && !has_solution(true);
}

FileTree below(const fs::path& folder, const FileTree& tree) {
    FileTree moved;
    for (const auto& [path, file] : tree) {
        moved[folder / path] = file;
    }
    return moved;
}

/// Takes away the folder that a class was zipped in, or that a download was unpacked into.
FileTree unwrapped(FileTree tree, const SolutionForm& form, bool is_from_archive) {
    while (!tree.empty() && *tree.begin()->first.begin() == *tree.rbegin()->first.begin()) {
        const fs::path top = *tree.begin()->first.begin();
        FileTree inner;
        std::set<std::string> owners;
        for (const auto& [path, file] : tree) {
            if (const fs::path rest = path.lexically_relative(top); rest != ".") {
                inner[rest] = file;
                if (form.takes(rest) || is_archive(rest)) {
                    owners.insert(*rest.begin());
                }
            }
        }
        const bool holds_a_class =
            std::ranges::any_of(owners, is_course_system_name) ||
            (is_from_archive && owners.size() > 1 && !is_one_students(inner, form));
        if (!holds_a_class || is_course_system_name(top)) {
            break;
        }
        tree = std::move(inner);
    }
    return tree;
}

FileTree tree_of_download(const fs::path& path, const Matching& matching, const NameDecoder& decode,
                          FoundHandIns& intake) {
    const TreeFile whole = file_on_disk(path);
    const std::string name = decode(path.filename().string());
    std::vector<std::string> escaping;
    FileTree tree = tree_of_archive(whole, name, escaping, {}, decode);
    if (is_one_students(tree, matching.form()) || is_course_system_name(name) ||
        matching.roster.matches(stem_of(name)).size() == 1) {
        return {{name, whole}};
    }
    for (const std::string& entry : escaping) {
        intake.skipped.push_back(fmt::format("{}: it lies outside {}", entry, name));
    }
    return unwrapped(std::move(tree), matching.form(), true);
}

FileTree tree_of_file(const fs::path& file, const Matching& matching, const NameDecoder& decode) {
    const SolutionForm form = matching.form();
    const Task* task = is_plain_solution(file.filename(), form) ? &*matching.task : nullptr;
    const std::vector<fs::path> headers =
        read_with_headers(file, HeaderReach::own_folder, task).header_paths;
    if (!form.takes(file)) {
        throw InputError(fmt::format(
            "{0} is the wrong kind of file: this course's {2} track takes {1}{3}", file.string(),
            form.names_text(), name_of(form.track), form.hint_for(file)));
    }
    const std::string name = decode(file.filename().string());
    FileTree tree{{name, file_on_disk(file)}};
    if (const std::optional<fs::path> host = host_file_beside(file)) {
        tree[is_plain_solution(file.filename(), form) ? opencl_host_name : own_host_file(name)] =
            file_on_disk(*host);
    }
    // Beside <student>.cu lie the classmates' files, which it must not include.
    if (!is_plain_solution(file.filename(), form)) {
        return tree;
    }
    for (const fs::path& header : headers) {
        tree[header] = file_on_disk(file.parent_path() / header);
    }
    return below(folder_name(file.parent_path(), decode), tree);
}

/// Arranges the files as a class's download, in which every path starts with a student's name.
FileTree class_tree(const fs::path& path, const Matching& matching, const NameDecoder& decode,
                    FoundHandIns& intake) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
        return is_archive(path) ? tree_of_download(path, matching, decode, intake)
                                : tree_of_file(path, matching, decode);
    }
    FileTree tree = tree_of_folder(path, decode);
    return is_one_students(tree, matching.form())
               ? below(folder_name(path, decode), tree)
               : unwrapped(std::move(tree), matching.form(), false);
}

void require_solutions(const FileTree& tree, const fs::path& path, const SolutionForm& form) {
    const auto holds = [&](const SolutionForm& wanted) {
        return std::ranges::any_of(tree, [&](const auto& file) {
            return wanted.takes(file.first) || is_archive(file.first);
        });
    };
    if (holds(form)) {
        return;
    }
    std::string hint;
    for (const Track other : all_tracks) {
        // OpenCL's host code would pass for the CPU track's solutions.
        if (other != form.track && holds({other}) &&
            (hint.empty() || info_of(other).has_host_file())) {
            hint = fmt::format(". Its files are for track = \"{}\"", name_of(other));
        }
    }
    for (const auto& [name, file] : tree) {
        hint = hint.empty() ? form.hint_for(name) : hint;
    }
    throw InputError(fmt::format("{} holds no hand-ins: there is no <student>/{} or <student>{}{}",
                                 path.string(), form.names_text(), form.suffixes_text(), hint));
}

FilesByStudent sort_by_student(const FileTree& tree, const Matching& matching,
                               FoundHandIns& intake) {
    FilesByStudent by_student;
    for (const auto& [path, file] : tree) {
        throw_if_interrupted();
        const Attribution owner = owner_of_file(path, matching);
        if (owner.student.empty() && file.read) {
            intake.skipped.push_back(fmt::format("{}: {}", path.string(), owner.problem));
        }
        if (owner.student.empty() && owner.namesakes.empty()) {
            continue;
        }
        StudentFiles& own =
            by_student[owner.student + owner.shared_name]
                .try_emplace(owner.participant, StudentFiles{{.student = owner.student,
                                                              .origin = *path.begin(),
                                                              .known_as = owner.known_as},
                                                             {},
                                                             owner.namesakes})
                .first->second;
        if (file.read) {
            own.files[own.files.contains(owner.inner) ? path : owner.inner] = file;
            own.hand_in.modified_at = std::max(own.hand_in.modified_at, file.modified_at);
            own.hand_in.punctuality = std::max(own.hand_in.punctuality, owner.punctuality);
        }
    }
    return by_student;
}

std::string digest_of_files(const FileTree& files, const SolutionForm& form) {
    std::vector<std::string> parts;
    for (const auto& [path, file] : files) {
        parts.push_back(path);
        try {
            parts.push_back(form.takes_as_part(path) ? digest_of({file.read()}) : "");
        } catch (const InputError& error) {
            parts.emplace_back(error.what());
        }
        std::error_code ignored;
        parts.push_back(is_archive(path) ? std::to_string(fs::file_size(file.location, ignored))
                                         : "");
    }
    return digest_of(parts);
}

HandIn with_sources(const StudentFiles& own, const Matching& matching) {
    HandIn hand_in = own.hand_in;
    try {
        const FileTree files = with_archives_opened(own.files, {}, names_in(matching.encoding));
        hand_in.file_names = file_names_in(files);
        hand_in.reports = reports_in(files, matching.further_files);
        hand_in.sources = find_sources(files, *matching.task, matching.form());
        hand_in.passed_over =
            passed_over_files(files, hand_in.sources, *matching.task, matching.form());
    } catch (const InputError& error) {
        hand_in.problem = error.what();
        if (!hand_in.problem.starts_with(no_solution_problem)) {
            hand_in.files_digest = digest_of_files(own.files, matching.form());
        }
    }
    return hand_in;
}

void add_unclaimed(HandIn hand_in, const std::set<std::string>& students, FoundHandIns& intake) {
    if (hand_in.problem.starts_with(no_solution_problem)) {
        return;
    }
    for (const std::string& student : students) {
        hand_in.student = student;
        intake.unclaimed.push_back(hand_in);
    }
}

void add_hand_in(HandIn hand_in, FoundHandIns& intake) {
    const std::string student = hand_in.student;
    if (!hand_in.problem.empty()) {
        intake.skipped.push_back(fmt::format("{}: {}", student, hand_in.problem));
    }
    if (!hand_in.passed_over.empty()) {
        intake.skipped.push_back(
            fmt::format("{}: {:.200}, which may hold another solution; only {} is judged", student,
                        join(hand_in.passed_over, ", "), hand_in.sources.front().name));
    }
    intake.hand_ins.push_back(std::move(hand_in));
}

void add_hand_ins(const std::map<std::string, StudentFiles>& by_participant,
                  const Matching& matching, FoundHandIns& intake) {
    const bool has_namesakes = by_participant.size() - by_participant.count("") > 1;
    for (const auto& [participant, own] : by_participant) {
        throw_if_interrupted();
        HandIn hand_in = with_sources(own, matching);
        const std::string student = hand_in.student;
        if (!own.namesakes.empty()) {
            add_unclaimed(std::move(hand_in), own.namesakes, intake);
        } else if (has_namesakes) {
            intake.skipped.push_back(
                fmt::format("{}: several participants have this name; give that "
                            "round's worksheet with --times",
                            student));
            add_unclaimed(std::move(hand_in), {student}, intake);
        } else if (matching.roster.is_stranger(student) &&
                   !holds_solution(hand_in.sources, *matching.task, matching.track)) {
            intake.skipped.push_back(
                fmt::format("{}: it matches nobody on the roster, and {}", hand_in.origin,
                            hand_in.problem.empty() ? "holds no solution" : hand_in.problem));
        } else {
            add_hand_in(std::move(hand_in), intake);
        }
    }
}

} // namespace

FoundHandIns collect_hand_ins(const std::vector<fs::path>& paths, const Matching& matching) {
    FoundHandIns intake;
    DownloadNames names(matching);
    for (const fs::path& path : paths) {
        // A shell's * names the host code too, which its kernel brings along.
        if (info_of(matching.track).has_host_file() &&
            std::ranges::count(paths, path, host_file_beside) > 0) {
            continue;
        }
        const FileTree tree = class_tree(
            path, matching, [&](std::string_view bytes) { return names.decode(bytes); }, intake);
        require_solutions(tree, path, matching.form());
        names.require_clear_owners(tree);
        for (const auto& [name, by_participant] : sort_by_student(tree, matching, intake)) {
            add_hand_ins(by_participant, matching, intake);
        }
    }

    return intake;
}

FoundHandIns hand_in_of(const std::string& student, const std::vector<fs::path>& paths,
                        const Matching& matching) {
    const NameDecoder decode = names_in(matching.encoding);
    StudentFiles own{{student, {}, decode(paths.front().filename().string())}};
    for (const fs::path& path : paths) {
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            own.files.merge(tree_of_folder(path, decode));
        } else if (paths.size() == 1 && !is_archive(path)) {
            own.files.merge(tree_of_file(path, matching, decode));
        } else {
            open_file(path, SIZE_MAX); // It says why a file cannot be had.
            own.files[decode(path.filename().string())] = file_on_disk(path);
        }
    }
    for (const auto& [path, file] : own.files) {
        own.hand_in.modified_at = std::max(own.hand_in.modified_at, file.modified_at);
    }
    HandIn hand_in = with_sources(own, matching);
    if (!hand_in.problem.empty()) {
        throw InputError(fmt::format("nothing was stored for {}: {}", student, hand_in.problem));
    }
    FoundHandIns intake;
    add_hand_in(std::move(hand_in), intake);
    return intake;
}

} // namespace espgrade
