#include "harness/grading/dispatch/bundle.hpp"
#include "harness/course/course_file.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/task/task_folder.hpp"
#include "leaderboard/records/record_json.hpp"
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr int bundle_version = 1;
/// Readers of earlier versions do not know all clocks and methods, and would rank speeds wrongly.
constexpr int result_version = 3;

/// Gives a file of an earlier release the fields that it lacks.
Json with_todays_fields(Json json) {
    json.emplace("without_keeper", Json::array());
    json.emplace("as_written", Json::array());
    json.emplace("digest_has_includes", false);
    json.emplace("file_for_each_job", false);
    return json;
}

/// Tells one course from another, without giving its secret away.
std::string course_mark(const std::string& secret) { return digest_of({secret, "course"}); }

std::string digest_of_sources(const Sources& sources) {
    return make_submission("", sources, 0).digest;
}

template <class Read> auto read_json_file(const fs::path& path, const char* kind, Read read) {
    const std::string text = read_text_file(path, 1024 * mebibyte);
    const auto refusal = [&](const std::exception& error) {
        return InputError(fmt::format("{} is not a whole espgrade {} file: {:.200}", path.string(),
                                      kind, error.what()));
    };
    try {
        const Json json = with_todays_fields(Json::parse(text));
        const int newest = std::string_view(kind) == "bundle" ? bundle_version : result_version;
        if (json.at(kind) < 1 || json.at(kind) > newest) {
            throw InputError(fmt::format("{} was written by a newer espgrade", path.string()));
        }
        return read(json);
    } catch (const Json::exception& error) {
        throw refusal(error);
    } catch (const std::out_of_range& error) {
        throw refusal(error);
    }
}

SeriesOrder order_in(const Json& json) {
    return json.at("interleaved") ? SeriesOrder::interleaved : SeriesOrder::one_by_one;
}

RunResults run_results_in(const Json& json) {
    RunResults run_results{json.at("name"), json.at("made_at"), order_in(json)};
    std::ranges::transform(json.at("yardstick"), std::back_inserter(run_results.yardstick_timings),
                           timing_from_json);
    for (const Json& entry : json.at("results")) {
        run_results.results[entry.at("submission")] = result_from_json(entry.at("result"));
        if (entry.contains("public")) {
            run_results.public_results[entry.at("submission")] =
                result_from_json(entry.at("public"));
        }
    }
    return run_results;
}

void require_agreeing_yardsticks(RunResults& run_results, const History& history,
                                 DriftLimit drift) {
    if (run_results.yardstick_timings.empty() || run_results.results.empty()) {
        return;
    }
    const Setup setup = run_results.results.begin()->second.machine.setup;
    // On short cases, the two clocks differ by more than any drift.
    const bool has_usual_clock =
        history.latest_clocks.contains(setup) &&
        history.latest_clocks.at(setup) == clock_of(run_results.yardstick_timings.front());
    const auto usual =
        has_usual_clock ? history.yardstick_speeds.find(setup) : history.yardstick_speeds.end();
    std::vector<double> speeds;
    for (const Timing& timing : run_results.yardstick_timings) {
        if (timing.empty()) {
            throw std::out_of_range("a timing without calls");
        }
        speeds.push_back(speed_of(timing).value);
    }
    const double change =
        usual == history.yardstick_speeds.end() ? 0 : median(speeds) / median(usual->second) - 1;
    if (std::abs(change) <= drift.share_at(median(speeds))) {
        return;
    }
    run_results.yardstick_timings.clear();
    for (auto& [id, result] : run_results.results) {
        if (result.verdict == Verdict::accepted) {
            result = {Verdict::machine_error,
                      fmt::format("Not judged: the yardstick's speed on that machine is {:+.1f}% "
                                  "off its usual speed in this course.",
                                  100 * change),
                      result.machine};
        }
    }
}

} // namespace

Seeds seeds_of(const std::string& secret, const History& history) {
    std::vector<std::string> parts{secret};
    std::ranges::transform(history.submissions, std::back_inserter(parts),
                           &SubmissionHistory::digest);
    std::sort(parts.begin() + 1, parts.end());
    return {secret, digest_of(parts)};
}

Assignment as_timed_on(const Machine& machine, Assignment assignment, const FrozenMethods& frozen) {
    assignment.timing.uses_keeper &= !frozen.without_keeper.contains(machine.setup.device);
    assignment.timing.forgives_habits = !frozen.as_written.contains(machine.setup.device);
    return assignment;
}

void add_facts(SubmissionId submission, Facts facts, RunResults& run_results) {
    run_results.results[submission] = std::move(facts.result);
    if (facts.in_public) {
        run_results.public_results[submission] = std::move(*facts.in_public);
    }
}

Bundle make_bundle(const CourseFolder& folder, const History& history,
                   std::span<const SubmissionHistory> submissions, SeriesOrder order) {
    Bundle bundle{
        fmt::format("{:016x}{:016x}", fresh_seed(), fresh_seed()),
        seeds_of(folder.store.secret(), history),
        {{course_file_name, public_course_text(folder.path, folder.course, folder.assignment)}},
        order};
    bundle.frozen_methods = history.frozen_methods();
    bundle.digest_has_includes = folder.assignment.task->digest_has_includes;
    if (const Task& task = *folder.assignment.task; !task.is_built_in) {
        for (const auto& [name, text] : task.files) {
            bundle.course_files[fs::path(carried_task_folder) / name] = text;
        }
    }
    for (const fs::path& molecule : folder.assignment.molecule_files) {
        bundle.course_files[molecule.filename()] = read_source_file(molecule, 256 * mebibyte);
    }
    for (const SubmissionHistory& submission : submissions) {
        bundle.jobs[submission.id] = {folder.store.sources(submission.id), submission.waivers,
                                      submission.student};
    }
    return bundle;
}

void write_bundle(const fs::path& path, const Bundle& bundle) {
    Json json{{"bundle", bundle_version},
              {"name", bundle.name},
              {"secret", bundle.seeds.checked},
              {"timed_secret", bundle.seeds.timed},
              {"interleaved", bundle.order == SeriesOrder::interleaved},
              {"without_keeper", bundle.frozen_methods.without_keeper},
              {"as_written", bundle.frozen_methods.as_written},
              {"digest_has_includes", bundle.digest_has_includes},
              {"file_for_each_job", bundle.has_file_for_each_job},
              {"course", with_binaries_encoded(bundle.course_files)},
              {"submissions", Json::array()}};
    for (const auto& [id, job] : bundle.jobs) {
        json["submissions"].push_back({{"id", id},
                                       {"student", job.name},
                                       {"files", sources_to_json(job.sources)},
                                       {"waivers", job.waivers},
                                       {"profile", job.wants_profile}});
    }
    write_private_output(path, json_text(json));
}

Bundle read_bundle(const fs::path& path) {
    return read_json_file(path, "bundle", [](const Json& json) {
        const auto inside = [](const std::string& name) {
            if (const fs::path place = fs::path(name).lexically_normal();
                name.empty() || place.is_absolute() || *place.begin() == "..") {
                throw std::out_of_range("a file's name points outside the bundle");
            }
            return name;
        };
        Bundle bundle{
            json.at("name"), {json.at("secret"), json.at("timed_secret")}, {}, order_in(json)};
        json.at("without_keeper").get_to(bundle.frozen_methods.without_keeper);
        json.at("as_written").get_to(bundle.frozen_methods.as_written);
        bundle.digest_has_includes = json.at("digest_has_includes");
        bundle.has_file_for_each_job = json.at("file_for_each_job");
        for (const auto& [name, text] : with_binaries_decoded(json.at("course").get<TaskFiles>())) {
            bundle.course_files[inside(name)] = text;
        }
        for (const Json& entry : json.at("submissions")) {
            Sources sources;
            for (const Json& file : entry.at("files")) {
                sources.push_back({inside(file.at("name")), file.at("text")});
            }
            bundle.jobs[entry.at("id")] = {
                sources, entry.at("waivers").get<Waivers>(), entry.at("student"), {},
                {},      entry.value("profile", false)};
        }
        return bundle;
    });
}

Assignment assignment_of(const Bundle& bundle) {
    const ScratchFolder folder;
    for (const auto& [name, text] : bundle.course_files) {
        make_folder((folder.path() / name).parent_path());
        write_file(folder.path() / name, text);
    }
    Assignment assignment = read_assignment(folder.path());
    assignment.task = with_digest_of_includes(*assignment.task, bundle.digest_has_includes);
    return assignment;
}

void write_run_results(const fs::path& path, const RunResults& run_results, const Bundle& bundle) {
    Json json{{"result", result_version},
              {"name", run_results.name},
              {"course", course_mark(bundle.seeds.checked)},
              {"made_at", run_results.made_at},
              {"interleaved", run_results.order == SeriesOrder::interleaved},
              {"yardstick", Json::array()},
              {"results", Json::array()}};
    std::ranges::transform(run_results.yardstick_timings, std::back_inserter(json["yardstick"]),
                           timing_to_json);
    for (const auto& [id, result] : run_results.results) {
        json["results"].push_back({{"submission", id},
                                   {"digest", digest_of_sources(bundle.jobs.at(id).sources)},
                                   {"result", result_to_json(result)}});
        if (run_results.public_results.contains(id)) {
            json["results"].back()["public"] = result_to_json(run_results.public_results.at(id));
        }
    }
    write_private_output(path, json_text(json));
}

RunResults read_run_results(const fs::path& path, const CourseFolder& folder) {
    return read_json_file(path, "result", [&](const Json& json) {
        if (json.at("course") != course_mark(folder.store.secret())) {
            throw InputError(fmt::format("{} holds another course's results", path.string()));
        }
        RunResults run_results = run_results_in(json);
        const History history = folder.store.history_for(run_results);
        for (const Json& entry : json.at("results")) {
            const SubmissionHistory* submission = history.submission(entry.at("submission"));
            if (submission == nullptr ||
                entry.at("digest") !=
                    (submission->problem.empty() ? submission->digest : digest_of_sources({}))) {
                throw InputError(fmt::format(
                    "{} has a result for a submission that this course's database lacks",
                    path.string()));
            }
        }
        require_agreeing_yardsticks(run_results, history, drift_limit(folder.assignment));
        return run_results;
    });
}

RunResults read_trial_results(const fs::path& path) {
    return read_json_file(path, "result", run_results_in);
}

SubmissionId some_submission_in(const fs::path& path) {
    const RunResults run_results = read_trial_results(path);
    return run_results.results.empty() ? 0 : run_results.results.begin()->first;
}

} // namespace espgrade
