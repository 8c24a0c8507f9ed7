#include "harness/profile/counters.hpp"

#include "harness/intake/tables/csv.hpp"
#include "harness/profile/instructions.hpp"

#include <absl/strings/numbers.h>
#include <cmath>
#include <fmt/core.h>

namespace espgrade {
namespace {

constexpr const char* of_peak = ".avg.pct_of_peak_sustained_elapsed";
constexpr std::string_view stall_prefix = "smsp__pcsamp_warps_issue_stalled_";
constexpr const char* lanes_metric = "smsp__thread_inst_executed_per_inst_executed.ratio";
constexpr const char* bytes_metric = "dram__bytes.sum";

/// A field is the largest of its metrics.
constexpr std::array<std::pair<const char*, double Counters::*>, 10> load_metrics{{
    {"dram__throughput", &Counters::memory_load},
    {"lts__throughput", &Counters::l2_load},
    {"l1tex__throughput", &Counters::l1_load},
    {"sm__issue_active", &Counters::issue_load},
    {"sm__pipe_fma_cycles_active", &Counters::single_load},
    {"sm__pipe_alu_cycles_active", &Counters::single_load},
    {"sm__pipe_fp64_cycles_active", &Counters::double_load},
    {"sm__pipe_tensor_cycles_active", &Counters::tensor_load},
    {"sm__inst_executed_pipe_xu", &Counters::special_load},
    {"sm__warps_active", &Counters::occupancy},
}};

/// Reads "1,234.5", also before a list of instances. Returns 0 for anything else, such as "n/a".
double metric_value(std::string_view text) {
    constexpr double largest = 1e18;
    double value = 0;
    const bool is_number =
        absl::SimpleAtod(replace_all(std::string(text.substr(0, text.find('('))), ",", ""), &value);
    return is_number && value > 1 / largest && value < largest ? value : 0;
}

/// Reads "7 (0x7f00: 3; 0x7f10: 4)".
std::vector<std::pair<std::uint64_t, double>> metric_instances(std::string_view text) {
    std::vector<std::pair<std::uint64_t, double>> instances;
    text.remove_prefix(text.find('(') + 1);
    for (const std::string_view instance : split(text.substr(0, text.find(')')), ';')) {
        if (const std::vector<std::string_view> sides = split(instance, ':'); sides.size() == 2) {
            instances.emplace_back(std::strtoull(std::string(sides[0]).c_str(), nullptr, 0),
                                   metric_value(sides[1]));
        }
    }
    return instances;
}

/// Null for a warp that was ready, and only had to let another go first. That costs no time.
double WarpSamples::* samples_for(std::string_view reason) {
    if (reason == "not_selected" || reason.ends_with("_not_issued")) {
        return nullptr;
    }
    return reason == "selected"           ? &WarpSamples::issued
           : reason == "long_scoreboard"  ? &WarpSamples::awaiting_global
           : reason == "short_scoreboard" ? &WarpSamples::awaiting_shared
           : reason == "drain"            ? &WarpSamples::awaiting_stores
           : reason == "barrier"          ? &WarpSamples::at_barrier
                                          : &WarpSamples::otherwise_stalled;
}

Counters counters_in(std::map<std::string, std::string>& metrics) {
    Counters counters{.seconds = metric_value(metrics["gpu__time_duration.sum"]) * 1e-9,
                      .active_lanes = metric_value(metrics[lanes_metric]),
                      .memory_bytes = metric_value(metrics[bytes_metric])};
    for (const auto& [name, field] : load_metrics) {
        counters.*field = std::clamp(metric_value(metrics[std::string(name) + of_peak]) / 100,
                                     counters.*field, 1.0);
    }
    // The clock is in kilohertz, the bus is in bits, and each cycle has two transfers.
    counters.peak_bandwidth =
        2 * 1e3 * metric_value(metrics["device__attribute_memory_clock_rate"]) *
        metric_value(metrics["device__attribute_global_memory_bus_width"]) / 8;

    // A function that was not inlined may lie elsewhere. The kernel's own address comes first.
    const auto functions = metric_instances(metrics["launch__function_pcs"]);
    for (const auto& [name, text] : metrics) {
        const auto field = name.starts_with(stall_prefix)
                               ? samples_for(std::string_view(name).substr(stall_prefix.size()))
                               : nullptr;
        if (field == nullptr || functions.empty()) {
            continue;
        }
        for (const auto& [address, count] : metric_instances(text)) {
            const std::uint64_t offset =
                address - static_cast<std::uint64_t>(functions.front().second);
            counters.samples[offset / machine_instruction_bytes].*field += count;
        }
    }
    return counters;
}

} // namespace

Words counter_options() {
    // Counts for each instruction are left out: ncu gets them by patching the code, which then runs
    // hundreds of times slower. The emulator finds the wasteful accesses instead.
    Words metrics{lanes_metric, bytes_metric, "smsp__pcsamp_sample_buffer",
                  "group:smsp__pcsamp_warp_stall_reasons"};
    for (const auto& [name, field] : load_metrics) {
        metrics.push_back(std::string(name) + of_peak);
    }
    // The card's clocks are not ours to set. The sections are for Nsight Compute's own viewer.
    return split_words("--clock-control none --apply-rules no --warp-sampling-max-passes 1 "
                       "--section SpeedOfLight --section Occupancy --section LaunchStats "
                       "--csv --page raw --print-units base --print-metric-instances details "
                       "--print-kernel-base mangled --metrics " +
                       join(metrics, ","));
}

std::map<std::string, Counters> read_counters(std::string_view log) {
    const std::size_t start = log.find(R"("ID","Process ID")");
    std::map<std::string, Counters> kernels;
    if (start == std::string_view::npos) {
        return kernels;
    }
    try {
        // The second row has the units.
        const std::vector<CsvRow> rows = parse_csv(log.substr(start), ',');
        constexpr std::size_t most_rows = 20;
        for (std::size_t row = 2; row < std::min(rows.size(), most_rows); ++row) {
            std::map<std::string, std::string> metrics;
            for (std::size_t column = 0; column < rows[row].cells.size(); ++column) {
                metrics[rows.front().text_at(column)] = rows[row].text_at(column);
            }
            if (Counters launch = counters_in(metrics);
                launch.seconds > 0 && launch.seconds > kernels[metrics["Kernel Name"]].seconds) {
                kernels[metrics["Kernel Name"]] = std::move(launch);
            }
        }
    } catch (const InputError&) {
        return {}; // ncu writes no table that is so large.
    }
    return kernels;
}

std::string why_no_counters(std::string_view log) {
    if (contains(log, "ERR_NVGPUCTRPERM")) {
        return "the driver allows hardware counters only to administrators. To allow them to all, "
               "put \"options nvidia NVreg_RestrictProfilingToAdminUsers=0\" into a file in "
               "/etc/modprobe.d, and restart the machine";
    }
    std::string error = first_group(log, R"(^==ERROR== (.{1,200}))");
    error = error.empty() ? first_group(log, R"(^==WARNING== (No kernels .{1,200}))") : error;
    return error.empty() ? "Nsight Compute's ncu reported no counters"
                         : fmt::format("ncu says \"{}\"", error);
}

} // namespace espgrade
