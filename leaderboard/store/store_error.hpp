#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace espgrade {

class StoreError : public std::runtime_error {
public:
    enum class Cause : std::uint8_t {
        file,    ///< It is damaged, foreign or too new.
        machine, ///< The disk is full, read-only or failing.
    };

    StoreError(Cause cause, const std::string& message) : runtime_error(message), cause_(cause) {}

    [[nodiscard]] Cause cause() const { return cause_; }

private:
    Cause cause_;
};

} // namespace espgrade
