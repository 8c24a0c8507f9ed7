#include "harness/support/digest.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <array>

namespace espgrade {

std::string digest_of(const std::vector<std::string>& parts) {
    std::string message;
    for (const std::string& part : parts) {
        message += fmt::format("{}:{}", part.size(), part);
    }
    std::array<unsigned char, 16> hash{};
    crypto_generichash(hash.data(), hash.size(),
                       reinterpret_cast<const unsigned char*>(message.data()), message.size(),
                       nullptr, 0);
    std::array<char, 2 * hash.size() + 1> hex{};
    return sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
}

std::uint64_t seed_from(const std::vector<std::string>& parts) {
    return std::stoull(digest_of(parts).substr(0, 16), nullptr, 16);
}

std::uint64_t fresh_seed() {
    std::uint64_t seed = 0;
    randombytes_buf(&seed, sizeof seed);
    return seed;
}

} // namespace espgrade
