#pragma once

#include "harness/support/files.hpp"

namespace espgrade {

/// What to do with bytes that fit no known encoding. In source code they can only be in a comment
/// or a string, and must not fail the submission.
enum class Undecodable : std::uint8_t { refuse, drop };

/// Text as people save it (a byte-order mark, UTF-16, a code page, any line ends) as UTF-8 with
/// "\n". Throws an InputError, which calls the file `name`, if it cannot be read as text.
std::string decode_text(std::string_view bytes, std::string_view name,
                        Undecodable undecodable = Undecodable::refuse);

/// Whether it is UTF-8, or has UTF-16's byte-order mark, so that no code page has to be guessed.
bool is_unicode(std::string_view bytes);

/// Empty if the bytes are not of that encoding, which iconv has to know.
std::string decode_as(std::string_view bytes, const char* encoding);

std::string read_text_file(const fs::path& path, std::size_t most_bytes);

/// A file's or a person's name in composed UTF-8, so that macOS's and Windows's spellings agree.
std::string decode_name(std::string_view bytes);

} // namespace espgrade
