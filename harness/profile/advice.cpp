#include "harness/profile/advice.hpp"

#include "harness/profile/leads.hpp"

#include <fmt/core.h>

namespace espgrade {
namespace {

Advice advice_for(Lead lead, const SpeedEvidence& evidence) {
    if (!lead.place) {
        lead.place = place_named(evidence.line_at(lead.code_offset));
    }
    const Track track = evidence.platform.opencl ? Track::opencl : Track::cuda;
    const SlowCauseWords words = words_for(lead.cause);
    Advice advice{std::string(name_of(lead.cause)), in_track_words(track, words.title),
                  in_track_words(track, lead.evidence), in_track_words(track, words.action)};
    if (lead.cause == SlowCause::double_precision && evidence.build.python) {
        advice.action =
            "Stay with float32 where its precision is enough. In Numba, a literal such "
            "as 0.5, a float argument and an integer times a float32 are all float64, so "
            "wrap them in float32().";
    }
    for (const auto& [place, text] : lead.details) {
        advice.evidence += fmt::format("\n{}: {}",
                                       place ? fmt::format("{}:{}", place.file, place.line)
                                             : evidence.build.source_name,
                                       text);
    }
    if (lead.place) {
        advice.file = lead.place.file;
        advice.line = lead.place.line;
    }
    return advice;
}

} // namespace

std::vector<Advice> advice_from(const SpeedEvidence& evidence) {

    std::vector<Lead> leads;
    add_launch_leads(evidence, leads);
    add_code_leads(evidence, leads);
    std::erase_if(leads, [](const Lead& lead) { return !(lead.gain >= least_gain); });
    std::ranges::stable_sort(leads, std::greater{}, &Lead::gain);

    std::vector<Advice> advice;
    for (const Lead& lead : leads) {
        if (advice.size() < most_advice &&
            std::ranges::count(advice, name_of(lead.cause), &Advice::code) == 0) {
            advice.push_back(advice_for(lead, evidence));
        }
    }
    return advice;
}

Note as_hint(const Advice& advice) {
    const std::string place =
        advice.file && advice.line ? fmt::format(", at {}:{}", *advice.file, *advice.line) : "";
    return {NoteKind::hint, advice.code,
            fmt::format("{}{}. {}\n{}", advice.title, place, advice.evidence, advice.action)};
}

} // namespace espgrade
