// The libraries' headers that most files include. They are compiled once for each target.
#include <absl/time/time.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <set>
#include <span>
#include <sstream>
#include <thread>
#include <variant>
