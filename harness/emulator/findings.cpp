#include "harness/emulator/findings.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace espgrade::emulator {
namespace {

std::vector<std::string_view> told;

} // namespace

std::uint64_t code_offset(Site site) {
    Dl_info place{};
    if (site == nullptr || dladdr(site, &place) == 0 ||
        !std::string_view(place.dli_fname).ends_with("/module.so")) {
        return 0;
    }
    return static_cast<const char*>(site) - static_cast<const char*>(place.dli_fbase) - 1;
}

bool is_unreported(const char* code) { return std::ranges::find(told, code) == told.end(); }

void forget_findings() { told.clear(); }

void report(const char* code, const std::string& text, Site first, Site second) {
    if (!is_unreported(code)) {
        return;
    }
    told.emplace_back(code);
    attachment.report(false, code, text.c_str(), {code_offset(first), code_offset(second)});
}

void report_again(const char* code, const std::string& text, Site first, Site second) {
    attachment.report(false, code, text.c_str(), {code_offset(first), code_offset(second)});
}

void fail(const char* code, const std::string& text, Site site) {
    std::fflush(stdout);
    attachment.report(true, code, text.c_str(), {code_offset(site), 0});
    _exit(1);
}

void fail_unsupported(const std::string& construct, Site site) {
    fail("unsupported", "{0}: the emulator cannot run " + construct + ".", site);
}

} // namespace espgrade::emulator
