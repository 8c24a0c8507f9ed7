#include "harness/task/photograph.hpp"

#include "harness/task/task.hpp"

#include <fmt/core.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_PNM
#include <stb/stb_image.h>

namespace espgrade {

bool is_photograph(const fs::path& file, std::string_view bytes) {
    // These two start PGM and PPM files that are text. The task's code reads those itself.
    return !bytes.starts_with("P2") && !bytes.starts_with("P3") &&
           contains(" .png .jpg .jpeg .bmp .pgm .ppm ",
                    ' ' + ascii_lower(file.extension().string()) + ' ');
}

std::string photograph_problem(std::string_view bytes) {
    constexpr double most_pixels = 100e6;
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                              static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
        return "is not a PNG, JPEG, BMP, or binary PGM or PPM image";
    }
    return std::abs(1.0 * width * height) > most_pixels ? "has over 100 million pixels" : "";
}

Photograph decode_photograph(const std::string& name, std::string_view bytes) {
    constexpr std::size_t channels = 4;
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                              static_cast<int>(bytes.size()), &width, &height, nullptr, channels),
        stbi_image_free);
    if (!pixels) {
        throw TaskFailure(fmt::format("the task's {} cannot be read as an image ({})", name,
                                      stbi_failure_reason()));
    }
    return {static_cast<std::size_t>(width),
            {reinterpret_cast<const char*>(pixels.get()), channels * width * height}};
}

} // namespace espgrade
