#include "harness/task/case.hpp"

#include <algorithm>
#include <numeric>

namespace espgrade {

std::size_t CaseBuffer::elements() const {
    return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

std::vector<std::size_t> CaseBuffer::place_of(std::size_t index) const {
    std::vector<std::size_t> place(shape.size());
    index /= type.lanes;
    for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
        place[axis] = index % shape[axis];
    }
    return place;
}

std::size_t CaseBuffer::index_of(const std::vector<std::size_t>& place) const {
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        index = index * shape[axis] + place[axis];
    }
    return index * type.lanes;
}

std::size_t Case::output_elements() const {
    std::size_t elements = 0;
    for (const CaseBuffer& buffer : buffers) {
        elements += buffer.is_output() ? buffer.elements() : 0;
    }
    return elements;
}

std::size_t Case::stored_bytes() const {
    std::size_t bytes = 0;
    for (const CaseBuffer& buffer : buffers) {
        bytes += (buffer.has_input() ? buffer.bytes() : 0) + buffer.expected_bytes();
    }
    return bytes;
}

bool CaseSet::is_timed(const Case& test_case) const {
    return std::ranges::find(timed, test_case.name, &Case::name) != timed.end();
}

} // namespace espgrade
