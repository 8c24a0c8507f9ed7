// Turns bytes into UTF-8. No encoding is ever guessed: a wrong guess stores a wrong name in
// silence.
#pragma once

#include "harness/support/files.hpp"

namespace espgrade {

/// The end of a message about text that is not UTF-8, where the user can name its encoding.
constexpr std::string_view how_to_name_encoding =
    "name its encoding with --encoding, or with `encoding` in course.toml, such as windows-1250";

bool is_utf8(std::string_view bytes);

/// Whether iconv knows an encoding of this name.
bool is_known_encoding(const std::string& name);

/// Returns UTF-8 whose lines end in "\n". The bytes have to be UTF-8, start with a byte-order mark,
/// or be in `encoding`. Otherwise it throws an InputError with `name` and the line. Pass an empty
/// `encoding` if the user could have named one, so that the message says how.
std::string decode_text(std::string_view bytes, std::string_view name,
                        const std::optional<std::string>& encoding = std::nullopt);

/// The same for program code, where accents in a comment must not fail the file. Bytes that are
/// not Unicode are read as Windows-1252, so another code page shows wrong accents, but compiles.
std::string decode_source(std::string_view bytes, std::string_view name);

std::string read_text_file(const fs::path& path, std::size_t most_bytes);
std::string read_source_file(const fs::path& path, std::size_t most_bytes);

/// A file's or a person's name in composed UTF-8, so that macOS's and Windows's spellings agree.
/// Bytes that are not UTF-8 are read in `encoding`, or without one as decode_source reads them.
std::string decode_name(std::string_view bytes, const std::string& encoding = "");

/// An argument of a command, composed likewise. Throws an InputError unless it is UTF-8.
std::string typed_text(std::string_view bytes);

} // namespace espgrade
