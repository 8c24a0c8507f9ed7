#include "harness/compile/compiled_kernels.hpp"

#include "harness/support/text.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <absl/strings/ascii.h>
#include <charconv>
#include <map>
#include <memory>

namespace espgrade {
namespace {

/// A mangled name can refer back to its own parts, as in "S0_", and each two of those can double
/// the length of its text. A student chooses the name, so one with many of them is not written out.
bool is_safe_to_demangle(std::string_view name) {
    constexpr std::size_t longest_name = 1000;
    constexpr int most_references = 24;
    int references = 0;
    for (std::size_t i = 1; i < name.size(); ++i) {
        references +=
            name[i] == '_' && (absl::ascii_isupper(name[i - 1]) || absl::ascii_isdigit(name[i - 1]))
                ? 1
                : 0;
    }
    return name.size() <= longest_name && references <= most_references;
}

/// "kernel" for "_ZN3cub6kernelI...": the last of the identifiers that a mangled name starts with.
std::string function_identifier(std::string_view name) {
    std::string_view identifier = name;
    name.remove_prefix(std::min(name.find_first_of("0123456789"), name.size()));
    for (std::size_t length = 0;;) {
        const auto [end, error] = std::from_chars(name.begin(), name.end(), length);
        name.remove_prefix(end - name.begin());
        if (error != std::errc() || length == 0 || length > name.size()) {
            return std::string(identifier);
        }
        identifier = name.substr(0, length);
        name.remove_prefix(length);
    }
}

/// nvcc and g++ mangle static functions and unnamed namespaces differently, but they read the same.
std::string demangled(const std::string& name) {
    if (!is_safe_to_demangle(name)) {
        return name;
    }
    const std::unique_ptr<char, void (*)(void*)> text(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    return text && name.starts_with("_Z") ? text.get() : name;
}

} // namespace

std::string plain_name(const std::string& symbol) {
    constexpr std::size_t longest_name = 100;
    const std::string text = symbol.starts_with("_Z") && !is_safe_to_demangle(symbol)
                                 ? function_identifier(symbol)
                                 : replace_all(demangled(symbol), "(anonymous namespace)::", "");
    // Numba puts a kernel into a namespace that is named after its file, and adds long tags.
    const std::size_t numbas_tags = text.find("[abi:v");
    if (numbas_tags != std::string::npos && text.starts_with("kernel::")) {
        return text.substr(0, numbas_tags)
            .substr(std::string_view("kernel::").size(), longest_name);
    }
    const std::string head = text.substr(0, text.find('('));
    return head.substr(head.starts_with("void ") ? 5 : 0, longest_name);
}

std::vector<CompiledKernel> kernels_in(std::string_view log) {
    std::vector<CompiledKernel> kernels;
    bool is_about_kernel = false;
    for (const std::string_view line : split(log, '\n')) {
        const std::vector<std::string_view> quoted = split(line, '\'');
        const bool is_info = line.starts_with("ptxas info");
        if (is_info && contains(line, "Compiling entry function") && quoted.size() == 4) {
            kernels.push_back(
                {std::string(quoted[1]), {first_number(quoted[3], R"(sm_(\d{2,3}))")}});
        } else if (kernels.empty()) {
            continue;
        } else if (is_info && contains(line, "Function properties for")) {
            is_about_kernel = line.ends_with(' ' + kernels.back().name);
        } else if (is_about_kernel && contains(line, "bytes spill stores")) {
            kernels.back().spilled_bytes = first_number(line, R"((\d{1,9}) bytes spill stores)");
        } else if (is_info && contains(line, "Used ")) {
            kernels.back().needs.registers = first_number(line, R"((\d{1,9}) registers)");
            kernels.back().needs.shared_bytes = first_number(line, R"((\d{1,9}) bytes smem)");
        }
    }
    return kernels;
}

void place_kernels(std::vector<CompiledKernel>& kernels, std::string_view symbols) {
    std::map<std::string, std::pair<std::size_t, std::size_t>> places;
    for (const std::string_view line : split(symbols, '\n')) {
        if (const Words words = split_words(line); words.size() == 4) {
            const std::size_t start = std::strtoull(words[2].c_str(), nullptr, 16);
            places[demangled(words[0])] = {start,
                                           start + std::strtoull(words[3].c_str(), nullptr, 16)};
        }
    }
    for (CompiledKernel& kernel : kernels) {
        std::tie(kernel.code_start, kernel.code_end) = places[demangled(kernel.name)];
    }
}

std::string kernels_for_emulator(const std::vector<CompiledKernel>& kernels) {
    // Linux allows a variable twice as much.
    constexpr std::size_t most_bytes = std::size_t{64} * 1024;
    std::string text;
    for (const CompiledKernel& kernel : kernels) {
        if (kernel.code_end > 0 && text.size() < most_bytes) {
            const auto [architecture, registers, shared_bytes] = kernel.needs;
            text += fmt::format("{} {} {} {} {} ", kernel.code_start, kernel.code_end, architecture,
                                registers, shared_bytes);
        }
    }
    return text;
}

} // namespace espgrade
