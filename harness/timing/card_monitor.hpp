#pragma once

#include "harness/build/platform.hpp"

namespace espgrade {

/// What NVIDIA's management library says of a card. It only ever reads.
struct CardState {
    unsigned programs = 0;
    /// By heat or by the power supply. Holding to its power limit is a card's normal state.
    bool is_throttled = false;
};

/// Empty where the library is missing or does not know the card.
std::optional<CardState> card_state(const Gpu& gpu);

} // namespace espgrade
