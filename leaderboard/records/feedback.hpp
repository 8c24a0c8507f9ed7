// What a student is told about a result. Nothing here knows which task was solved.
#pragma once

#include "leaderboard/records/named_enum.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace espgrade {

/// In the order in which they are shown.
enum class NoteKind : std::uint8_t {
    fault,     ///< A fact behind the verdict.
    cause,     ///< What explains the fault.
    advice,    ///< A defect that costs no points.
    speed,     ///< Where the speed stands.
    hint,      ///< Why the code is slow.
    unchecked, ///< What this run could not look at.
    flag,      ///< For the instructor's eyes; changes no points.
};

template <>
inline constexpr std::array enum_names<NoteKind>{"fault", "cause",     "advice", "speed",
                                                 "hint",  "unchecked", "flag"};

struct Note {
    NoteKind kind = NoteKind::fault;
    std::string code; ///< Stable, for scripts.
    std::string text;
};

/// A square cut through a wrong result, row by row.
struct Slice {
    std::string title;
    int side = 0;
    std::vector<float> expected{};
    std::vector<float> got{};
    std::vector<float> error{}; ///< In multiples of what is allowed.
    /// Each value of `expected` and `got` is then a colour: 65536 * red + 256 * green + blue.
    bool is_image = false;
};

struct Feedback {
    std::vector<Note> notes;
    std::string failing_case;
    std::string compiler_log;
    std::string program_output;
    std::optional<Slice> slice;

    /// Keeps the first of several notes with one code.
    void add(NoteKind kind, std::string code, std::string text) {
        if (!has(code)) {
            notes.push_back({kind, std::move(code), std::move(text)});
        }
    }

    void add(const Note& note) { add(note.kind, note.code, note.text); }

    /// Null if there is none.
    [[nodiscard]] const Note* find(std::string_view code) const {
        const auto found = std::ranges::find(notes, code, &Note::code);
        return found != notes.end() ? &*found : nullptr;
    }

    [[nodiscard]] bool has(std::string_view code) const { return find(code) != nullptr; }
};

} // namespace espgrade
