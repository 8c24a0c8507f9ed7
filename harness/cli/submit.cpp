// A student's commands that go to the course's server.
#include "harness/cli/course_server.hpp"
#include "harness/cli/student_course.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/intake/further_files.hpp"
#include "harness/intake/sources.hpp"
#include "harness/server/forms.hpp"
#include "harness/server/http/listener.hpp"
#include "harness/support/encoding.hpp"
#include "leaderboard/records/record_json.hpp"
#include "leaderboard/views/plain_text.hpp"
#include "leaderboard/views/points_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

/// The headers that the named files include, an OpenCL kernel's host code, and further source
/// files if the task takes them.
std::vector<fs::path> files_needed_by(const std::vector<fs::path>& named, const Task* task) {
    std::vector<fs::path> needed;
    for (const fs::path& file : named) {
        const std::optional<fs::path> host = host_file_beside(file);
        if (host) {
            needed.push_back(*host);
        }
        // Host code of another name may be among the named files.
        if (track_of(file) && (host || !needs_host_file(file))) {
            for (const fs::path& header :
                 read_with_headers(file, HeaderReach::anywhere, task).header_paths) {
                needed.push_back(file.parent_path() / header);
            }
        }
    }
    return needed;
}

/// Byte for byte, and named from the nearest folder that holds the solution and all that it needs.
Sources files_to_send(const std::vector<fs::path>& named, const Task* task) {
    const auto solution = std::ranges::find_if(named, [](const fs::path& file) {
        return track_of(file) || language_of(file) == Language::python;
    });
    fs::path base = fs::absolute(solution != named.end() ? *solution : named.front())
                        .lexically_normal()
                        .parent_path();
    const std::vector<fs::path> needed = files_needed_by(named, task);
    for (const fs::path& file : needed) {
        while (*fs::absolute(file).lexically_normal().lexically_relative(base).begin() == "..") {
            base = base.parent_path();
        }
    }
    Sources files;
    std::size_t bytes = 0;
    const auto add = [&](const fs::path& path) {
        const fs::path relative = fs::absolute(path).lexically_normal().lexically_relative(base);
        const std::string name =
            decode_name((*relative.begin() == ".." ? path.filename() : relative).string());
        std::string content = read_file(path, HttpLimits().body_bytes);
        if (std::ranges::none_of(files, [&](const SourceFile& file) {
                return file.name == name && file.text == content;
            })) {
            bytes += content.size();
            files.push_back({name, std::move(content)});
        }
        if (bytes > HttpLimits().body_bytes) {
            throw InputError(
                fmt::format("these files are over the limit of {} MiB; send only the sources",
                            HttpLimits().body_bytes / mebibyte));
        }
    };
    std::ranges::for_each(named, add);
    std::ranges::for_each(needed, add);
    return files;
}

std::string progress_text(const Json& receipt) {
    if (receipt.at("state") == "running") {
        return "Being judged.";
    }
    return fmt::format("Number {} in the queue.{}", receipt.at("position").get<int>(),
                       receipt.value("stalled", false) ? " Judging is paused; you need not wait."
                                                       : "");
}

/// A server that restarts keeps its queue, so a few minutes without an answer are no failure.
Json wait_for_result(const CourseServer& server, std::int64_t id) {
    constexpr Seconds longest_silence{300};
    const Clock::time_point start = Clock::now();
    std::string said;
    for (Clock::time_point answered_at = start;;) {
        std::string progress;
        int position = 1;
        try {
            Json receipt = server.ask({"GET", fmt::format("/api/submissions/{}", id)});
            if (receipt.at("state") != "queued" && receipt.at("state") != "running") {
                return receipt;
            }
            answered_at = Clock::now();
            progress = progress_text(receipt);
            position = receipt.at("state") == "queued" ? receipt.at("position").get<int>() : 1;
        } catch (const MachineError& error) {
            if (Clock::now() - answered_at > longest_silence) {
                throw MachineError(fmt::format(
                    "{}. To ask for the result again, run `espgrade status {}`", error.what(), id));
            }
            progress = fmt::format("Still trying: {}", error.what());
        }
        if (std::exchange(said, progress) != progress) {
            tell(progress);
        }
        // Quick for a short queue, and easy on the server when hundreds wait.
        wait_for(std::min(std::max<Seconds>((Clock::now() - start) / 30, Seconds(0.1 * position)),
                          Seconds(3)));
    }
}

Exit show_receipt(const CourseServer& server, std::int64_t id, const CheckOptions& shown) {
    try {
        const Json receipt = wait_for_result(server, id);
        if (receipt.at("state") == "replaced") {
            throw MachineError(fmt::format("a newer {} of yours has taken this one's place",
                                           printable(receipt.at("kind").get<std::string>())));
        }
        Result result = result_from_json(receipt);
        if (result.profile && !shown.ncu_report.empty() && receipt.value("has_ncu_report", false)) {
            result.profile->report = server.fetch({"GET", fmt::format("/api/ncu-reports/{}", id)});
        }
        return show_result(result, json_text(receipt) + '\n', shown);
    } catch (const Interrupted&) {
        tell(
            fmt::format("The server still has it, and `espgrade status {}` shows the result.", id));
        return Exit::interrupted;
    }
}

Json send_files(const CourseServer& server, const char* target, const std::vector<fs::path>& named,
                const CheckOptions& shown) {
    for (const fs::path& file : named) {
        require_distinct(shown.html, file);
        require_distinct(shown.ncu_report, file);
    }
    const Sources files = files_to_send(named, task_in_use(shown).get());
    std::vector<FormPart> parts;

    for (const auto& [name, content] : files) {
        parts.push_back({"file", name, content});
    }
    Json receipt = server.ask(multipart_request(server.for_assignment(target), parts));
    const std::string assignment = receipt.value("assignment", default_assignment_name);
    tell(fmt::format("Receipt {}: {} from {}{}, at {}.", receipt.at("id").get<std::int64_t>(),
                     join(mapped(files, &SourceFile::name), ", "),
                     receipt.at("student").get<std::string>(),
                     assignment == default_assignment_name ? "" : " for " + assignment,
                     receipt.at("local_time").get<std::string>()));
    tell("SHA-256: " + receipt.at("sha256").get<std::string>());
    if (receipt.contains("warning")) {
        tell("warning: " + receipt.at("warning").get<std::string>());
    }
    return receipt;
}

std::vector<PointsLine> points_in(const Json& status) {
    std::vector<PointsLine> lines;
    for (const Json& line : status.at("points")) {
        lines.push_back({printable(line.at("part").get<std::string>()),
                         printable(line.at("points").get<std::string>()),
                         printable(line.at("reason").get<std::string>())});
    }
    return lines;
}

/// The verdict is out already, so a failure here must not change the exit status.
void tell_of_points(const CourseServer& server) {
    try {
        Words parts;
        for (const PointsLine& line :
             points_in(server.ask({"GET", server.for_assignment("/api/status")}))) {
            // The lines for the parts come first.
            if (line.label == "exam" || line.label == "total") {
                break;
            }
            parts.push_back(line.label + ' ' + line.points);
        }
        tell(fmt::format("Your points: {}. `espgrade status` says why.", join(parts, ", ")));
    } catch (const MachineError& error) {
        tell(error.what());
    }
}

} // namespace

Exit run_submit(const std::vector<fs::path>& files, const RemoteOptions& remote,
                const CheckOptions& shown) {
    CheckOptions options = shown;
    options.file = files.front();
    const CourseServer server(remote, options);
    const Json receipt = send_files(server, "/api/submissions", files, options);
    if (remote.no_wait) {
        print_result(options.json ? json_text(receipt) + '\n' : "");
        return Exit::done;
    }
    const Exit status = show_receipt(server, receipt.at("id"), options);
    if (status != Exit::interrupted) {
        tell_of_points(server);
    }
    return status;
}

Exit run_trial(const RemoteOptions& remote, const CheckOptions& options) {
    const CourseServer server(remote, options);
    return show_receipt(server,
                        send_files(server, options.profile ? "/api/profiles" : "/api/trials",
                                   {options.file}, options)
                            .at("id"),
                        options);
}

Exit run_status(std::int64_t receipt, const RemoteOptions& remote, const CheckOptions& shown) {
    const CourseServer server(remote, shown);
    if (receipt != 0) {
        CheckOptions options = shown;
        options.file = fmt::format("Receipt {}", receipt);
        return show_receipt(
            server, server.ask({"GET", fmt::format("/api/submissions/{}", receipt)}).at("id"),
            options);
    }
    const Json status = server.ask({"GET", server.for_assignment("/api/status")});
    if (shown.json) {
        print_result(json_text(status) + '\n');
        return Exit::done;
    }
    // For a course as a whole there are no quotas and no history.
    const bool is_for_one = !status.at("hand_ins_left").is_null();
    std::vector<Cells> lines{{"receipt", "assignment", "kind", "received", "result"}};
    for (const Json& entry : status.at("receipts")) {
        lines.push_back({entry.at("id").dump(),
                         is_for_one ? "" : printable(entry.value("assignment", "")),
                         printable(replace_all(entry.at("kind"), "_", "-")),
                         printable(entry.at("local_time").get<std::string>()),
                         printable(entry.at("summary").get<std::string>())});
    }
    print_result(fmt::format(
        "{}\n\n{}\n{}\n{}\n{}\n", printable(status.at("title").get<std::string>()),
        points_text(points_in(status)), printable_lines(status.at("history").get<std::string>()),
        lines.size() > 1 ? text_table(lines, "rllll") : "Nothing has been sent yet.\n",
        is_for_one ? fmt::format("Left today: {}, {} and {}.",
                                 counted(status.at("hand_ins_left"), "hand-in"),
                                 counted(status.at("trials_left"), "trial"),
                                 counted(status.value("profiles_left", 0), "profile"))
                   : "--assignment NAME shows the reasons and the history for one."));
    if (const std::string missing = missing_files_text(status.value("missing_files", Words{}));
        !missing.empty()) {
        print_result(missing + '\n');
    }
    for (const std::string& comment : status.value("comments", Words{})) {
        print_result('\n' + wrapped("From your teachers, " + printable_lines(comment), 2) + '\n');
    }
    return Exit::done;
}

} // namespace espgrade
