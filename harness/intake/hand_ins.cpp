#include "harness/intake/hand_ins.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

using FilesByStudent = std::map<std::string, FileTree>;

std::string folder_name(const fs::path& folder) {
    return decode_name(fs::canonical(folder.empty() ? "." : folder).filename().string());
}

bool is_plain_solution(const fs::path& path, Track track) {
    return ascii_lower(path.string()) == solution_name(track);
}

FilesByStudent group_by_student(const FileTree& tree, const fs::path& root, Track track,
                                std::vector<std::string>& skipped) {
    const auto is_solution = [&](const auto& file) { return is_plain_solution(file.first, track); };
    const auto is_students = [&](const auto& file) {
        return file.first.has_parent_path() && is_plain_solution(file.first.filename(), track);
    };
    if (std::ranges::any_of(tree, is_solution) && std::ranges::none_of(tree, is_students)) {
        return {{folder_name(root), tree}};
    }
    FilesByStudent students;
    for (const auto& [path, read] : tree) {
        if (path.has_parent_path()) {
            students[*path.begin()][path.lexically_relative(*path.begin())] = read;
        } else if (track_of(path) == track && !is_plain_solution(path, track)) {
            students[path.stem()][path] = read;
        } else {
            skipped.push_back(fmt::format("{}: neither a student's folder nor <student>{}",
                                          (root / path).string(),
                                          fs::path(solution_name(track)).extension().string()));
        }
    }
    return students;
}

void collect_file(const fs::path& file, Track track, Intake& intake) {
    Sources sources = read_sources(file);
    if (track_of(file) != track) {
        throw InputError(fmt::format("{} is not like {}, which this course's {} track takes",
                                     file.string(), solution_name(track), name_of(track)));
    }
    const bool has_own_folder = is_plain_solution(file.filename(), track);
    // Beside <student>.cu lie the classmates' files, which it must not include.
    sources.resize(has_own_folder ? sources.size() : 1);
    intake.hand_ins.push_back(
        {has_own_folder ? folder_name(file.parent_path()) : decode_name(file.stem().string()),
         std::move(sources), ""});
}

void collect_folder(const fs::path& folder, Track track, Intake& intake) {
    const FileTree tree = tree_of_folder(folder);
    const auto holds = [&](Track wanted) {
        return std::ranges::any_of(tree,
                                   [&](const auto& f) { return track_of(f.first) == wanted; });
    };
    if (!holds(track)) {
        const Track other = track == Track::cuda ? Track::cpu : Track::cuda;
        throw InputError(fmt::format(
            "{} holds no hand-ins: there is no <student>/{} or <student>{}{}", folder.string(),
            solution_name(track), fs::path(solution_name(track)).extension().string(),
            holds(other) ? fmt::format(". Its files are for track = \"{}\"", name_of(other)) : ""));
    }
    for (const auto& [student, files] : group_by_student(tree, folder, track, intake.skipped)) {
        HandIn& hand_in = intake.hand_ins.emplace_back(HandIn{student, {}, ""});
        try {
            hand_in.sources = find_sources(files, track);
        } catch (const InputError& error) {
            hand_in.problem = error.what();
            intake.skipped.push_back(fmt::format("{}: {}", student, hand_in.problem));
        }
    }
}

} // namespace

Intake collect_hand_ins(const std::vector<fs::path>& paths, Track track) {
    Intake intake;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        (fs::is_directory(path, ignored) ? collect_folder : collect_file)(path, track, intake);
    }
    return intake;
}

} // namespace espgrade
