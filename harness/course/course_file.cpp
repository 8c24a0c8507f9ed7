#include "harness/course/course_file.hpp"

#include "harness/course/course_task.hpp"
#include "harness/course/rubric_file.hpp"
#include "harness/support/encoding.hpp"
#include "harness/task/added_cases.hpp"
#include "harness/task/case_table.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <sstream>

namespace espgrade {

namespace {

void read_seconds(TomlSection& section, std::string_view key, Seconds& value, Range range) {
    double seconds = value.count();
    section.read(key, seconds, range);
    value = Seconds(seconds);
}

void read_limits(TomlSection section, Limits& limits) {
    constexpr Range time_range{0.01, 3600};
    const auto read_amount = [&](std::string_view key, std::size_t& value, std::size_t unit) {
        auto amount = static_cast<int>(value / unit);
        section.read(key, amount, {1, 1'000'000});
        value = static_cast<std::size_t>(amount) * unit;
    };
    read_seconds(section, "compile_seconds", limits.compile, time_range);
    read_seconds(section, "small_case_seconds", limits.small_case, time_range);
    read_seconds(section, "large_case_seconds", limits.large_case, time_range);
    read_amount("memory_mib", limits.resources.memory_bytes, mebibyte);
    read_amount("files_mib", limits.resources.file_bytes, mebibyte);
    read_amount("output_mib", limits.resources.output_bytes, mebibyte);
    read_amount("threads", limits.resources.threads, 1);
    read_amount("managed_mib", limits.managed_bytes, mebibyte);
    section.finish();
}

void read_timing(TomlSection section, TimingPlan& timing) {
    section.read("processes", timing.processes, {1, 25});
    section.find("calls"); // Stored courses have this key, which no longer has any effect.
    section.read("steady", timing.steady_share, {0, 0.01});
    read_seconds(section, "extra_seconds", timing.extra, {0, 3600});
    section.read("drift", timing.drift, {0.001, 1000});
    section.read("allow_other_programs", timing.allow_other_programs);
    section.read("keeper", timing.uses_keeper);
    int card_mebibytes = 0;
    section.read("card_mib", card_mebibytes, {0, 1'000'000});
    timing.card_bytes = static_cast<std::size_t>(card_mebibytes) * mebibyte;
    section.read("device", timing.grading_device);
    section.finish();
}

void read_build(TomlSection section, Assignment& assignment) {
    section.read("flags", assignment.flags);
    std::string architecture;
    section.read("architecture", architecture);
    if (!architecture.empty()) {
        const std::string number = first_group(architecture, R"(^sm_([1-9]\d\d?)$)");
        if ("sm_" + number != architecture || number.empty()) {
            section.refuse("architecture", "has to be nvcc's name for a GPU's, such as \"sm_75\"");
        }
        assignment.architecture = std::stoi(number);
    }
    section.read("standard", assignment.standard);
    if (!assignment.standard.empty() && assignment.standard != "c++17" &&
        assignment.standard != "c++20") {
        section.refuse("standard", R"(has to be "c++17" or "c++20")");
    }
    if (!info_of(assignment.track).uses_nvcc &&
        (assignment.architecture || !assignment.standard.empty())) {
        section.refuse(assignment.architecture ? "architecture" : "standard",
                       "is only for the CUDA track; use `flags` on the others");
    }
    section.finish();
}

void read_slurm(TomlSection section, SlurmPlan& plan) {
    section.read("partition", plan.partition);
    section.read("account", plan.account);
    section.read("gres", plan.gres);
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

void read_server(TomlSection section, ServerSettings& server) {
    section.read("url", server.url);
    server.url.erase(server.url.find_last_not_of('/') + 1);
    if (!server.url.empty() && first_group(server.url, R"(^(https?://[^\s?#]+)$)") != server.url) {
        section.refuse("url", "has to be an address such as \"https://gpu.example.edu\"");
    }
    section.read("hand_ins_per_day", server.hand_ins_per_day, {0, 1'000'000});
    section.read("trials_per_day", server.trials_per_day, {0, 1'000'000});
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
    section.finish();
}

void read_course_cases(TomlSection section, const fs::path& folder, Assignment& assignment) {
    CaseSet& cases = assignment.cases;
    const Task& task = *assignment.task;
    for (const auto& [key, list] :
         {std::pair("checked", &cases.checked), {"timed", &cases.timed}}) {
        if (section.has(key)) {
            list->clear();
        }
        read_cases(task, section, key, *list);
    }
    read_cases(task, section, "extra", cases.checked);
    if (task.takes_molecules) {
        read_molecule_cases(section, folder, assignment);
    }
    bool adds_cases = true;
    section.read("added", adds_cases);
    section.finish();
    require_usable(task, cases, section);
    // The default assignment has the added cases for the task's own lists already.
    if (!adds_cases) {
        cases.added.clear();
    } else if (section.has("checked") || section.has("timed") ||
               cases.checked.size() != task.on(assignment.track).cases.checked.size()) {
        cases.added = added_cases(task, assignment.track, cases);
    }
}

Course course_in(TomlSection root, const fs::path& folder, const SharedTask& task) {
    Track track = task->tracks.begin()->first;
    root.read("track", track);
    if (!task->tracks.contains(track)) {
        root.refuse("track", fmt::format("has to be \"{}\": the task {} has no other",
                                         task->track_names("\" or \""), task->name));
    }
    Course course = default_course(track, task);
    Assignment& assignment = course.assignment;
    root.read("title", course.title);
    root.read("opencl_device", assignment.opencl_device);
    root.read("encoding", course.encoding);
    if (!course.encoding.empty() && !is_known_encoding(course.encoding)) {
        root.refuse("encoding", "has to be a name that `iconv -l` lists, such as \"windows-1250\"");
    }
    // The task's thresholds reach a course only through `init`, so that they never change under it.
    assignment.rubric.threshold = {};
    read_rubric(root, assignment.rubric);

    read_build(root.section("build"), assignment);
    TomlSection checks = root.section("checks");
    checks.read("sanitizer", assignment.sanitizer);
    checks.finish();

    read_limits(root.section("limits"), assignment.limits);
    read_timing(root.section("timing"), assignment.timing);
    read_course_cases(root.section("cases"), folder, assignment);
    read_slurm(root.section("slurm"), course.slurm);
    read_site(root.section("publish"), course.site);
    read_server(root.section("serve"), course.server);
    root.finish();
    return course;
}

} // namespace

std::string read_course_text(const fs::path& folder) {
    const fs::path path = folder / course_file_name;
    if (std::error_code error; !fs::exists(path, error) && !error) {
        throw InputError(fmt::format("there is no {}. Name the course's folder with --course, or "
                                     "make one with `espgrade init DIR`",
                                     path.string()));
    }
    return read_toml_text(path);
}

Course read_course(const fs::path& folder) {
    return parse_course(read_course_text(folder), folder);
}

Course parse_course(std::string_view text, const fs::path& folder) {
    const toml::table table = parse_toml(text, folder / course_file_name);
    TomlSection root(&table, "", folder / course_file_name);
    std::string setting = default_task_name;
    root.read("task", setting);
    const CourseTask found =
        built_in_task(setting)
            ? CourseTask{built_in_task(setting)}
            : own_task_of(folder, setting, [&](const SharedTask& task) {
                  return settings_digest(course_in(root, folder, task).assignment);
              });
    if (!found.task) {
        root.refuse("task", fmt::format("has to be a task's folder, or one of: {}",
                                        join(built_in_task_names(), ", ")));
    }
    Course course = course_in(root, folder, found.task);
    course.assignment.task_setting = setting;
    course.assignment.task_folder =
        found.task->is_built_in ? "" : (folder / setting).lexically_normal();
    course.assignment.why_task_is_stored = found.why_stored;
    return course;
}

std::string public_course_text(const fs::path& folder, const Course& course) {
    const Assignment& assignment = course.assignment;
    toml::table table = parse_toml(read_course_text(folder), folder / course_file_name);
    const auto section = [&](std::string_view key) -> toml::table& {
        return *table.emplace<toml::table>(key).first->second.as_table();
    };
    // They name students and accounts.
    table.erase("publish");
    table.erase("slurm");
    table.erase("serve");
    // A student's machine has other devices.
    table.erase("opencl_device");
    if (!course.server.url.empty()) {
        section("serve").insert_or_assign("url", course.server.url);
    }
    toml::array molecules;
    for (const fs::path& path : assignment.molecule_files) {
        molecules.push_back(path.filename().string());
    }
    if (assignment.task->takes_molecules) {
        section("cases").insert_or_assign("molecules", molecules);
    }
    if (!assignment.task->is_built_in) {
        table.insert_or_assign("task", carried_task_folder);
    }
    section("timing").insert_or_assign("device", assignment.timing.grading_device);
    section("timing").erase("card_mib");
    if (assignment.architecture) {
        section("build").insert_or_assign("architecture",
                                          fmt::format("sm_{}", *assignment.architecture));
    }
    if (!assignment.standard.empty()) {
        section("build").insert_or_assign("standard", assignment.standard);
    }
    std::ostringstream text;
    text << "# The course's rules, which `espgrade check` applies in this folder.\n"
         << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings |
                                            toml::format_flags::relaxed_float_precision)
         << '\n';
    return text.str();
}

} // namespace espgrade
