#include "harness/compile/opencl_setup.hpp"

#include "harness/compile/opencl_protocol.hpp"
#include "harness/support/embedded.hpp"

#include <fmt/core.h>

#include <ranges>

namespace espgrade {
namespace {

constexpr const char* what_to_install =
    "On Debian or Ubuntu: sudo apt install ocl-icd-libopencl1 pocl-opencl-icd oclgrind. A GPU "
    "needs its maker's OpenCL driver too";

OpenClSetup listed_in(std::string_view listing) {
    OpenClSetup setup;
    for (const std::string_view line : split(listing, '\n')) {
        const Words parts = mapped(std::views::split(line, '\t'),
                                   [](auto part) { return std::string(part.begin(), part.end()); });
        if (parts.size() == 8 && parts[0] == "device") {
            setup.devices.push_back({parts[1], std::string(trimmed(parts[2])), parts[3] == "gpu",
                                     parts[4], std::stoi(parts[5]), parts[6], parts[7],
                                     parts[3] == "cpu"});
        } else if (parts.size() == 2 && parts[0] == "library" && parts[1].starts_with('/')) {
            setup.libraries.emplace_back(parts[1]);
            setup.loader = parts[1].ends_with(opencl_loader) ? fs::path(parts[1]) : setup.loader;
        }
    }
    // It may be installed as a device too, and then claims to be a GPU.
    std::erase_if(setup.devices,
                  [](const OpenClDevice& device) { return device.name.starts_with("Oclgrind"); });
    return setup;
}

const OpenClDevice& wanted_device(const OpenClSetup& setup, const std::string& wanted) {
    const bool is_number = wanted.size() < 3 && search_lines(wanted, R"(^\d+$)");
    for (std::size_t i = 0; i < setup.devices.size(); ++i) {
        if (is_number ? wanted == std::to_string(i + 1)
                      : contains(ascii_lower(setup.devices[i].name), ascii_lower(wanted))) {
            return setup.devices[i];
        }
    }
    throw MachineError(fmt::format("there is no OpenCL device '{}', which opencl_device or {} asks "
                                   "for. There are: {}",
                                   wanted, opencl_choice_variable, setup.device_list()));
}

} // namespace

std::string OpenClSetup::device_list() const {
    Words lines;
    for (const OpenClDevice& one : devices) {
        lines.push_back(fmt::format("{}: {} ({})", lines.size() + 1, one.name,
                                    one.is_gpu         ? "GPU"
                                    : one.is_processor ? "processor"
                                                       : "accelerator"));
    }
    return join(lines, "; ");
}

OpenClSetup read_opencl_setup(const ExitStatus& listing, std::string wanted, bool wants_processor) {
    if (!listing.succeeded()) {
        throw NoOpenCl(contains(listing.output, "cannot open shared object")
                           ? fmt::format("this machine has no OpenCL. {}", what_to_install)
                           : fmt::format("OpenCL's drivers fail to list their devices: {:.300}",
                                         trimmed(listing.output)));
    }
    OpenClSetup setup = listed_in(listing.output);
    if (setup.devices.empty()) {
        throw NoOpenCl(fmt::format("OpenCL offers no device here. {}", what_to_install));
    }
    if (const std::string own = environment_variable(opencl_choice_variable); !own.empty()) {
        wanted = own;
    }
    auto suited = std::ranges::find_if(setup.devices, &OpenClDevice::is_gpu);
    if (wants_processor || suited == setup.devices.end()) {
        suited = std::ranges::find_if(setup.devices, &OpenClDevice::is_processor);
    }
    if (wants_processor && suited == setup.devices.end()) {
        throw NoOpenCl(fmt::format("OpenCL offers no processor here, which --emulate needs. {}",
                                   what_to_install));
    }
    setup.device = !wants_processor && !wanted.empty() ? wanted_device(setup, wanted)
                   : suited != setup.devices.end()     ? *suited
                                                       : setup.devices.front();
    if (const std::optional<fs::path> program = find_program("oclgrind")) {
        setup.oclgrind = fs::canonical(*program);
    }
    return setup;
}

void admit_opencl(const OpenClSetup& setup, Sandbox& sandbox) {
    sandbox.allow_reading("/etc/OpenCL");
    if (const fs::path vendors = environment_variable("OCL_ICD_VENDORS"); vendors.is_absolute()) {
        sandbox.allow_reading(vendors);
    }
    for (const fs::path& library : setup.libraries) {
        sandbox.allow_reading(library.parent_path());
        sandbox.allow_reading(fs::canonical(library).parent_path());
        // PoCL finds its headers by these very paths, and /lib is no link in the sandbox.
        if (library.filename().string().starts_with("libpocl.")) {
            sandbox.allow_reading(library.parent_path() / "../share/pocl");
            sandbox.allow_reading(library.parent_path() / "../../share/pocl");
        }
    }
    if (setup.oclgrind) {
        sandbox.allow_installation_of(*setup.oclgrind);
    }
    if (setup.device.is_gpu) {
        sandbox.allow_other_makers_gpus();
    }
}

std::string with_opencl_error_names(std::string text) {
    const std::string number = first_group(text, R"(error (-\d{1,4})\b)");
    const std::string name =
        number.empty() ? ""
                       : first_group(embedded_file("opencl/CL/cl.h"),
                                     fmt::format(R"(^#define (CL_\w+) +{}\s*$)", number).c_str());
    return name.empty() ? text : replace_all(std::move(text), "error " + number, name);
}

} // namespace espgrade
