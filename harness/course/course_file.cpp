#include "harness/course/course_file.hpp"

#include "harness/course/assignment_file.hpp"
#include "harness/course/grades_file.hpp"
#include "harness/course/rubric_file.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/toml_library.hpp"

#include <arpa/inet.h>
#include <cstring>
#include <fmt/format.h>

namespace espgrade {
namespace {

void read_slurm(TomlSection section, SlurmPlan& plan) {
    section.read("partition", plan.partition);
    section.read("account", plan.account);
    if (section.has("gres")) {
        section.read("gres", plan.gres.emplace());
    }
    section.read("cores", plan.cores, {1, 1024});
    section.read("minutes", plan.minutes, {1, 100'000});
    section.read("submissions_per_task", plan.submissions_per_task, {1, 100'000});
    section.read("options", plan.options);
    section.finish();
}

void read_site(TomlSection section, SiteOptions& site) {
    section.read("names", site.naming);
    section.read("top", site.top, {0, 1'000'000});
    section.read("leave_out", site.left_out);
    section.read("url", site.url);
    section.finish();
}

/// Empty if it is no IP address.
std::string usual_address(const std::string& text) {
    const int family = contains(text, ":") ? AF_INET6 : AF_INET;
    in6_addr bytes{};
    std::array<char, INET6_ADDRSTRLEN> usual{};
    return inet_pton(family, text.c_str(), &bytes) == 1
               ? inet_ntop(family, &bytes, usual.data(), usual.size())
               : "";
}

void read_server(TomlSection section, ServerSettings& server, DailyQuotas& quotas) {
    section.read("url", server.url);
    server.url.erase(server.url.find_last_not_of('/') + 1);
    if (!server.url.empty() && first_group(server.url, R"(^(https?://[^\s?#]+)$)") != server.url) {
        section.refuse("url", "has to be an address such as \"https://gpu.example.edu\"");
    }
    read_quotas(section, quotas);
    read_seconds(section, "idle_seconds", server.idle, {0, 86'400});
    section.read("user_header", server.user_header);
    if (first_group(server.user_header, R"(^([\w-]+)$)") != server.user_header) {
        section.refuse("user_header", "has to be a header's name, such as \"X-Remote-User\"");
    }
    section.read("proxies", server.proxies);
    for (std::string& proxy : server.proxies) {
        proxy = proxy == "unix" ? proxy : usual_address(proxy);
        if (proxy.empty()) {
            section.refuse("proxies", "has to list IP addresses, or \"unix\" for a Unix socket");
        }
    }
    if (!server.user_header.empty() && server.proxies.empty()) {
        section.refuse("user_header", "needs `proxies`, the addresses that may set it");
    }
    section.read("staff", server.staff);
    section.read("assistants", server.assistants);
    section.finish();
}

Calendar read_calendar(TomlSection& root) {
    std::string zone = "UTC";
    root.read("time_zone", zone);
    const std::optional<Calendar> calendar = Calendar::of_zone(zone);
    if (!calendar) {
        root.refuse("time_zone",
                    "has to be a zone that this machine's tzdata has, such as \"Europe/Prague\"");
    }
    return *calendar;
}

/// The first key that is not the whole course's, and so an assignment's. Empty if there is none.
std::string first_assignment_key(const toml::table& table) {
    constexpr std::array<std::string_view, 9> course_keys{
        "title", "encoding", "time_zone", "late", "exam", "grades", "publish", "serve", "slurm"};
    for (const auto& [key, value] : table) {
        if (std::ranges::count(course_keys, key.str()) == 0) {
            return std::string(key.str());
        }
    }
    return "";
}

bool names_assignment(const toml::table& table) {
    return table.contains("name") || table.contains("task") || table.contains("track");
}

Assignment assignment_in_file(const std::string& file, std::string_view text,
                              const fs::path& folder, const SharedSettings& shared) {
    const std::string path = folder / file;
    if (const std::string problem = problem_with_name(fs::path(file).stem().string());
        !problem.empty()) {
        throw InputError(fmt::format("{}: the file's name {}", path, problem));
    }
    const toml::table table = parse_toml(text, path);
    // Otherwise a file that is still being saved would open an assignment with every default.
    if (table.empty()) {
        throw InputError(fmt::format("{} has no settings. Give it a `task`, or remove it", path));
    }
    return read_assignment_keys({&table, "", path}, folder, file, shared);
}

/// By their first deadlines, and then by their names, with lab2 before lab10.
void put_in_order(std::vector<Assignment>& assignments) {
    const auto first_deadline = [](const Assignment& assignment) {
        UnixTime first = INT64_MAX;
        for (const Part& part : assignment.rubric.parts) {
            first = std::min(first, part.deadline.value_or(first));
        }
        return first;
    };
    std::ranges::sort(assignments, [&](const Assignment& one, const Assignment& other) {
        return first_deadline(one) != first_deadline(other)
                   ? first_deadline(one) < first_deadline(other)
                   : strverscmp(one.name.c_str(), other.name.c_str()) < 0;
    });
}

} // namespace

Words settings_files_in(const fs::path& folder) {
    constexpr std::size_t most_assignments = 200;
    Words files{course_file_name};
    const fs::path own_files = folder / assignments_folder_name;
    std::error_code ignored;
    for (const fs::path& path :
         fs::is_directory(own_files, ignored) ? list_folder(own_files) : std::vector<fs::path>()) {
        const std::string name = ascii_lower(path.filename().string());
        if (name.ends_with(".toml.txt")) {
            throw InputError(fmt::format("{} has to end in .toml; an editor may have added .txt",
                                         path.string()));
        }
        // Editors leave hidden files there, and the folder may be a task's.
        if (name.ends_with(".toml") && !name.starts_with('.') && name != task_file_name) {
            files.push_back(assignments_folder_name / path.filename());
        }
    }
    if (files.size() > most_assignments) {
        throw InputError(fmt::format("{} is over the limit of {} assignments", own_files.string(),
                                     most_assignments));
    }
    return files;
}

CourseTexts read_course_texts(const fs::path& folder) {
    const fs::path path = folder / course_file_name;
    if (std::error_code error; !fs::exists(path, error) && !error) {
        throw InputError(fmt::format("there is no {}. Name the course's folder with --course, or "
                                     "make one with `espgrade init DIR`",
                                     path.string()));
    }
    CourseTexts texts;
    for (const std::string& file : settings_files_in(folder)) {
        texts[file] = read_toml_text(folder / file);
    }
    return texts;
}

Course read_course(const fs::path& folder) {
    return parse_course(read_course_texts(folder), folder);
}

Assignment read_assignment(const fs::path& folder, std::string_view name) {
    return read_course(folder).chosen(name);
}

bool names_own_assignment(std::string_view course_text) {
    return names_assignment(parse_toml(course_text, course_file_name));
}

bool has_assignment_keys(std::string_view course_text) {
    return !first_assignment_key(parse_toml(course_text, course_file_name)).empty();
}

std::string name_in_kit(const fs::path& folder) {
    const fs::path path = folder / course_file_name;
    if (std::error_code ignored;
        !fs::exists(path, ignored) || settings_files_in(folder).size() > 1) {
        return "";
    }
    return parse_toml(read_toml_text(path), path)["name"].value_or<std::string>(
        default_assignment_name);
}

Course parse_course(const CourseTexts& texts, const fs::path& folder) {
    const toml::table table = parse_toml(texts.at(course_file_name), folder / course_file_name);
    TomlSection root(&table, "", folder / course_file_name);
    const bool holds_assignment = texts.size() == 1 || names_assignment(table);
    if (const std::string key = first_assignment_key(table); !holds_assignment && !key.empty()) {
        root.refuse(
            key,
            "is no setting of the whole course. An assignment's settings go in its file "
            "under assignments/. If course.toml is to hold an assignment too, give that a `name`");
    }

    Course course{.calendar = read_calendar(root)};
    root.read("encoding", course.encoding);
    if (!course.encoding.empty() && !is_known_encoding(course.encoding)) {
        root.refuse("encoding", "has to be a name that `iconv -l` lists, such as \"windows-1250\"");
    }
    root.read("title", course.title);
    SharedSettings shared{course.calendar};
    read_late_policy(root.section("late"), shared.late);
    course.grades = read_grade_rules(root, holds_assignment && !table.contains("parts"));
    read_site(root.section("publish"), course.site);
    read_server(root.section("serve"), course.server, shared.quotas);
    read_slurm(root.section("slurm"), course.slurm);

    if (holds_assignment) {
        course.assignments.push_back(read_assignment_keys(root, folder, course_file_name, shared));
    }
    if (!root.has("title")) {
        // With several assignments, a task's title could be that of one that has yet to open.
        course.title = texts.size() == 1 ? course.assignments.front().title : "GPU programming";
    }
    for (const auto& [file, text] : texts) {
        if (file == course_file_name) {
            continue;
        }
        Assignment assignment = assignment_in_file(file, text, folder, shared);
        // Many file systems ignore letter case.
        const auto other =
            std::ranges::find(course.assignments, ascii_lower(assignment.name),
                              [](const Assignment& one) { return ascii_lower(one.name); });
        if (other != course.assignments.end()) {
            throw InputError(fmt::format("{} and {} both have an assignment called {}; rename one",
                                         (folder / other->file).string(), (folder / file).string(),
                                         other->name));
        }
        course.assignments.push_back(std::move(assignment));
    }

    put_in_order(course.assignments);
    for (Assignment& assignment : course.assignments) {
        assignment.rubric.grades =
            course.has_several() ? std::nullopt : std::optional(course.grades);
    }
    return course;
}

} // namespace espgrade
