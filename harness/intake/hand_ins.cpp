#include "harness/intake/hand_ins.hpp"

#include "harness/intake/archive.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

struct Pile {
    HandIn hand_in;
    FileTree files{};
    std::set<std::string> participants{};
};

std::string folder_name(const fs::path& folder) {
    return decode_name(fs::canonical(folder.empty() ? "." : folder).filename().string());
}

bool is_plain_solution(const fs::path& path, Track track) {
    return ascii_lower(path.string()) == solution_name(track);
}

bool is_one_students(const FileTree& tree, Track track) {
    const auto has_solution = [&](bool in_a_folder) {
        return std::ranges::any_of(tree, [&](const auto& file) {
            return file.first.has_parent_path() == in_a_folder &&
                   is_plain_solution(file.first.filename(), track);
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
FileTree unwrapped(FileTree tree, Track track, bool is_from_archive) {
    while (!tree.empty() && *tree.begin()->first.begin() == *tree.rbegin()->first.begin()) {
        const fs::path top = *tree.begin()->first.begin();
        FileTree inner;
        std::set<std::string> owners;
        for (const auto& [path, file] : tree) {
            if (const fs::path rest = path.lexically_relative(top); rest != ".") {
                inner[rest] = file;
                if (track_of(rest) == track || is_archive(rest)) {
                    owners.insert(*rest.begin());
                }
            }
        }
        const bool holds_a_class =
            std::ranges::any_of(owners, is_course_system_name) ||
            (is_from_archive && owners.size() > 1 && !is_one_students(inner, track));
        if (!holds_a_class || is_course_system_name(top)) {
            break;
        }
        tree = std::move(inner);
    }
    return tree;
}

FileTree tree_of_download(const fs::path& path, const Matching& matching, Intake& intake) {
    const TreeFile whole = file_on_disk(path);
    const std::string name = decode_name(path.filename().string());
    std::vector<std::string> escaping;
    FileTree tree = tree_of_archive(whole.read(), name, escaping);
    if (is_one_students(tree, matching.track) || is_course_system_name(name) ||
        matching.roster.matches(stem_of(name)).size() == 1) {
        return {{name, whole}};
    }
    for (const std::string& entry : escaping) {
        intake.skipped.push_back(fmt::format("{}: it lies outside {}", entry, name));
    }
    return unwrapped(std::move(tree), matching.track, true);
}

FileTree tree_of_file(const fs::path& file, Track track) {
    const Sources sources = read_sources(file);
    if (track_of(file) != track) {
        throw InputError(fmt::format("{} is not like {}, which this course's {} track takes",
                                     file.string(), solution_name(track), name_of(track)));
    }
    FileTree tree{{sources.front().name, file_on_disk(file)}};
    // Beside <student>.cu lie the classmates' files, which it must not include.
    if (!is_plain_solution(file.filename(), track)) {
        return tree;
    }
    for (const SourceFile& header : std::span(sources).subspan(1)) {
        tree[header.name] = file_on_disk(file.parent_path() / header.name);
    }
    return below(folder_name(file.parent_path()), tree);
}

/// As a class's: every path starts with a student's name.
FileTree class_tree(const fs::path& path, const Matching& matching, Intake& intake) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
        return is_archive(path) ? tree_of_download(path, matching, intake)
                                : tree_of_file(path, matching.track);
    }
    FileTree tree = tree_of_folder(path);
    return is_one_students(tree, matching.track)
               ? below(folder_name(path), tree)
               : unwrapped(std::move(tree), matching.track, false);
}

void require_solutions(const FileTree& tree, const fs::path& path, Track track) {
    const auto holds = [&](Track wanted) {
        return std::ranges::any_of(tree, [&](const auto& file) {
            return track_of(file.first) == wanted || is_archive(file.first);
        });
    };
    if (!holds(track)) {
        const Track other = track == Track::cuda ? Track::cpu : Track::cuda;
        throw InputError(fmt::format(
            "{} holds no hand-ins: there is no <student>/{} or <student>{}{}", path.string(),
            solution_name(track), fs::path(solution_name(track)).extension().string(),
            holds(other) ? fmt::format(". Its files are for track = \"{}\"", name_of(other)) : ""));
    }
}

std::map<std::string, Pile> sort_into_piles(const FileTree& tree, const Matching& matching,
                                            Intake& intake) {
    std::map<std::string, Pile> piles;
    for (const auto& [path, file] : tree) {
        const Attribution owner = attribute(path, matching);
        if (owner.student.empty()) {
            if (file.read) {
                intake.skipped.push_back(fmt::format("{}: {}", path.string(), owner.problem));
            }
            continue;
        }
        Pile& pile = piles.try_emplace(owner.student, Pile{{owner.student, {}, *path.begin()}})
                         .first->second;
        if (!owner.participant.empty()) {
            pile.participants.insert(owner.participant);
        }
        if (file.read) {
            pile.files[pile.files.contains(owner.inner) ? path : owner.inner] = file;
            pile.hand_in.modified_at = std::max(pile.hand_in.modified_at, file.modified_at);
            pile.hand_in.punctuality = std::max(pile.hand_in.punctuality, owner.punctuality);
        }
    }
    return piles;
}

} // namespace

Intake collect_hand_ins(const std::vector<fs::path>& paths, const Matching& matching) {
    Intake intake;
    for (const fs::path& path : paths) {
        const FileTree tree = class_tree(path, matching, intake);
        require_solutions(tree, path, matching.track);
        for (auto& [student, pile] : sort_into_piles(tree, matching, intake)) {
            if (pile.participants.size() > 1) {
                intake.skipped.push_back(fmt::format("{}: several participants have this name; "
                                                     "give that round's worksheet with --times",
                                                     student));
                continue;
            }
            try {
                pile.hand_in.sources =
                    find_sources(with_archives_opened(std::move(pile.files)), matching.track);
            } catch (const InputError& error) {
                pile.hand_in.problem = error.what();
                intake.skipped.push_back(fmt::format("{}: {}", student, error.what()));
            }
            intake.hand_ins.push_back(std::move(pile.hand_in));
        }
    }
    return intake;
}

} // namespace espgrade
