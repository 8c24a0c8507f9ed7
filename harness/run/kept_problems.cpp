#include "harness/run/kept_problems.hpp"

#include "harness/run/call_memory.hpp"

namespace espgrade {
namespace {

Afterwards afterwards_of(const CaseBuffer& buffer) {
    if (!buffer.is_output()) {
        return buffer.role == BufferRole::input ? Afterwards::unchanged : Afterwards::anything;
    }
    if (buffer.type.kind != ElementKind::real) {
        return Afterwards::expected_bytes;
    }
    return buffer.type.bytes == sizeof(float) ? Afterwards::expected_floats
                                              : Afterwards::expected_doubles;
}

} // namespace

void KeptProblems::add(const SharedProblem& problem) {
    if (plans_.contains(problem)) {
        return;
    }
    const Layout layout = layout_of(problem->test_case);
    std::vector<KeptBuffer> buffers;
    for (std::size_t b = 0; b < layout.count; ++b) {
        const PlacedBuffer& placed = layout.buffers.at(b);
        buffers.push_back({placed.offset, placed.bytes, problem->inputs[b], problem->blank_word(b),
                           afterwards_of(problem->test_case.buffers[b]), problem->expected[b]});
    }
    plans_[problem] = keeper.store(buffers, layout.end);
}

} // namespace espgrade
