#pragma once

#include <span>
#include <string>

namespace espgrade {

/// How one point is drawn.
struct Shade {
    char glyph;
    int red;
    int green;
    int blue;
};

/// Blue for negative values and orange for positive, which colour-blind readers can tell apart.
class ColourScale {
public:
    explicit ColourScale(std::span<const float> values);

    [[nodiscard]] Shade shade(float value) const;

private:
    float full_strength_;
};

/// A square of values, row by row from the bottom, as the bytes of a PNG file.
std::string square_as_png(std::span<const float> values, int side);

} // namespace espgrade
