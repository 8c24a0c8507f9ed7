#include "harness/profile/presentation.hpp"

#include "harness/profile/bottleneck.hpp"
#include "leaderboard/views/plain_text.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

ProfiledKernel shown_kernel(const KernelEvidence& kernel, const SpeedEvidence& evidence) {
    const KernelLimit limit = limit_of(kernel, evidence);
    const Track track = evidence.platform.opencl ? Track::opencl : Track::cuda;
    ProfiledKernel shown{kernel.symbol.empty() ? "the kernel " + kernel.name : kernel.name,
                         kernel.launches, kernel.seconds, limit.bottleneck,
                         in_track_words(track, limit.text)};
    const auto blocks = static_cast<std::size_t>(std::min(kernel.shape.block_count(), 1e15));
    const auto threads = static_cast<std::size_t>(std::min(kernel.shape.block_size(), 1e4));
    // OpenCL's driver may choose the size of a group itself.
    shown.launch = evidence.platform.opencl
                       ? counted(blocks * threads, "work-item")
                       : counted(blocks, "block") + " of " + counted(threads, "thread");
    if (kernel.counters) {
        shown.units = unit_loads(*kernel.counters);
    }
    if (kernel.compiled) {
        shown.registers = kernel.compiled->needs.registers;
        shown.spilled_bytes = kernel.compiled->spilled_bytes;
        shown.shared_bytes =
            kernel.compiled->needs.shared_bytes + static_cast<int>(kernel.shape.shared_bytes);
    }
    if (const auto warps = kernel.warps()) {
        shown.occupancy = warps->share();
    }
    return shown;
}

/// The lines with a share of the call, each with what takes most of it.
std::vector<ProfiledLine> measured_lines(const SpeedEvidence& evidence) {
    constexpr double least_share = 0.005;
    std::map<Place, std::map<SlowCause, double>> shares;
    for (const KernelEvidence& kernel : evidence.kernels) {
        for (const LineCost& cost : kernel.costs) {
            shares[cost.place][cost.cause] += cost.share * evidence.share_of(kernel);
        }
    }
    shares.erase(Place());
    std::vector<ProfiledLine> lines;
    for (const auto& [place, causes] : shares) {
        double share = 0;
        for (const auto& [cause, part] : causes) {
            share += part;
        }
        const SlowCause largest = std::ranges::max_element(causes, {}, [](const auto& cause) {
                                      return cause.second;
                                  })->first;
        if (share >= least_share) {
            lines.push_back({place.file, place.line, share, words_for(largest).title});
        }
    }
    return lines;
}

/// The host's copies and allocations, where they hold up the call.
void add_host_lines(const Timeline& timeline, const SpeedEvidence& evidence,
                    std::vector<ProfiledLine>& lines) {
    constexpr std::size_t most_places = 4;
    for (const auto& [activity, calls] : timeline.host_calls) {
        const double share = timeline.total(activity) / evidence.charged_seconds();
        if (share < 0.02 || (activity == Activity::allocation && evidence.has_free_allocations)) {
            continue;
        }
        double all_seconds = 0;
        for (const HostCalls& call : calls) {
            all_seconds += call.seconds;
        }
        for (const HostCalls& call : std::span(calls).first(std::min(calls.size(), most_places))) {
            if (const Place place = evidence.place_of(call)) {
                lines.push_back(
                    {place.file, place.line, share * call.seconds / all_seconds,
                     fmt::format("{} of {}", counted(static_cast<std::size_t>(call.count), "call"),
                                 call.function)});
            }
        }
    }
}

/// The measured lines by their cost, and then the others that have a finding.
std::vector<ProfiledLine> shown_lines(const SpeedEvidence& evidence,
                                      const std::vector<Advice>& advice) {
    std::vector<ProfiledLine> lines = measured_lines(evidence);
    if (evidence.timeline) {
        add_host_lines(*evidence.timeline, evidence, lines);
    }
    std::ranges::stable_sort(lines, std::greater{}, &ProfiledLine::share);
    const auto add = [&](const Place& place, const std::string& why) {
        if (place && std::ranges::none_of(lines, [&](const ProfiledLine& line) {
                return line.file == place.file && line.line == place.line;
            })) {
            lines.push_back({place.file, place.line, std::nullopt, why});
        }
    };
    for (const Waste& waste : evidence.wastes) {
        for (const auto& [place, text] : waste.lines) {
            add(place, fmt::format("{}: {}", words_for(waste.cause).title,
                                   text.substr(0, text.rfind('.'))));
        }
    }
    for (const Advice& step : advice) {
        add({step.file.value_or(""), step.line.value_or(0)}, step.title);
    }
    return lines;
}

std::vector<CompiledLine> compiled_lines(const SpeedEvidence& evidence) {
    // An unrolled loop repeats a line's instructions, and a page has to stay small.
    constexpr std::size_t most_of_a_line = 48;
    std::size_t room = 4000;
    std::map<Place, CompiledLine> lines;
    std::map<std::vector<std::string>*, std::size_t> left_out;
    for (const KernelEvidence& kernel : evidence.kernels) {
        for (const auto& [code, listed] : {std::pair(&kernel.ptx, &CompiledLine::ptx),
                                           {&kernel.machine_code, &CompiledLine::machine_code}}) {
            for (const Instruction& instruction : *code) {
                const Place& place = instruction.place;
                if (!place || instruction.is_label() || instruction.text == "NOP") {
                    continue;
                }
                std::vector<std::string>& own =
                    lines.try_emplace(place, CompiledLine{place.file, place.line}).first->second.*
                    listed;
                if (own.size() < most_of_a_line && room > 0) {
                    own.push_back(instruction.text.substr(0, 120));
                    --room;
                } else {
                    ++left_out[&own];
                }
            }
        }
    }
    for (const auto& [own, count] : left_out) {
        own->push_back(fmt::format("… and {} more", count));
    }
    return mapped<CompiledLine>(lines, [](const auto& line) { return line.second; });
}

std::optional<Roofline> roofline_of(const SpeedEvidence& evidence, const ProfileSpeeds& speeds) {
    double arithmetic_seconds = 0;
    double peak_bandwidth = 0;
    for (const KernelEvidence& kernel : evidence.kernels) {
        if (const std::optional<Counters>& counters = kernel.counters; counters && kernel.seconds) {
            arithmetic_seconds +=
                *kernel.seconds * std::max(counters->arithmetic_load(), counters->special_load);
            peak_bandwidth = counters->peak_bandwidth;
        }
    }
    if (arithmetic_seconds <= 0 || peak_bandwidth <= 0) {
        return std::nullopt;
    }
    const double work = evidence.test_case.work;
    const double unit = evidence.platform.task->unit_size;
    // Results that are still in the cache when a kernel ends have not been counted.
    const double least = evidence.test_case.traffic();
    const double bytes =
        evidence.memory_bytes() + (evidence.timeline ? evidence.timeline->copied_bytes : 0);
    return Roofline{peak_bandwidth / unit,
                    work / arithmetic_seconds / unit,
                    work / std::max(bytes, least),
                    speeds.own_on_case.value_or(work / evidence.charged_seconds() / unit),
                    work / least,
                    speeds.yardstick_on_case};
}

/// Under the names that places have.
std::vector<ProfiledFile> shown_files(const SpeedEvidence& evidence,
                                      const std::vector<ProfiledLine>& lines,
                                      const std::vector<CompiledLine>& code) {
    std::vector<ProfiledFile> files{{evidence.build.source_name, evidence.sources.front().text}};
    for (const SourceFile& file : std::span(evidence.sources).subspan(1)) {
        if (const std::string name = evidence.name_in_places(file);
            std::ranges::count(lines, name, &ProfiledLine::file) +
                std::ranges::count(code, name, &CompiledLine::file) >
            0) {
            files.push_back({name, file.text});
        }
    }
    return files;
}

} // namespace

std::string resources_text(const KernelEvidence& kernel) {
    const std::optional<KernelEvidence::Warps> warps = kernel.warps();
    if (!warps || !kernel.compiled) {
        return "";
    }
    const KernelNeeds& needs = kernel.compiled->needs;
    return fmt::format("On sm_{}, {} takes {} registers a thread, spills {} bytes, and has {} "
                       "bytes of shared memory a block. With blocks of {:.0f} threads, a "
                       "multiprocessor holds {} of its {} warps: an occupancy of {}.",
                       needs.architecture, kernel.name, needs.registers,
                       kernel.compiled->spilled_bytes,
                       needs.shared_bytes + kernel.shape.shared_bytes, kernel.shape.block_size(),
                       warps->resident, warps->most, percent_text(warps->share()));
}

Profile profile_from(const SpeedEvidence& evidence, std::vector<Advice> advice,
                     const ProfileSpeeds& speeds) {
    const Platform& platform = evidence.platform;
    Profile profile{evidence.test_case.name, evidence.test_case.description,
                    platform.machine.setup.device, platform.task->unit, speeds.overall};
    if (const std::optional<Timeline>& timeline = evidence.timeline) {
        profile.call_seconds = timeline->seconds;
        profile.host_seconds = timeline->seconds - timeline->total(Activity::kernel);
        profile.totals = mapped<ActivityTotal>(timeline->totals, [](const auto& total) {
            return ActivityTotal{total.first, total.second};
        });
        profile.timeline = timeline->steps;
    }
    profile.kernels = mapped<ProfiledKernel>(evidence.kernels, [&](const KernelEvidence& kernel) {
        return shown_kernel(kernel, evidence);
    });
    profile.lines = shown_lines(evidence, advice);
    profile.advice = std::move(advice);
    profile.roofline = roofline_of(evidence, speeds);
    profile.remarks = evidence.remarks;
    profile.code = compiled_lines(evidence);
    profile.files = shown_files(evidence, profile.lines, profile.code);
    return profile;
}

} // namespace espgrade
