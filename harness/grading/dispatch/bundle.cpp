#include "harness/grading/dispatch/bundle.hpp"
#include "harness/course/course_file.hpp"
#include "harness/grading/course_store.hpp"
#include "harness/intake/sources.hpp"
#include "harness/support/digest.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "leaderboard/records/counting_result.hpp"
#include "leaderboard/records/record_json.hpp"
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace espgrade {
namespace {

constexpr int format_version = 1;
/// For results that an espgrade without the card's clock would rank wrongly.
constexpr int version_with_clocks = 2;

int version_of(const RunResults& run_results) {
    const auto needs_clocks = [](const auto& entry) {
        return entry.second.is_unranked || clock_of(entry.second.timing) == ClockKind::card;
    };
    return std::ranges::any_of(run_results.results, needs_clocks) ? version_with_clocks
                                                                  : format_version;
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
        const Json json = Json::parse(text);
        if (json.at(kind) != format_version && json.at(kind) != version_with_clocks) {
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
        history.latest_card_clocks.contains(setup) ==
        (clock_of(run_results.yardstick_timings.front()) == ClockKind::card);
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
            result = {
                Verdict::machine_error,
                fmt::format("Not judged: that machine's yardstick is {:+.1f}% off the course's.",
                            100 * change),
                result.machine};
        }
    }
}

} // namespace

Bundle make_bundle(const CourseFolder& folder, std::span<const SubmissionHistory> submissions,
                   SeriesOrder order) {
    Bundle bundle{fmt::format("{:016x}{:016x}", fresh_seed(), fresh_seed()),
                  seeds_of(folder.store),
                  {{course_file_name, public_course_text(folder.path, folder.course)}},
                  order};
    bundle.devices_without_keeper = folder.store.history().devices_frozen_on_single_calls();
    bundle.digest_has_includes = folder.course.assignment.task->digest_has_includes;
    if (const Task& task = *folder.course.assignment.task; !task.is_built_in) {
        for (const auto& [name, text] : task.files) {
            bundle.course_files[fs::path(carried_task_folder) / name] = text;
        }
    }
    for (const fs::path& molecule : folder.course.assignment.molecule_files) {
        bundle.course_files[molecule.filename()] = read_source_file(molecule, 256 * mebibyte);
    }
    for (const SubmissionHistory& submission : submissions) {
        bundle.submissions.push_back({submission.id, submission.student,
                                      folder.store.sources(submission.id), submission.waivers});
    }
    return bundle;
}

void write_bundle(const fs::path& path, const Bundle& bundle) {
    Json json{{"bundle", format_version},
              {"name", bundle.name},
              {"secret", bundle.seeds.checked},
              {"timed_secret", bundle.seeds.timed},
              {"interleaved", bundle.order == SeriesOrder::interleaved},
              {"without_keeper", bundle.devices_without_keeper},
              {"digest_has_includes", bundle.digest_has_includes},
              {"course", bundle.course_files},
              {"submissions", Json::array()}};
    for (const auto& [id, student, sources, waivers] : bundle.submissions) {
        Json files = Json::array();
        for (const SourceFile& file : sources) {
            files.push_back({{"name", file.name}, {"text", file.text}});
        }
        json["submissions"].push_back(
            {{"id", id}, {"student", student}, {"files", files}, {"waivers", waivers}});
    }
    write_private_output(path, json_text(json));
}

Bundle read_bundle(const fs::path& path) {
    return read_json_file(path, "bundle", [](const Json& json) {
        const auto inside = [](const std::string& name) {
            if (const fs::path place = fs::path(name).lexically_normal();
                name.empty() || place.is_absolute() || *place.begin() == "..") {
                throw std::out_of_range("a file outside it");
            }
            return name;
        };
        Bundle bundle{
            json.at("name"), {json.at("secret"), json.at("timed_secret")}, {}, order_in(json)};
        bundle.devices_without_keeper = json.value("without_keeper", std::set<std::string>());
        bundle.digest_has_includes = json.value("digest_has_includes", false);
        for (const auto& [name, text] : json.at("course").items()) {
            bundle.course_files[inside(name)] = text;
        }
        for (const Json& entry : json.at("submissions")) {
            Sources sources;
            for (const Json& file : entry.at("files")) {
                sources.push_back({inside(file.at("name")), file.at("text")});
            }
            bundle.submissions.push_back(
                {entry.at("id"), entry.at("student"), sources, entry.at("waivers").get<Waivers>()});
        }
        return bundle;
    });
}

Course course_of(const Bundle& bundle) {
    const ScratchFolder folder;
    for (const auto& [name, text] : bundle.course_files) {
        make_folder((folder.path() / name).parent_path());
        write_file(folder.path() / name, text);
    }
    Course course = read_course(folder.path());
    course.assignment.task =
        with_digest_of_includes(*course.assignment.task, bundle.digest_has_includes);
    return course;
}

RunResults carry_out(const Bundle& bundle, const Platform& platform, const Course& course, int jobs,
                     Batch::Listeners listeners) {
    const ScratchFolder scratch(platform.runtime.work_folder());
    Store store = open_store(scratch.path(), listeners.notify);
    std::map<SubmissionId, SubmissionId> ids_at_home;
    for (const auto& [id, student, sources, waivers] : bundle.submissions) {
        // Each under a name of its own, so that every one is an entrant, and is timed as one.
        const SubmissionId here =
            store
                .add_submissions({make_submission(fmt::format("{} ({})", student, id), sources, 0)})
                .front();
        ids_at_home[here] = id;
        for (const std::string& check : waivers) {
            store.add_decision({.kind = DecisionKind::waive, .submission = here, .check = check},
                               0);
        }
    }

    RunResults run_results{bundle.name, unix_now(), bundle.order};
    listeners.on_yardstick = [&](const Timing& timing) {
        run_results.yardstick_timings.push_back(timing);
    };
    Batch batch(platform, course.assignment, store, bundle.seeds, jobs, std::move(listeners));
    batch.follow_freeze(bundle.devices_without_keeper);
    batch.judge(store.history().submissions);
    if (bundle.order == SeriesOrder::interleaved) {
        batch.settle_ranks();
    }
    for (const SubmissionHistory& submission : store.history().submissions) {
        const ResultSummary& counting = *counting_result(submission, platform.machine.setup).result;
        Result& result = run_results.results[ids_at_home.at(submission.id)] =
            store.result(counting.id);
        if (std::optional<Result> in_public = store.public_result(counting.id)) {
            run_results.public_results[ids_at_home.at(submission.id)] = std::move(*in_public);
        }
        if (counting.measurement) {
            result.timing = store.result(counting.measurement->result).timing;
        }
    }
    return run_results;
}

void write_run_results(const fs::path& path, const RunResults& run_results, const Bundle& bundle) {
    Json json{{"result", version_of(run_results)},
              {"name", run_results.name},
              {"course", course_mark(bundle.seeds.checked)},
              {"made_at", run_results.made_at},
              {"interleaved", run_results.order == SeriesOrder::interleaved},
              {"yardstick", Json::array()},
              {"results", Json::array()}};
    std::ranges::transform(run_results.yardstick_timings, std::back_inserter(json["yardstick"]),
                           timing_to_json);
    for (const BundledSubmission& submission : bundle.submissions) {
        json["results"].push_back(
            {{"submission", submission.id},
             {"digest", digest_of_sources(submission.sources)},
             {"result", result_to_json(run_results.results.at(submission.id))}});
        if (run_results.public_results.contains(submission.id)) {
            json["results"].back()["public"] =
                result_to_json(run_results.public_results.at(submission.id));
        }
    }
    write_private_output(path, json_text(json));
}

RunResults read_run_results(const fs::path& path, const CourseFolder& folder,
                            const History& history) {
    return read_json_file(path, "result", [&](const Json& json) {
        if (json.at("course") != course_mark(folder.store.secret())) {
            throw InputError(fmt::format("{} holds another course's results", path.string()));
        }
        for (const Json& entry : json.at("results")) {
            const SubmissionHistory* submission = history.submission(entry.at("submission"));
            if (submission == nullptr ||
                entry.at("digest") !=
                    (submission->problem.empty() ? submission->digest : digest_of_sources({}))) {
                throw InputError(fmt::format("{} speaks of a submission that this database lacks",
                                             path.string()));
            }
        }
        RunResults run_results = run_results_in(json);
        require_agreeing_yardsticks(run_results, history, drift_limit(folder.course.assignment));
        return run_results;
    });
}

RunResults read_run_results(const fs::path& path) {
    return read_json_file(path, "result", run_results_in);
}

RunResults with_retimings_apart(RunResults run_results, const History& history,
                                const std::set<SubmissionId>& judged_now) {
    const Decision* freeze = history.freeze();
    for (auto& [id, run] : std::exchange(run_results.results, {})) {
        const auto [known, is_final] = counting_result(*history.submission(id), run.machine.setup);
        if (!is_final || !judges_student(run.verdict) || run.waivers != known->waivers ||
            (run.timing.empty() && judged_now.contains(id))) {
            run_results.results[id] = std::move(run);
        } else if (known->measurement &&
                   (freeze == nullptr || (known->id > history.last_frozen_result() &&
                                          !known->measurement->interleaved))) {
            run_results.retimings[known->id] = std::move(run);
        }
    }
    return run_results;
}

} // namespace espgrade
