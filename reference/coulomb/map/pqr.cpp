// Real PQR files keep neither to columns nor to a number of fields: the chain is optional and
// neighbouring numbers run together. What they share is that an atom's line holds exactly five
// numbers with a decimal point (x, y, z, charge, radius), so those are what is looked for.
#include "reference/coulomb/map/pqr.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <sstream>
#include <string>

namespace espgrade {
namespace {

constexpr float largest_magnitude = 1e6F;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// The length of the number that starts `field`, which may have others run on to it.
std::size_t number_length(std::string_view field) {
    const std::size_t point = field.find('.');
    std::size_t end = point + 1;
    while (end < field.size() && is_digit(field[end])) {
        ++end;
    }
    // Digits that reach another point hold two numbers; coordinates have three decimals.
    if (end < field.size() && field[end] == '.') {
        return std::min(end, point + 4);
    }
    if (end + 2 < field.size() && std::tolower(field[end]) == 'e') {
        return std::min(field.find_first_not_of("0123456789", end + 2), field.size());
    }
    return end;
}

void append_numbers(std::string_view field, std::vector<float>& numbers) {
    while (field.find('.') != std::string_view::npos) {
        // A residue number may be run on in front of a negative x.
        const std::size_t sign = field.substr(0, field.find('.')).find_last_of("+-");
        if (sign != std::string_view::npos) {
            field.remove_prefix(field[sign] == '+' ? sign + 1 : sign);
        }
        const std::string_view digits = field.substr(0, number_length(field));
        float value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        if (error != std::errc{} || end != digits.end() || std::abs(value) > largest_magnitude) {
            throw PqrError(fmt::format("'{:.20}' is not a usable number", digits));
        }
        numbers.push_back(value);
        field.remove_prefix(digits.size());
    }
}

/// PDB has the same shape, with occupancy and temperature where PQR has charge and radius.
bool has_pdb_columns(std::string_view line) {
    return line.size() >= 66 && line[50] == '.' && line[57] == '.' && line[63] == '.' &&
           is_digit(line[65]) && (line.size() == 66 || line[66] == ' ') &&
           (line.substr(54, 3) == "  1" || line.substr(54, 3) == "  0");
}

struct PqrAtom {
    sAtom atom;
    float radius = 0;
};

/// An ion with a charge of 1.00 fits a PDB file's columns too. But its last number is an atom's
/// radius in ångströms, no element follows it, and it is not bonded to the atom before it.
bool could_be_free_ion(const PqrAtom& own, std::string_view line,
                       const std::vector<sAtom>& earlier) {
    const auto is_bonded_to = [&](const sAtom& other) {
        return std::hypot(own.atom.x - other.x, own.atom.y - other.y, own.atom.z - other.z) < 2;
    };
    return own.atom.w == 1 && own.radius >= 0.1F && own.radius <= 3.5F &&
           line.find_first_not_of(" \t\r", 66) == std::string_view::npos &&
           (earlier.empty() || !is_bonded_to(earlier.back()));
}

PqrAtom parse_atom(const std::string& line) {
    std::vector<float> numbers;
    std::istringstream fields(line);
    for (std::string field; fields >> field;) {
        append_numbers(field, numbers);
    }
    if (numbers.size() != 5) {
        throw PqrError(fmt::format("expected five numbers with a decimal point (x, y, z, charge "
                                   "and radius), but found {}",
                                   numbers.size()));
    }
    if (numbers[4] < 0) {
        throw PqrError(fmt::format("the radius {:g} is negative. Are the last two columns swapped? "
                                   "The charge has to come before the radius",
                                   numbers[4]));
    }
    return {{numbers[0], numbers[1], numbers[2], numbers[3]}, numbers[4]};
}

std::string record_name(const std::string& line) {
    std::string name;
    // Joined files and pasted lines have invisible marks in front, which must not hide an atom.
    const auto start = std::ranges::find_if(line, [](char c) { return c > ' ' && c <= '~'; });
    std::istringstream(std::string(start, line.end())) >> name;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    return name;
}

} // namespace

std::vector<sAtom> parse_pqr(std::string_view text) {
    std::vector<sAtom> atoms;
    bool all_pdb = true;
    bool all_ions = true;
    std::istringstream lines{std::string(text)};
    int line_number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++line_number;
        if (line.find('\x1b') != std::string::npos) {
            throw PqrError(fmt::format("line {}: it holds a terminal's colour codes", line_number));
        }
        const std::string record = record_name(line);
        if (record == "ENDMDL") {
            break;
        }
        if (!record.starts_with("ATOM") && !record.starts_with("HETATM")) {
            continue;
        }
        try {
            const PqrAtom parsed = parse_atom(line);
            all_ions = all_ions && could_be_free_ion(parsed, line, atoms);
            atoms.push_back(parsed.atom);
        } catch (const PqrError& error) {
            throw PqrError(fmt::format("line {}: {}", line_number, error.what()));
        }
        all_pdb = all_pdb && has_pdb_columns(line);
    }
    if (atoms.empty()) {
        throw PqrError("it has no ATOM or HETATM lines");
    }
    if (all_pdb && !all_ions) {
        throw PqrError(
            "it seems to be a PDB file, as all its charges look like occupancies; convert it with "
            "PDB2PQR. If they are charges, write them with more decimals, as in 1.0000");
    }
    return atoms;
}

} // namespace espgrade
