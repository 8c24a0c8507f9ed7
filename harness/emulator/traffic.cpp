#include "harness/emulator/traffic.hpp"

#include "harness/emulator/request_cost.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace espgrade::emulator {
namespace {

constexpr std::size_t traced_warps_of_a_launch = 16;
constexpr std::size_t most_accesses_of_a_lane = 512;
constexpr std::size_t most_accesses_of_a_call = 600'000;

enum class Memory : std::uint8_t { global, shared, atomic };

/// A place in the code, with what it does there.
struct Instruction {
    Site site;
    const Buffer* buffer;
    Memory memory;
    bool writes;

    auto operator<=>(const Instruction&) const = default;
};

struct WarpTrace {
    /// For each lane, in their order.
    std::map<Instruction, std::array<std::vector<Extent>, warp_size>> accesses;
    std::array<std::size_t, warp_size> seen{}; ///< With those past the limit.
};

/// An instruction's requests in a call, scaled up to all warps.
struct Tally {
    double taken = 0;
    double wasted = 0;
    RequestCost worst;
};

uint3 traced_grid{};
std::size_t warps_in_block = 0;
std::size_t warps_per_trace = 1;
std::size_t traced_accesses = 0;
std::map<unsigned, WarpTrace> traces;
std::map<Instruction, Tally> tallies;

/// If they do not, some skip it in a loop, and there is no telling which accesses go together.
bool pass_equally_often(const std::array<std::vector<Extent>, warp_size>& lanes, std::size_t most) {
    return std::ranges::all_of(lanes, [&](const std::vector<Extent>& own) {
        return own.empty() || own.size() + 1 >= most;
    });
}

RequestCost cost_of_request(Memory memory, const std::array<std::vector<Extent>, warp_size>& lanes,
                            std::size_t n, const ByteSet& nearby) {
    std::vector<Extent> extents;
    ByteSet request;
    for (const std::vector<Extent>& own : lanes) {
        if (n < own.size()) {
            request.add(extents.emplace_back(own[n]));
        }
    }
    return memory == Memory::global   ? global_cost(request, nearby)
           : memory == Memory::shared ? shared_cost(request, nearby)
                                      : atomic_cost(extents);
}

void weigh(const WarpTrace& warp) {
    std::map<std::tuple<const Buffer*, bool, std::size_t>, ByteSet> nearby;
    for (const auto& [instruction, lanes] : warp.accesses) {
        for (const std::vector<Extent>& own : lanes) {
            for (std::size_t n = 0; n < own.size(); ++n) {
                nearby[{instruction.buffer, instruction.writes, n}].add(own[n]);
            }
        }
    }
    const double scale =
        static_cast<double>(warps_per_trace) *
        std::max(1.0, static_cast<double>(std::ranges::max(warp.seen)) / most_accesses_of_a_lane);
    for (const auto& [instruction, lanes] : warp.accesses) {
        const std::size_t requests = std::ranges::max(lanes, {}, &std::vector<Extent>::size).size();
        const bool is_sure = pass_equally_often(lanes, requests);
        Tally& tally = tallies[instruction];
        for (std::size_t n = 0; n < requests; ++n) {
            const RequestCost cost = cost_of_request(
                instruction.memory, lanes, n, nearby[{instruction.buffer, instruction.writes, n}]);
            tally.taken += scale * (is_sure ? cost.taken : cost.needed);
            if (const int waste = cost.taken - cost.needed; is_sure && waste > 0) {
                tally.wasted += scale * waste;
                tally.worst = waste > tally.worst.taken - tally.worst.needed ? cost : tally.worst;
            }
        }
    }
}

std::string evidence(const Instruction& instruction, RequestCost worst) {
    const char* name = instruction.buffer->name != nullptr ? instruction.buffer->name : "a buffer";
    const char* use = instruction.writes ? "write to" : "read of";
    switch (instruction.memory) {
    case Memory::global:
        return fmt::format("{{0}}: a warp's {} {} touches up to {} sectors of 32 bytes, where {} "
                           "would hold its data.",
                           use, name, worst.taken, worst.needed);
    case Memory::shared:
        return fmt::format(
            "{{0}}: a warp's {} {} takes up to {} passes through the banks of shared "
            "memory, where {} would do.",
            use, name, worst.taken, worst.needed);
    case Memory::atomic:
        break;
    }
    return fmt::format("{{0}}: up to {} lanes of a warp aim an atomic at one address in {}.",
                       worst.taken, name);
}

} // namespace

void plan_traces(dim3 blocks, dim3 threads) {
    traced_grid = blocks;
    warps_in_block = (static_cast<std::size_t>(volume(threads)) + warp_size - 1) / warp_size;
    // Odd, or it would always be the same warp of its block.
    warps_per_trace =
        static_cast<std::size_t>(volume(blocks)) * warps_in_block / traced_warps_of_a_launch | 1;
}

void select_traced_warp(uint3 block, unsigned warp) {
    const std::size_t rank =
        (std::size_t{block.z} * traced_grid.y + block.y) * traced_grid.x + block.x;
    is_traced_warp = emulation == Emulation::traced && traced_accesses < most_accesses_of_a_call &&
                     (rank * warps_in_block + warp) % warps_per_trace == warps_per_trace / 2;
}

void trace(const Access& access, const Buffer& buffer) {
    constexpr std::size_t largest_structure = 64;
    if (access.bytes > largest_structure || buffer.space == Space::constant) {
        return;
    }
    const unsigned lane = ordering.thread % warp_size;
    WarpTrace& warp = traces[ordering.thread / warp_size];
    if (++warp.seen[lane] > most_accesses_of_a_lane) {
        return;
    }
    const Memory memory = access.use == Use::atomic       ? Memory::atomic
                          : buffer.space == Space::shared ? Memory::shared
                                                          : Memory::global;
    std::vector<Extent>& own = warp.accesses[{access.site, &buffer, memory, access.writes()}][lane];
    const auto address = reinterpret_cast<std::uintptr_t>(access.address);
    // nvcc knows how shared memory is aligned, and turns a loop over neighbours into wide accesses.
    if (memory == Memory::shared && !own.empty() && address % ByteSet::piece_bytes != 0 &&
        own.back().address + own.back().bytes == address) {
        own.back().bytes += access.bytes;
    } else {
        own.push_back({address, access.bytes});
    }
}

void weigh_traces() {
    for (const auto& [index, warp] : traces) {
        weigh(warp);
        traced_accesses +=
            warp_size * std::min(most_accesses_of_a_lane, std::ranges::max(warp.seen));
    }
    traces.clear();
}

void report_traffic() {
    constexpr double least_share = 0.25;
    constexpr int most_places = 4;
    constexpr std::array codes{uncoalesced_code, bank_conflicts_code, contended_atomics_code};
    double total = 0;
    std::map<Memory, double> wasted;
    std::vector<std::pair<Instruction, Tally>> worst_first(tallies.begin(), tallies.end());
    for (const auto& [instruction, tally] : worst_first) {
        total += tally.taken;
        wasted[instruction.memory] += tally.wasted;
    }
    std::ranges::sort(worst_first, std::greater{}, [&](const auto& entry) {
        return std::pair(wasted[entry.first.memory], entry.second.wasted);
    });
    std::map<Memory, int> places;
    for (const auto& [instruction, tally] : worst_first) {
        const double share = wasted[instruction.memory] / total;
        if (tally.wasted == 0 || share < least_share ||
            ++places[instruction.memory] > most_places) {
            continue;
        }
        const char* code = codes.at(static_cast<std::size_t>(instruction.memory));
        report(code,
               fmt::format("About {:.0f}% of the memory transactions are for {}.", 100 * share,
                           instruction.memory == Memory::global ? "accesses that are not coalesced"
                           : instruction.memory == Memory::shared
                               ? "bank conflicts"
                               : "atomics that have to take turns"),
               nullptr);
        report_again(code, evidence(instruction, tally.worst), instruction.site);
    }
    tallies.clear();
    traced_accesses = 0;
}

} // namespace espgrade::emulator
