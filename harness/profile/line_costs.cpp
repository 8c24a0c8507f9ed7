#include "harness/profile/line_costs.hpp"

#include "harness/support/tokens.hpp"

#include <set>

namespace espgrade {
namespace {

/// Whether the opcode, without its modifiers, is one of these.
bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
    const std::string_view opcode = instruction.opcode();
    return std::ranges::count(opcodes, opcode.substr(0, opcode.find('.'))) > 0;
}

bool loads_from_afar(const Instruction& instruction) {
    return is_one_of(instruction, {"LDG", "LD", "LDL", "LDGSTS", "ATOMG", "ATOM", "TEX", "TLD"});
}

bool takes_short_way(const Instruction& instruction) {
    return is_one_of(instruction, {"LDS", "LDSM", "ATOMS", "MUFU", "SHFL", "LDC", "F2F", "I2F",
                                   "F2I", "S2R", "DADD", "DMUL", "DFMA"});
}

/// The numbers of the registers that an instruction names. What it writes comes first.
std::vector<int> registers_in(const Instruction& instruction) {
    std::vector<int> registers;
    for (const Token& token : tokenize(instruction.operation(), Directives::split)) {
        if (token.text.starts_with('R') && token.text.size() <= 4 &&
            is_whole_number(token.text.substr(1))) {
            registers.push_back(std::stoi(std::string(token.text.substr(1))));
        }
    }
    return registers;
}

/// A warp stalls at the instruction that needs a result, but the one that makes the result is to
/// blame. This finds the nearest one before `waiting` that writes one of its registers, or else the
/// nearest of the right kind.
std::size_t awaited_instruction(const Instructions& code, std::size_t waiting,
                                bool (*is_of_kind)(const Instruction&)) {
    constexpr std::size_t farthest = 400;
    const std::vector<int> needed = registers_in(code[waiting]);
    std::optional<std::size_t> nearest;
    for (std::size_t i = waiting; i-- > waiting - std::min(waiting, farthest);) {
        if (!is_of_kind(code[i])) {
            continue;
        }
        nearest = nearest.value_or(i);
        const std::vector<int> written = registers_in(code[i]);
        const int width = contains(code[i].opcode(), ".128")  ? 4
                          : contains(code[i].opcode(), ".64") ? 2
                                                              : 1;
        if (!written.empty() && std::ranges::any_of(needed, [&](int own) {
                return own >= written.front() && own < written.front() + width;
            })) {
            return i;
        }
    }
    return nearest.value_or(waiting);
}

/// Each instruction's share of the kernel's time. In a cycle either an instruction starts, or all
/// warps stall. A stall costs nothing while another warp can go on, so the stalls together get only
/// the share of the cycles in which nothing started.
std::vector<double> instruction_shares(const Instructions& code, const Counters& counters) {
    double all_issued = 0;
    double all_stalled = 0;
    for (const auto& [index, own] : counters.samples) {
        all_issued += own.issued;
        all_stalled += own.awaiting_global + own.awaiting_shared + own.awaiting_stores +
                       own.at_barrier + own.otherwise_stalled;
    }
    const double busy = counters.issue_load;
    const double for_issue = all_issued > 0 ? busy / all_issued : 0;
    const double for_stall = all_stalled > 0 ? (1 - busy) / all_stalled : 0;

    std::vector<double> shares(code.size());
    for (const auto& [index, own] : counters.samples) {
        if (index >= code.size()) {
            break;
        }
        shares[index] += for_issue * own.issued + for_stall * own.otherwise_stalled;
        const auto blame = [&, waiting = index](double samples,
                                                bool (*is_of_kind)(const Instruction&)) {
            if (samples > 0) {
                shares[awaited_instruction(code, waiting, is_of_kind)] += for_stall * samples;
            }
        };
        blame(own.awaiting_global, loads_from_afar);
        blame(own.awaiting_shared, takes_short_way);
        blame(own.awaiting_stores, [](const Instruction& earlier) {
            return is_one_of(earlier, {"STG", "ST", "STL", "RED", "REDG"});
        });
        blame(own.at_barrier,
              [](const Instruction& earlier) { return is_one_of(earlier, {"BAR"}); });
    }
    return shares;
}

/// What the arithmetic of each line is for, if it is more than the usual. Only the PTX shows that:
/// a power or a division becomes many ordinary machine instructions, and so does an access to a
/// small array if the compiler picks the element out of its registers.
std::map<Place, SlowCause> costly_arithmetic(const Instructions& ptx,
                                             const SpeedEvidence& evidence) {
    const std::set<Place> powers = lines_with_powers(evidence);
    const bool needs_doubles =
        std::ranges::any_of(evidence.test_case.buffers, [](const CaseBuffer& buffer) {
            return buffer.type.is_real() && buffer.type.bytes == sizeof(double);
        });
    std::map<Place, SlowCause> causes;
    for (const Instruction& instruction : ptx) {
        const std::optional<SlowCause> cause = cause_of_ptx(instruction, powers);
        if (cause && instruction.place && cause != SlowCause::atomics &&
            (cause != SlowCause::double_precision || !needs_doubles)) {
            SlowCause& known = causes.try_emplace(instruction.place, *cause).first->second;
            known = std::min(known, *cause);
        }
    }
    return causes;
}

SlowCause cause_of_machine_code(const Instruction& instruction,
                                const std::map<Place, SlowCause>& arithmetic,
                                const SpeedEvidence& evidence) {
    const auto if_found = [&](SlowCause waste, SlowCause otherwise) {
        const Waste* found = evidence.waste(waste);
        return found != nullptr &&
                       std::ranges::count(found->lines, instruction.place, &LineFinding::place) > 0
                   ? waste
                   : otherwise;
    };
    if (is_one_of(instruction, {"LDL", "STL"})) {
        return SlowCause::local_memory;
    }
    if (is_one_of(instruction, {"ATOM", "ATOMG", "ATOMS", "RED", "REDG"})) {
        return if_found(SlowCause::contended_atomics, SlowCause::atomics);
    }
    if (is_one_of(instruction, {"LDS", "LDSM", "STS"})) {
        return if_found(SlowCause::bank_conflicts, SlowCause::shared_memory);
    }
    if (loads_from_afar(instruction) || is_one_of(instruction, {"STG", "ST"})) {
        return if_found(SlowCause::uncoalesced, SlowCause::global_memory);
    }
    if (is_one_of(instruction, {"BAR"})) {
        return SlowCause::barrier;
    }
    if (const auto found = arithmetic.find(instruction.place); found != arithmetic.end()) {
        return found->second;
    }
    return is_one_of(instruction, {"MUFU"}) ? SlowCause::special_functions : SlowCause::arithmetic;
}

/// About how many plain accesses' worth of work this one gives the memory system, or 0 if it does
/// not go there.
double weight_in_memory_queue(const Instruction& instruction, SlowCause cause) {
    switch (is_one_of(instruction, {"ATOMS"}) ? SlowCause::shared_memory : cause) {
    case SlowCause::global_memory:
        return 1;
    case SlowCause::atomics:
        return 4;
    case SlowCause::uncoalesced:
        return 8;
    case SlowCause::contended_atomics:
        return 32;
    default:
        return 0;
    }
}

/// All accesses to global memory share one queue. A wasteful one fills it, and then a sound load
/// behind it does the waiting. So this moves time from the sound accesses to the wasteful ones, by
/// how much of the queue's work is their waste.
void blame_wasteful_accesses(const KernelEvidence& kernel, const Counters& counters,
                             const std::vector<SlowCause>& causes, std::vector<double>& shares) {
    std::map<std::size_t, double> waste;
    double all_work = 0;
    for (const auto& [index, samples] : counters.samples) {
        if (const double weight =
                index < shares.size()
                    ? weight_in_memory_queue(kernel.machine_code[index], causes[index])
                    : 0;
            weight > 0) {
            all_work += weight * samples.issued;
            waste[index] = (weight - 1) * samples.issued;
        }
    }
    double all_waste = 0;
    for (const auto& [index, own] : waste) {
        all_waste += own;
    }
    if (all_waste == 0) {
        return;
    }
    double moved = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const double own =
            causes[i] == SlowCause::global_memory ? shares[i] * all_waste / all_work : 0;
        shares[i] -= own;
        moved += own;
    }
    for (const auto& [index, own] : waste) {
        shares[index] += moved * own / all_waste;
    }
}

} // namespace

std::set<Place> lines_with_powers(const SpeedEvidence& evidence) {
    std::set<Place> places;
    for (const SourceFile& file : evidence.sources) {
        for (const auto& [token, line] : tokens_with_lines(file.text)) {
            if (token.text == "pow" || token.text == "powf") {
                places.insert({evidence.name_in_places(file), line});
            }
        }
    }
    return places;
}

std::optional<SlowCause> cause_of_ptx(const Instruction& instruction,
                                      const std::set<Place>& powers) {
    const std::string_view opcode = instruction.opcode();
    if (is_one_of(instruction, {"atom", "red"})) {
        return SlowCause::atomics;
    }
    // Older toolkits end each powf in ex2, as they do expf. Newer ones test the exponent against
    // 152.
    if ((is_one_of(instruction, {"ex2"}) && powers.contains(instruction.place)) ||
        contains(instruction.text, "accurate_pow") ||
        (opcode.starts_with("setp.gt.") && contains(instruction.text, "0f43180000"))) {
        return SlowCause::pow_in_loop;
    }
    if (opcode.starts_with("ld.local") || opcode.starts_with("st.local")) {
        return SlowCause::local_memory;
    }
    if ((contains(opcode, ".f64") && !is_one_of(instruction, {"ld", "st", "mov"})) ||
        is_one_of(instruction, {"DADD", "DMUL", "DFMA"})) {
        return SlowCause::double_precision;
    }
    if (is_one_of(instruction, {"div", "rem", "rcp", "sqrt"}) && !contains(opcode, ".approx")) {
        return SlowCause::division;
    }
    return std::nullopt;
}

std::vector<LineCost> line_costs(const KernelEvidence& kernel, const SpeedEvidence& evidence) {
    if (!kernel.counters) {
        return {};
    }
    // Python's libraries leave no PTX. Of the costly arithmetic, machine code shows only doubles.
    const std::map<Place, SlowCause> arithmetic =
        costly_arithmetic(evidence.build.python ? kernel.machine_code : kernel.ptx, evidence);
    const std::vector<SlowCause> causes =
        mapped<SlowCause>(kernel.machine_code, [&](const Instruction& instruction) {
            return cause_of_machine_code(instruction, arithmetic, evidence);
        });
    std::vector<double> shares = instruction_shares(kernel.machine_code, *kernel.counters);
    blame_wasteful_accesses(kernel, *kernel.counters, causes, shares);

    std::map<std::pair<Place, SlowCause>, double> sums;
    for (std::size_t i = 0; i < shares.size(); ++i) {
        if (shares[i] > 0) {
            sums[{kernel.machine_code[i].place, causes[i]}] += shares[i];
        }
    }
    std::vector<LineCost> costs = mapped<LineCost>(sums, [](const auto& sum) {
        return LineCost{sum.first.first, sum.first.second, sum.second};
    });
    std::ranges::stable_sort(costs, std::greater{}, &LineCost::share);
    return costs;
}

} // namespace espgrade
