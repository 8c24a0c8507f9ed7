#include "harness/server/live_settings.hpp"

#include "harness/course/course_file.hpp"

#include <fmt/core.h>

#include <ranges>

namespace espgrade {
namespace {

std::vector<std::string_view> setting_lines(std::string_view text) {
    std::vector<std::string_view> lines = split(text, '\n');
    std::ranges::transform(lines, lines.begin(), trimmed);
    std::erase_if(lines,
                  [](std::string_view line) { return line.empty() || line.starts_with('#'); });
    return lines;
}

} // namespace

bool looks_cut_off(std::string_view text, std::string_view earlier) {
    constexpr std::ptrdiff_t most_removed_by_hand = 10;
    const std::vector<std::string_view> before = setting_lines(earlier);
    const std::vector<std::string_view> now = setting_lines(text);
    if (before.empty() || now.empty()) {
        return !before.empty();
    }
    const std::set<std::string_view> kept(now.begin(), now.end());
    const auto backwards = std::views::reverse(before);
    const std::ptrdiff_t lost_at_end =
        std::ranges::find_if(backwards,
                             [&](std::string_view line) { return kept.contains(line); }) -
        backwards.begin();
    const std::string_view last_line = text.substr(text.rfind('\n') + 1);
    const bool stops_inside_line = !last_line.empty() && contains(earlier, last_line) &&
                                   !contains(earlier, std::string(last_line) + '\n') &&
                                   !earlier.ends_with(last_line);
    return lost_at_end > (stops_inside_line ? 0 : most_removed_by_hand) &&
           text.size() < earlier.size();
}

Course read_course_again(const fs::path& folder, CourseTexts& in_force) {
    CourseTexts texts = read_course_texts(folder);
    for (const auto& [file, text] : texts) {
        if (in_force.contains(file) && looks_cut_off(text, in_force.at(file))) {
            throw InputError(
                fmt::format("{} is empty or has lost its end, as after a save that did not finish. "
                            "Save it whole; or if it is meant so, restart the server",
                            (folder / file).string()));
        }
    }
    Course course = parse_course(texts, folder);
    in_force = std::move(texts);
    return course;
}

SettingsStamp stamp_of_settings(const fs::path& folder) {
    // An editor may remove a file for a moment. Reading the settings then reports that.
    std::error_code ignored;
    SettingsStamp stamp{
        {course_file_name, fs::last_write_time(folder / course_file_name, ignored)}};
    for (fs::directory_iterator file(folder / assignments_folder_name, ignored);
         file != fs::directory_iterator(); file.increment(ignored)) {
        stamp[file->path()] = file->last_write_time(ignored);
    }
    return stamp;
}

} // namespace espgrade
