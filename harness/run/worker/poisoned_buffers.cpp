// The CPU track's buffers, for a module that is built with AddressSanitizer.
#include "harness/run/worker/worker.hpp"

namespace espgrade {
namespace {

std::span<std::byte> poisoned_region;
Layout poisoned_layout;

/// Calls one of the functions of sanitizer/asan_interface.h.
template <class Result = void, class... Arguments>
Result call_sanitizer(const char* name, Arguments... arguments) {
    void* function = dlsym(RTLD_DEFAULT, name);
    if (function == nullptr) {
        throw std::runtime_error("it did not attach");
    }
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

struct NamedMemory {
    std::string name;
    const std::byte* start = nullptr;
    std::size_t bytes = 0;

    [[nodiscard]] std::size_t distance_to(const std::byte* address) const {
        return address < start ? start - address
                               : std::max<std::size_t>(address - start, bytes) - bytes;
    }
};

/// The buffer, variable or allocation that the access was likely meant for.
NamedMemory memory_near(std::byte* address) {
    if (address >= poisoned_region.data() &&
        address < poisoned_region.data() + poisoned_region.size()) {
        const auto memory_of = [](const PlacedBuffer& placed) {
            return NamedMemory{placed.name.data(), &poisoned_region[placed.offset], placed.bytes};
        };
        return memory_of(
            std::ranges::min(poisoned_layout.all(), {}, [&](const PlacedBuffer& placed) {
                return memory_of(placed).distance_to(address);
            }));
    }
    FixedText<64> name{};
    NamedMemory memory;
    call_sanitizer<const char*>("__asan_locate_address", address, name.data(), name.size(),
                                &memory.start, &memory.bytes);
    memory.name = name[0] != '\0' ? name.data() : "an allocation";
    return memory;
}

std::string describe_error() {
    const std::string kind = call_sanitizer<const char*>("__asan_get_report_description");
    const auto bytes = call_sanitizer<std::size_t>("__asan_get_report_access_size");
    if (bytes == 0) {
        return "{0}: AddressSanitizer reports " + kind + '.';
    }
    auto* const address = call_sanitizer<std::byte*>("__asan_get_report_address");
    const bool writes = call_sanitizer<int>("__asan_get_report_access_type") != 0;
    const std::string access = std::string("{0}: invalid ") + (writes ? "write" : "read") + " of " +
                               std::to_string(bytes) + " bytes.";
    if (kind == "heap-use-after-free") {
        return access + " The address is in memory that has been freed.";
    }
    if (kind.starts_with("stack-use-after")) {
        return access + " The address is in a local variable that no longer exists.";
    }
    const NamedMemory memory = memory_near(address);
    // This is the sanitizer's name for a variable that the compiler has made up.
    if (memory.name == "<unknown>") {
        return access + " The address is outside the local array or variable that was meant.";
    }
    if (memory.bytes == 0) {
        return access + " AddressSanitizer calls it " + kind + '.';
    }
    const std::size_t distance = memory.distance_to(address);
    const std::string place =
        address < memory.start ? std::to_string(distance) + " bytes before the start of "
        : distance == 0        ? "just past the end of "
                               : std::to_string(distance) + " bytes past the end of ";
    return access + " The address is " + place + memory.name + " (" + std::to_string(memory.bytes) +
           " bytes).";
}

void send_error(const char* /*report*/) {
    send_finding(true, "invalid_access", describe_error().c_str(), calling_places_in_module());
    _exit(1);
}

/// AddressSanitizer is preloaded into the worker. This class tells it that the guard bands are out
/// of bounds, and sends its first error to the harness as the finding "invalid_access".
class PoisonedBuffers : public Buffers {
public:
    explicit PoisonedBuffers(std::span<std::byte> region) : Buffers(region) {
        poisoned_region = region;
        call_sanitizer("__asan_set_error_report_callback", &send_error);
    }

    void prepare(const Request& request) override {
        Buffers::prepare(request);
        poisoned_layout = request.layout;
        call_sanitizer("__asan_poison_memory_region", region_.data(), region_.size());
        for (const PlacedBuffer& placed : request.layout.all()) {
            call_sanitizer("__asan_unpoison_memory_region", &region_[placed.offset], placed.bytes);
        }
    }
};

} // namespace

std::unique_ptr<Buffers> poisoned_buffers() {
    return std::make_unique<PoisonedBuffers>(map_shared_file(region_descriptor));
}

} // namespace espgrade
