// Hypotheses about which atoms were summed, and by what formula.
#include "reference/coulomb/causes/hypotheses.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace espgrade {
namespace {

/// How many of `atoms`, from the first on, give the student's map. Never all of them.
std::optional<std::size_t> summed_count(const MapSample& sample, std::vector<sAtom> atoms) {
    constexpr std::size_t most_probes = 16;
    std::vector<double> misfit(atoms.size());
    for (const std::size_t index :
         std::span(sample.indices).first(std::min(sample.indices.size(), most_probes))) {
        double sum = 0;
        for (std::size_t count = 0; count < atoms.size(); ++count) {
            misfit[count] += std::abs(sample.wrong.map[index] - sum);
            sum += atoms[count].w / sample.distance(index, atoms[count]);
        }
    }
    atoms.resize(sample.is_blank ? 0 : std::ranges::min_element(misfit) - misfit.begin());
    if (sample.is_blank || sample.answers({atoms, sample.problem.grid})) {
        return atoms.size();
    }
    return std::nullopt;
}

struct Law {
    const char* code;
    const char* mistake;
    double (*term)(double charge, double distance);
};

constexpr std::array other_laws{
    Law{"inverse_square", "the root is missing: the map is the sum of w / r², not of w / r",
        [](double w, double r) { return w / (r * r); }},
    Law{"times_distance", "a root and its reciprocal are mixed up: the map is the sum of w · r",
        [](double w, double r) { return w * r; }},
    Law{"charges_ignored", "the charges are ignored: the map is the sum of 1 / r",
        [](double, double r) { return 1 / r; }},
    Law{"signs_ignored", "the charges' signs are lost: the map is the sum of |w| / r",
        [](double w, double r) { return std::abs(w) / r; }}};

struct Reach {
    double least = 0;
    double most = INFINITY;
};

/// The cut-offs that would give the student's value at one point; none if least > most.
Reach fitting_cutoffs(const MapSample& sample, std::size_t index) {
    std::vector<std::pair<double, float>> by_distance;
    by_distance.reserve(sample.problem.atoms.size() + 1);
    for (const sAtom& atom : sample.problem.atoms) {
        by_distance.emplace_back(sample.distance(index, atom), atom.w);
    }
    std::ranges::sort(by_distance);
    by_distance.emplace_back(INFINITY, 0);

    Reach reach{INFINITY, 0};
    double sum = 0;
    double farthest_summed = 0;
    for (const auto& [distance, charge] : by_distance) {
        if (std::abs(sample.wrong.map[index] - sum) <= sample.expected_at(index).tolerance) {
            reach = {std::min(reach.least, farthest_summed), distance};
        }
        sum += charge / distance;
        farthest_summed = distance;
    }
    return reach;
}

} // namespace

std::optional<Cause> last_atoms_missing(const MapSample& sample) {
    const std::size_t all = sample.problem.atoms.size();
    const std::optional<std::size_t> summed = summed_count(sample, sample.problem.atoms);
    if (!summed) {
        return std::nullopt;
    }
    return Cause{"last_atoms_missing",
                 fmt::format("Likely the last atoms are missing: the map of case {} is that of "
                             "only the first {} of its {} atoms. {}",
                             sample.wrong.case_name, *summed, all,
                             *summed + 1 == all
                                 ? "Look at the loop's upper bound."
                                 : "Look at what happens to the atoms after a full chunk.")};
}

std::optional<Cause> first_atoms_missing(const MapSample& sample) {
    const std::vector<sAtom>& atoms = sample.problem.atoms;
    const std::optional<std::size_t> summed = summed_count(sample, {atoms.rbegin(), atoms.rend()});
    if (!summed) {
        return std::nullopt;
    }
    if (*summed + 1 == atoms.size()) {
        return Cause{"first_atom_missing",
                     "Likely the first atom is missing: the map is that of all the others."};
    }
    return Cause{"only_last_chunk",
                 fmt::format("Likely only the last chunk counts: the map of case {} is that of the "
                             "last {} of its {} atoms. Does each chunk overwrite the sum so far?",
                             sample.wrong.case_name, *summed, atoms.size())};
}

std::optional<Cause> constant_factor(const MapSample& sample) {
    const std::size_t clearest = std::ranges::max(sample.indices, {}, [&](std::size_t index) {
        const MapSample::Prediction expected = sample.expected_at(index);
        return std::abs(expected.value) / expected.tolerance;
    });
    const double factor = sample.wrong.map[clearest] / sample.expected_at(clearest).value;
    const bool fits = sample.follows([&](std::size_t index) -> MapSample::Prediction {
        const MapSample::Prediction expected = sample.expected_at(index);
        return {factor * expected.value, 2 * std::abs(factor) * expected.tolerance};
    });
    const auto is_near = [&](double value) { return std::abs(factor / value - 1) < 0.002; };
    if (!fits || is_near(1)) {
        return std::nullopt;
    }
    if (is_near(-1)) {
        return Cause{"wrong_sign", "Likely the sign is wrong: the map is the right one times −1."};
    }
    const bool is_physical = is_near(8.98755e9) || is_near(0.25 * std::numbers::inv_pi) ||
                             is_near(14.39965) || is_near(332.06);
    return Cause{"constant_factor",
                 fmt::format("Likely there is a factor too many: the map of case {} is the right "
                             "one times {:.4g}.{}",
                             sample.wrong.case_name, factor,
                             is_physical ? " The assignment leaves 1/4πε₀ out." : "")};
}

std::optional<Cause> other_law(const MapSample& sample) {
    for (const Law& law : other_laws) {
        const bool fits = sample.follows([&](std::size_t index) {
            MapSample::Prediction sum{0, 0};
            for (const sAtom& atom : sample.problem.atoms) {
                const double term = law.term(atom.w, sample.distance(index, atom));
                sum = {sum.value + term, sum.tolerance + 2e-3 * std::abs(term)};
            }
            return sum;
        });
        if (fits) {
            return Cause{law.code, fmt::format("Likely {}.", law.mistake)};
        }
    }
    return std::nullopt;
}

std::optional<Cause> far_atoms_cut_off(const MapSample& sample) {
    constexpr double rounding = 1.0001;
    Reach reach;
    for (const std::size_t index : sample.indices) {
        const Reach here = fitting_cutoffs(sample, index);
        reach = {std::max(reach.least, here.least), std::min(reach.most, here.most)};
        if (reach.least > reach.most * rounding) {
            return std::nullopt;
        }
    }
    return Cause{"cutoff", fmt::format("Likely far atoms are cut off: the map is that of the atoms "
                                       "within {:.3g} of each point. 1 / r falls too slowly for "
                                       "any to be left out.",
                                       reach.most)};
}

} // namespace espgrade
