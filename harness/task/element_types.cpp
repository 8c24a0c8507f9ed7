#include "harness/task/element_types.hpp"

#include "harness/support/text.hpp"
#include "harness/support/tokens.hpp"

#include <fmt/core.h>
#include <set>

namespace espgrade {
namespace {

struct FormatInfo {
    std::size_t bytes;
    const char* in_tasks;
    /// OpenCL's name, which is also how the names of CUDA's vectors start.
    const char* short_name;
    Words names; ///< Those that task.toml may use. The first is the type of a vector's lanes.
};

/// In the order of NumberFormat.
const std::vector<FormatInfo>& number_formats() {
    static const std::vector<FormatInfo> formats{
        {4, "float", "float", {"float"}},
        {8, "double", "double", {"double"}},
        {2, "espgrade::Half", "half", {"half", "__half"}},
        {2, "espgrade::BFloat16", "ushort", {"bfloat16", "__nv_bfloat16", "nv_bfloat16"}},
        {1, "std::int8_t", "char", {"signed char", "char", "int8_t"}},
        {2, "std::int16_t", "short", {"short", "int16_t"}},
        {4, "std::int32_t", "int", {"int", "int32_t"}},
        {8, "std::int64_t", "long", {"long", "long long", "int64_t"}},
        {1, "std::uint8_t", "uchar", {"unsigned char", "bool", "uint8_t"}},
        {2, "std::uint16_t", "ushort", {"unsigned short", "uint16_t"}},
        {4, "std::uint32_t", "uint", {"unsigned", "unsigned int", "uint32_t"}},
        {8,
         "std::uint64_t",
         "ulong",
         {"unsigned long", "unsigned long long", "size_t", "uint64_t"}}};
    return formats;
}

const FormatInfo& format_info(NumberFormat format) {
    return number_formats().at(static_cast<std::size_t>(format));
}

std::size_t most_lanes(NumberFormat format) {
    using enum NumberFormat;
    return format == float16                                           ? 2
           : format == bfloat16 || format == int64 || format == uint64 ? 1
                                                                       : 4;
}

/// It has the alignment of CUDA's vector, so that a structure which holds one is laid out alike.
std::string vector_definition(const ElementType& type) {
    const std::string& number = format_info(type.format).names.front();
    Words lanes{"x", "y", "z", "w"};
    lanes.resize(type.lanes);
    const std::size_t alignment =
        type.lanes == 3 ? type.bytes : std::min<std::size_t>(type.element_bytes(), 16);
    return fmt::format("struct alignas({0}) {1} {{ {2} {3}; }};\n"
                       "inline {1} make_{1}({2} {4}) {{ return {{{3}}}; }}\n",
                       alignment, type.name, number, join(lanes, ", "),
                       join(lanes, ", " + number + ' '));
}

/// Gives the type all of its names, and CUDA's functions that convert it.
std::string narrow_float_definition(NumberFormat format) {
    const FormatInfo& info = format_info(format);
    std::string text = fmt::format("#include \"{}\"\n", narrow_float_header);
    for (const std::string& name : info.names) {
        text += fmt::format("using {} = {};\n", name, info.in_tasks);
    }
    return text + fmt::format("inline {0} __float2{0}(float value) {{ return value; }}\n"
                              "inline float __{0}2float({0} value) {{ return value; }}\n",
                              info.names.front());
}

} // namespace

ElementType element_type(const std::string& name) {
    for (std::size_t i = 0; i < number_formats().size(); ++i) {
        const auto format = static_cast<NumberFormat>(i);
        const FormatInfo& info = format_info(format);
        if (std::ranges::count(info.names, name) > 0) {
            return {name, info.bytes, format};
        }
        for (std::size_t lanes = 2; lanes <= most_lanes(format); ++lanes) {
            if (name == info.short_name + std::to_string(lanes)) {
                return {name, info.bytes, format, lanes};
            }
        }
    }
    return {name};
}

bool needs_definition(const ElementType& type) {
    return type.lanes > 1 || (type.is_real() && type.bytes == 2);
}

std::string type_definitions(const std::vector<ElementType>& types) {
    std::string with_cuda;
    std::string without_cuda;
    const auto uses = [&](NumberFormat format) {
        return std::ranges::count(types, format, &ElementType::format) > 0;
    };
    if (uses(NumberFormat::float16)) {
        with_cuda += "#include <cuda_fp16.h>\n";
        without_cuda += narrow_float_definition(NumberFormat::float16);
    }
    if (uses(NumberFormat::bfloat16)) {
        with_cuda += "#include <cuda_bf16.h>\nusing bfloat16 = __nv_bfloat16;\n";
        without_cuda += narrow_float_definition(NumberFormat::bfloat16);
    }
    std::set<std::string> vectors;
    for (const ElementType& type : types) {
        if (type.lanes > 1 && vectors.insert(type.name).second) {
            without_cuda += vector_definition(type);
        }
    }
    return without_cuda.empty()
               ? ""
               : fmt::format("#ifdef __CUDACC__\n{}#else\n{}#endif\n", with_cuda, without_cuda);
}

std::string number_type_name(NumberFormat format) { return format_info(format).in_tasks; }

std::string opencl_type_name(const ElementType& type) {
    // A kernel without cl_khr_fp16 can point to half, but not to half2.
    const bool has_vector = type.lanes % 2 == 0 && type.format != NumberFormat::float16;
    return has_vector ? type.name : format_info(type.format).short_name;
}

bool defines_type(std::string_view code, std::string_view name) {
    const std::vector<Token> tokens = tokenize(code, Directives::split);
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        // A typedef ends with the name, and a structure's body follows it. Every use goes on
        // otherwise.
        const std::string_view before = tokens[i - 1].text;
        const std::string_view after = tokens[i + 1].text;
        if (tokens[i].text == name &&
            (after == ";" || (after == "{" && before == ")") || before == "struct" ||
             before == "define" || before == "using")) {
            return true;
        }
    }
    return false;
}

} // namespace espgrade
