#include "harness/judge/wrong_answer_picture.hpp"

#include <fmt/format.h>

namespace espgrade {
namespace {

/// An output as a stack of flat pictures, with one or more numbers at each point.
struct PictureShape {
    std::vector<std::size_t> extents; ///< The last two are the rows and the columns.
    std::size_t channels = 1;
};

PictureShape picture_shape(const CaseBuffer& buffer) {
    PictureShape shape{buffer.shape, buffer.type.lanes};
    // Bytes in the shape [rows, columns, 3] are colours, just as uchar3 is.
    if (buffer.type.format == NumberFormat::uint8 && shape.channels == 1 &&
        shape.extents.size() == 3 && (shape.extents.back() == 3 || shape.extents.back() == 4)) {
        shape.channels = shape.extents.back();
        shape.extents.pop_back();
    }
    return shape;
}

/// The value that stands for white, or nothing if the output is not an image.
std::optional<double> white_level(const Task& task, const OutputView& output,
                                  std::size_t channels) {
    // Bytes that stay below this are rather counts or states, and would all look black.
    constexpr double darkest_image = 64;
    double least = 0;
    double most = 0;
    for (std::size_t i = 0; i < output.size(); ++i) {
        least = std::min(least, output.expected(i));
        most = std::max(most, output.expected(i));
    }
    if (output.buffer.type.format == NumberFormat::uint8 && channels != 2) {
        return most >= darkest_image ? std::optional(255.0) : std::nullopt;
    }
    const bool is_called_image = contains(task.result, "image") || contains(task.result, "picture");
    return is_called_image && channels != 2 && least == 0 && std::isfinite(most)
               ? std::optional(std::max(most, 1.0))
               : std::nullopt;
}

/// As Slice holds a colour.
float packed_colour(const std::function<double(std::size_t)>& value, std::size_t first,
                    std::size_t channels, double white) {
    int colour = 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const double share = value(first + (channels > 1 ? channel : 0)) / white;
        colour = 256 * colour +
                 static_cast<int>(std::lround(share > 0 ? 255 * std::min(share, 1.0) : 0));
    }
    return static_cast<float>(colour);
}

std::string slice_title(const WrongAnswer& wrong, const std::vector<std::size_t>& corner,
                        std::size_t extent) {
    const auto range = [&](std::size_t first) {
        return fmt::format("{}–{}", first, first + extent - 1);
    };
    const std::string columns = range(corner.back());
    const std::string rows = range(corner[corner.size() - 2]);
    const Case& test_case = wrong.problem->test_case;
    if (corner.size() == 3) {
        return fmt::format("Case {}, slice z = {}: x {} across, y {} down", test_case.name,
                           corner[0], columns, rows);
    }
    return fmt::format("Case {}, {}{}: columns {} across, rows {} down", test_case.name,
                       test_case.buffers[wrong.mismatch.buffer].name,
                       corner.size() == 2 ? "" : fmt::format("[{}][{}]", corner[0], corner[1]),
                       columns, rows);
}

/// The worst number in a square of points, or the very first if all are right.
std::size_t worst_in_square(const OutputView& output, const PictureShape& shape,
                            std::size_t first_point, std::size_t side) {
    std::size_t worst = first_point * shape.channels;
    for (std::size_t row = 0; row < side; ++row) {
        const std::size_t start = (first_point + row * shape.extents.back()) * shape.channels;
        for (std::size_t i = start; i < start + side * shape.channels; ++i) {
            worst = output.error_ratio(i) > std::max(output.error_ratio(worst), 1.0) ? i : worst;
        }
    }
    return worst;
}

} // namespace

std::size_t slice_side(const WrongAnswer& wrong) {
    constexpr std::size_t widest = 65;
    const std::vector<std::size_t> extents =
        picture_shape(wrong.problem->test_case.buffers[wrong.mismatch.buffer]).extents;
    return extents.size() < 2 || !wrong.mismatch.objection.empty()
               ? 0
               : std::min({extents.back(), extents[extents.size() - 2], widest});
}

Slice worst_slice(const Task& task, const WrongAnswer& wrong) {
    const OutputView output(*wrong.problem, wrong.outputs, wrong.mismatch.buffer);
    const PictureShape shape = picture_shape(output.buffer);
    const std::vector<std::size_t>& extents = shape.extents;
    const std::optional<double> white = white_level(task, output, shape.channels);
    const std::size_t side = slice_side(wrong);
    const std::size_t across = extents.size() - 1;
    const std::size_t down = across - 1;
    // An image is scaled down, since nobody would recognise a small piece of it.
    const std::size_t step = white ? std::min(extents[across], extents[down]) / side : 1;
    const std::size_t extent = side * step;

    std::vector<std::size_t> corner = output.buffer.place_of(wrong.mismatch.worst_index);
    corner.resize(extents.size());
    for (const std::size_t axis : {down, across}) {
        corner[axis] =
            std::min(corner[axis] - std::min(corner[axis], extent / 2), extents[axis] - extent);
    }
    const std::size_t first_point = CaseBuffer{.shape = extents}.index_of(corner);

    Slice slice{.title = slice_title(wrong, corner, extent),
                .side = static_cast<int>(side),
                .is_image = white.has_value()};
    for (std::size_t cell = 0; cell < side * side; ++cell) {
        const std::size_t worst = worst_in_square(
            output, shape, first_point + step * (cell / side * extents[across] + cell % side),
            step);
        const auto shown = [&](const std::function<double(std::size_t)>& value) {
            return white ? packed_colour(value, worst - worst % shape.channels, shape.channels,
                                         *white)
                         : static_cast<float>(value(worst - worst % shape.channels +
                                                    wrong.mismatch.worst_index % shape.channels));
        };
        slice.expected.push_back(shown([&](std::size_t i) { return output.expected(i); }));
        slice.got.push_back(
            shown([&](std::size_t i) { return output.is_free(i) ? 0 : output.got(i); }));
        slice.error.push_back(static_cast<float>(output.error_ratio(worst)));
    }
    return slice;
}

} // namespace espgrade
