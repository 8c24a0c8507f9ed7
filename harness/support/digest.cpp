#include "harness/support/digest.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <array>

namespace espgrade {
namespace {

template <std::size_t Size> std::string hex_digits(const std::array<unsigned char, Size>& bytes) {
    std::array<char, 2 * Size + 1> hex{};
    return sodium_bin2hex(hex.data(), hex.size(), bytes.data(), Size);
}

} // namespace

std::string digest_of(const std::vector<std::string>& parts) {
    std::string message;
    for (const std::string& part : parts) {
        message += fmt::format("{}:{}", part.size(), part);
    }
    std::array<unsigned char, 16> hash{};
    crypto_generichash(hash.data(), hash.size(),
                       reinterpret_cast<const unsigned char*>(message.data()), message.size(),
                       nullptr, 0);
    return hex_digits(hash);
}

std::string sha256_of(const std::vector<std::string_view>& parts) {
    crypto_hash_sha256_state state{};
    crypto_hash_sha256_init(&state);
    for (const std::string_view part : parts) {
        crypto_hash_sha256_update(&state, reinterpret_cast<const unsigned char*>(part.data()),
                                  part.size());
    }
    std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
    crypto_hash_sha256_final(&state, hash.data());
    return hex_digits(hash);
}

std::uint64_t seed_from(const std::vector<std::string>& parts) {
    return std::stoull(digest_of(parts).substr(0, 16), nullptr, 16);
}

std::uint64_t fresh_seed() {
    std::uint64_t seed = 0;
    randombytes_buf(&seed, sizeof seed);
    return seed;
}

std::string fresh_secret() {
    std::array<unsigned char, 24> bytes{};
    randombytes_buf(bytes.data(), bytes.size());
    return hex_digits(bytes);
}

bool is_same_secret(std::string_view first, std::string_view second) {
    return first.size() == second.size() &&
           sodium_memcmp(first.data(), second.data(), first.size()) == 0;
}

} // namespace espgrade
