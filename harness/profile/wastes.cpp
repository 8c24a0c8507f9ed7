#include "harness/profile/wastes.hpp"

#include "harness/judge/check.hpp"
#include "harness/support/tokens.hpp"

#include <fmt/core.h>
#include <set>

namespace espgrade {
namespace {

bool starts_loop(const Token& token) {
    return token.text == "for" || token.text == "while" || token.text == "do";
}

/// The last token of the loop that starts at `first`. Empty if it holds another loop, or vector
/// intrinsics.
std::optional<std::size_t> end_of_plain_loop(const std::vector<TokenAtLine>& tokens,
                                             std::size_t first) {
    int depth = 0;
    for (std::size_t i = first + 1; i < tokens.size() && !starts_loop(tokens[i].token) &&
                                    !tokens[i].token.text.starts_with("_mm");
         ++i) {
        const std::string_view text = tokens[i].token.text;
        depth += text == "(" || text == "{" ? 1 : text == ")" || text == "}" ? -1 : 0;
        if (depth <= 0 && (text == "}" || text == ";")) {
            return i;
        }
    }
    return std::nullopt;
}

/// The loops that hold no other loop and no vector intrinsics, as their first and last lines.
std::vector<std::pair<int, int>> plain_inner_loops(std::string_view source) {
    const std::vector<TokenAtLine> tokens = tokens_with_lines(source);
    std::vector<std::pair<int, int>> loops;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (const std::optional<std::size_t> end =
                starts_loop(tokens[i].token) ? end_of_plain_loop(tokens, i) : std::nullopt) {
            loops.emplace_back(tokens[i].line, tokens[*end].line);
        }
    }
    return loops;
}

/// g++'s reason in plain words, where it is one of the usual ones.
std::string plain_reason(const std::string& reason) {
    constexpr std::array<std::pair<const char*, const char*>, 7> usual{{
        {"control flow", "it has a branch, or calls a function that may set errno"},
        {"function call", "it calls a function"},
        {"clobbers memory", "it calls a function"},
        {"number of iterations", "the number of its rounds is not known when it starts"},
        {"dependence", "one round may need what another writes"},
        {"access pattern", "it does not go through memory in order"},
        {"unsupported use", "each round needs the result of the one before"},
    }};
    for (const auto& [words, plain] : usual) {
        if (contains(reason, words)) {
            return plain;
        }
    }
    return fmt::format("g++ says \"{}\"", reason.substr(0, reason.find_first_of(":.")));
}

} // namespace

std::vector<Waste> access_wastes(const Platform& emulator, const Module& build, const Case& traced,
                                 const std::vector<Finding>& findings) {
    // For each kind of waste, the emulator first sends its share of the traffic, and then its
    // places.
    std::vector<Waste> wastes;
    for (const Finding& finding : findings) {
        const std::optional<SlowCause> cause = enum_named<SlowCause>(finding.code);
        if (!cause) {
            continue;
        }
        if (wastes.empty() || wastes.back().cause != *cause) {
            wastes.push_back(
                {*cause, fmt::format("{} This was seen in case {}.", finding.text, traced.name)});
            continue;
        }
        const LineFinding found{place_named(source_line(emulator, build, finding.code_offsets[0])),
                                replace_all(finding.text, "{0}: ", "")};
        if (std::ranges::none_of(wastes.back().lines, [&](const LineFinding& known) {
                return known.place == found.place && known.text == found.text;
            })) {
            wastes.back().lines.push_back(found);
        }
    }
    return wastes;
}

std::optional<std::vector<Waste>> trace_on_emulator(const JudgeContext& context,
                                                    const Sources& sources) {
    constexpr Seconds patience{3};
    const std::vector<Case> small = small_cases(context.assignment);
    const Case* traced = traced_case(small);
    if (traced == nullptr) {
        return std::nullopt;
    }
    try {
        const Platform emulator(
            context.assignment,
            {.emulate = true, .protection = context.platform.sandbox.protection()});
        // nvcc has accepted the file already, and as a further build it is not asked again.
        const Build build = emulator.backend->compile({.platform = emulator,
                                                       .assignment = context.assignment,
                                                       .sources = sources,
                                                       .macros = traced->macros,
                                                       .is_further_build = true});
        const auto* module = std::get_if<Module>(&build);
        if (module == nullptr || !module->doubt.empty()) {
            return std::nullopt;
        }
        WorkerProcess worker(emulator, context.assignment.limits, *module, {traced, 1},
                             {.is_timed = false});
        const Call call = worker.call(*context.problems.solved(*traced), patience,
                                      {.emulation = Emulation::traced});
        return call.early_exit
                   ? std::nullopt
                   : std::optional(access_wastes(emulator, *module, *traced, call.findings));
    } catch (const MachineError&) {
        return std::nullopt;
    }
}

std::optional<Waste> scalar_loops(const SpeedEvidence& evidence, std::string_view report) {
    // g++ gives the line of some statement in the loop, and then the reason.
    std::set<Place> vectorised;
    std::map<Place, std::string> reasons;
    Place refused;
    for (const std::string_view line : split(report, '\n')) {
        const auto groups =
            contains(line, "vectorize") || contains(line, "clobbers")
                ? search_lines(
                      line, R"(^(.+):(\d+):\d+: (?:missed|optimized): +(?:not vectorized: )?(.*))")
                : std::nullopt;
        if (!groups) {
            continue;
        }
        const Place place =
            place_named(student_place(evidence.build, groups->at(1), groups->at(2)));
        if (const std::string& words = groups->at(3); words.starts_with("loop vectorized")) {
            vectorised.insert(place);
        } else if (words == "couldn't vectorize loop") {
            refused = place;
        } else if (refused) {
            reasons.try_emplace(std::exchange(refused, {}), words);
        }
    }
    constexpr std::size_t most_loops = 8;
    Waste waste{SlowCause::not_vectorised,
                "The compiler has left these innermost loops to work on one number at a time. What "
                "each of them costs was not measured."};
    for (const SourceFile& file : evidence.sources) {
        const std::string name = evidence.name_in_places(file);
        for (const auto& [first, last] : plain_inner_loops(file.text)) {
            const auto reason = reasons.lower_bound({name, first});
            const Place end{name, last};
            if (reason != reasons.end() && reason->first <= end &&
                vectorised.lower_bound({name, first}) == vectorised.upper_bound(end) &&
                waste.lines.size() < most_loops) {
                waste.lines.push_back({{name, first}, plain_reason(reason->second) + '.'});
            }
        }
    }
    return waste.lines.empty() ? std::nullopt : std::optional(std::move(waste));
}

} // namespace espgrade
