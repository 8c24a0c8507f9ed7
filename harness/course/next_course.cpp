#include "harness/course/next_course.hpp"

#include "harness/course/course_template.hpp"
#include "harness/course/rubric_file.hpp"
#include "harness/support/toml_library.hpp"
#include "harness/support/toml_section.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

/// Replaces values in the text of a TOML file, and leaves the comments and all else as they are.
class SettingsEditor {
public:
    explicit SettingsEditor(std::string text) : text_(std::move(text)) {}

    /// It does nothing for an absent value.
    void replace(const toml::node* value, std::string new_text) {
        if (value != nullptr) {
            const std::size_t start = offset_of(value->source().begin);
            edits_[start] = {offset_of(value->source().end) - start, std::move(new_text)};
        }
    }

    [[nodiscard]] std::string text() const {
        std::string edited = text_;
        for (const auto& [start, edit] : edits_) {
            edited.replace(start, edit.first, edit.second);
        }
        return edited;
    }

private:
    /// Lines and columns count from 1, and a column is a character, not a byte.
    [[nodiscard]] std::size_t offset_of(toml::source_position position) const {
        std::size_t offset = 0;
        for (std::size_t line = 1; line < position.line; ++line) {
            offset = text_.find('\n', offset) + 1;
        }
        for (std::size_t column = 1; column < position.column && offset < text_.size(); ++column) {
            do {
                ++offset;
            } while ((static_cast<unsigned char>(text_[offset]) & 0xc0) == 0x80);
        }
        return offset;
    }

    std::string text_;
    /// By their start, the last first: the old length and the new text.
    std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>> edits_;
};

/// The clocks show the same time on the new day. `usual_time` is what a date alone stands for.
std::string moved_time(UnixTime time, int days, const Calendar& calendar,
                       std::string_view usual_time) {
    const absl::CivilSecond local = calendar.local(time) + std::int64_t{days} * 24 * 3600;
    const std::string text = replace_all(absl::FormatCivilTime(local), "T", " ");
    return text.ends_with(usual_time) ? text.substr(0, text.find(' ')) : text;
}

void move_dates(const toml::table& table, const Assignment& assignment, int days,
                SettingsEditor& editor) {
    const Rubric& rubric = assignment.rubric;
    editor.replace(table.get("opens"), moved_time(rubric.opens, days, rubric.calendar, "00:00:00"));
    std::vector<const toml::node*> deadlines{table.get("deadline")};
    for (std::size_t i = 0; i < rubric.parts.size(); ++i) {
        deadlines.push_back(table["parts"][i]["deadline"].node());
    }
    for (const Part& part : default_parts()) {
        deadlines.push_back(table[part.name]["deadline"].node());
    }
    std::erase(deadlines, nullptr);
    for (const toml::node* deadline : deadlines) {
        editor.replace(deadline, moved_time(parse_time(time_text_of(*deadline), rubric.calendar),
                                            days, rubric.calendar, "23:59:59"));
    }
}

/// The old folder may go away, so the new course gets copies of all that the settings name.
void carry_files(const toml::table& table, const Assignment& assignment, SettingsEditor& editor,
                 std::map<fs::path, std::string>& files) {
    if (!assignment.task->is_built_in) {
        const fs::path folder = fs::path("tasks") / assignment.name;
        editor.replace(table.get("task"), toml_text(folder));
        for (const auto& [name, text] : assignment.task->files) {
            files[folder / name] = text;
        }
        const fs::path samples = assignment.task_folder / "samples";
        std::error_code ignored;
        for (const fs::path& sample : fs::recursive_directory_iterator(samples, ignored)) {
            if (fs::is_regular_file(sample, ignored)) {
                files[folder / "samples" / sample.lexically_relative(samples)] =
                    read_file(sample, 256 * mebibyte);
            }
        }
    }
    Words molecules;
    for (const fs::path& molecule : assignment.molecule_files) {
        const fs::path copy = fs::path("molecules") / assignment.name / molecule.filename();
        files[copy] = read_file(molecule, 256 * mebibyte);
        molecules.push_back(toml_text(copy));
    }
    editor.replace(table["cases"]["molecules"].node(), '[' + join(molecules, ", ") + ']');
}

} // namespace

std::map<fs::path, std::string> files_for_next_course(const fs::path& old_folder, int days) {
    const CourseTexts texts = read_course_texts(old_folder);
    const Course course = parse_course(texts, old_folder);
    std::map<fs::path, std::string> files;
    for (const auto& [file, text] : texts) {
        const toml::table table = parse_toml(text, file);
        SettingsEditor editor(text);
        editor.replace(table["publish"]["leave_out"].node(), "[]");
        editor.replace(table["serve"]["staff"].node(), "[]");
        editor.replace(table["serve"]["assistants"].node(), "[]");
        if (const auto assignment = std::ranges::find(course.assignments, file, &Assignment::file);
            assignment != course.assignments.end()) {
            if (days != 0) {
                move_dates(table, *assignment, days, editor);
            }
            carry_files(table, *assignment, editor, files);
        }
        files[file] = editor.text();
    }
    return files;
}

} // namespace espgrade
