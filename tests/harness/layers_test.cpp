// Holds the code to the order of folders that docs/architecture.md gives.
#include "harness/support/text.hpp"
#include "tests/support/program.hpp"

#include <gtest/gtest.h>

#include <regex>

namespace espgrade::test {
namespace {

/// "harness/judge" for any file below that folder, and the top folder for any other file.
std::string layer_of(const fs::path& file) {
    const fs::path top = *file.begin();
    return top == "harness" ? top / *std::next(file.begin()) : top;
}

TEST(Layers, EachFolderUsesOnlyThoseListedAboveIt) {
    const fs::path root = data_folder();
    if (!fs::exists(root / "harness")) {
        GTEST_SKIP() << "the source is not here";
    }
    Words order{"reference", "leaderboard"};
    const std::string page = read_file(root / "docs/architecture.md", mebibyte);
    for (const std::string_view line : split(page, '\n')) {
        if (const std::string folder = first_group(line, R"(^\| `(\w+)` \|)"); !folder.empty()) {
            order.push_back("harness/" + folder);
        }
    }
    const std::regex include(R"re(#include "((reference|leaderboard|harness|tests)/[^"]+)")re");
    int includes = 0;
    for (const char* top : {"reference", "leaderboard", "harness"}) {
        for (const fs::path& path : fs::recursive_directory_iterator(root / top)) {
            if (fs::is_directory(path) || path.filename() == "CMakeLists.txt") {
                continue;
            }
            const fs::path file = path.lexically_relative(root);
            const auto own = std::ranges::find(order, layer_of(file));
            ASSERT_NE(own, order.end()) << file << " is in a folder that the page does not list";
            const std::string text = read_file(path, mebibyte);
            for (std::sregex_iterator match(text.begin(), text.end(), include), end; match != end;
                 ++match, ++includes) {
                const auto used = std::ranges::find(order, layer_of(match->str(1)));
                EXPECT_TRUE(used == own || (used < own && own->starts_with("harness")))
                    << file << " must not include " << match->str(1);
            }
        }
    }
    EXPECT_GT(includes, 300);
}

} // namespace
} // namespace espgrade::test
