#include "tests/support/damage.hpp"

#include "harness/support/files.hpp"

namespace espgrade::test {

std::string damaged(std::string bytes, Random& random) {
    using namespace std::string_view_literals;
    constexpr std::string_view awkward = "\0\xff\xc2\xa0\r\n\t\",;:.-_/=e9 "sv;
    for (std::size_t edits = 1 + random.below(4); edits > 0 && !bytes.empty(); --edits) {
        const std::size_t at = random.below(bytes.size());
        const std::size_t length = 1 + random.below(12);
        switch (random.below(4)) {
        case 0:
            bytes[at] = static_cast<char>(random.below(256));
            break;
        case 1:
            bytes.insert(at, random.below(2) == 0 ? 1 : length,
                         awkward[random.below(awkward.size())]);
            break;
        case 2:
            bytes.erase(at, length);
            break;
        default:
            bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
        }
    }
    return bytes;
}

int fuzz_rounds(int usual) {
    const std::string asked = environment_variable("ESPGRADE_FUZZ_ROUNDS");
    return asked.empty() ? usual : std::stoi(asked);
}

} // namespace espgrade::test
