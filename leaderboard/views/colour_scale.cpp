#include "leaderboard/views/colour_scale.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace espgrade {
namespace {

/// A few peaks would wash out everything else, so the scale ends below them.
float ninth_decile(std::span<const float> values) {
    std::vector<float> sizes;
    for (const float value : values) {
        if (std::isfinite(value)) {
            sizes.push_back(std::abs(value));
        }
    }
    std::ranges::sort(sizes);
    return std::max(sizes.empty() ? 0 : sizes[sizes.size() * 9 / 10], 1e-30F);
}

} // namespace

ColourScale::ColourScale(std::span<const float> values) : full_strength_(ninth_decile(values)) {}

Shade ColourScale::shade(float value) const {
    if (!std::isfinite(value)) {
        return {'?', 0, 0, 0};
    }
    const float strength = std::min(std::abs(value) / full_strength_, 1.0F);
    const auto towards = [&](int full) {
        return 247 + static_cast<int>(static_cast<float>(full - 247) * strength);
    };
    const auto step = static_cast<std::size_t>(std::ceil(strength * 3));
    return value < 0 ? Shade{" ,-="[step], towards(33), towards(102), towards(172)}
                     : Shade{" .+#"[step], towards(217), towards(95), towards(2)};
}

std::string square_as_png(std::span<const float> values, int side) {
    const int zoom = std::max(512 / side, 1);
    const int width = zoom * side;
    const ColourScale scale(values);
    std::vector<unsigned char> pixels;
    for (int y = width - 1; y >= 0; --y) {
        for (int x = 0; x < width; ++x) {
            const Shade shade = scale.shade(values[y / zoom * side + x / zoom]);
            for (const int channel : {shade.red, shade.green, shade.blue}) {
                pixels.push_back(static_cast<unsigned char>(channel));
            }
        }
    }
    std::string file;
    const auto append = [](void* target, void* bytes, int count) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), count);
    };
    stbi_write_png_to_func(append, &file, width, width, 3, pixels.data(), 0);
    return file;
}

} // namespace espgrade
