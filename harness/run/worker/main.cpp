// The worker for code that is compiled into a library. run_worker.cpp describes its arguments.
#include "harness/run/worker/worker.hpp"

#include <dlfcn.h>

namespace espgrade {
namespace {

class LibraryLoader : public Loader {
public:
    SolutionCode load(const char* path, Buffers& /*buffers*/) override {
        void* module = dlopen(path, RTLD_NOW);
        void* entry = module != nullptr ? dlsym(module, entry_point_name) : nullptr;
        if (entry == nullptr) {
            throw std::runtime_error(dlerror());
        }
        return {reinterpret_cast<EntryPoint*>(entry),
                reinterpret_cast<SetUp*>(dlsym(module, set_up_name))};
    }
};

} // namespace
} // namespace espgrade

int main(int count, char** arguments) {
    espgrade::LibraryLoader loader;
    espgrade::run_worker({{arguments, static_cast<std::size_t>(count)}}, loader);
}
