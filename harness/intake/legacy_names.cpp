#include "harness/intake/legacy_names.hpp"

#include "harness/support/encoding.hpp"
#include "harness/support/text.hpp"

namespace espgrade {

std::string LegacyNames::reading_of(const std::string& bytes) {
    const auto fits_a_student = [&](const fs::path& path) {
        const Attribution owner = owner_of_file(path, matching_);
        return !owner.namesakes.empty() || matching_.roster.people().contains(owner.student);
    };
    for (const char* code_page :
         {"IBM852", "IBM850", "IBM437", "IBM866", "WINDOWS-1250", "WINDOWS-1252"}) {
        if (const std::string name = decode_as(bytes, code_page);
            !name.empty() && (fits_a_student(name) || fits_a_student(fs::path(name) / "file"))) {
            return name;
        }
    }
    return *guessed_.insert(decode_name(bytes)).first;
}

std::string LegacyNames::decode(std::string_view path) {
    if (is_unicode(path)) {
        return decode_name(path);
    }
    std::string decoded;
    for (const fs::path& part : fs::path(replace_all(std::string(path), "\\", "/"))) {
        decoded += decoded.empty() || decoded.ends_with('/') ? "" : "/";
        if (is_unicode(part.native())) {
            decoded += decode_name(part.native());
            continue;
        }
        const auto [known, is_new] = readings_.try_emplace(part.native());
        decoded += is_new ? known->second = reading_of(part.native()) : known->second;
    }
    return decoded;
}

} // namespace espgrade
