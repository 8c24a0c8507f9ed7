// Loads a compiled task, and calls it on the memory that comes with each request.
//
// usage: task_host MODULE [confined]
#include "harness/run/worker/messages.hpp"
#include "harness/run/worker/protocol.hpp"
#include "harness/sandbox/launcher/confinement.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdio>

int main(int count, char** arguments) {
    using namespace espgrade;
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    if (count > 2) {
        restrict_system_calls(Role::submission);
    }
    void* module = dlopen(arguments[1], RTLD_NOW);
    auto* entry =
        reinterpret_cast<TaskEntry*>(module != nullptr ? dlsym(module, task_entry_name) : nullptr);
    if (entry == nullptr) {
        std::puts(dlerror());
        return 1;
    }
    TaskRequest request;
    for (Descriptor file; receive_with_descriptor(channel_descriptor, request, &file);) {
        struct stat status{};
        fstat(file.get(), &status);
        const auto bytes = static_cast<std::size_t>(status.st_size);
        // Mapping all pages at once is much quicker, but would fill the holes of a sparse file.
        const bool is_sparse = status.st_blocks * 512 < status.st_size;
        void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | (is_sparse ? 0 : MAP_POPULATE), file.get(), 0);
        file.reset();
        if (memory == MAP_FAILED) {
            std::perror("mmap");
            return 1;
        }
        TaskReply reply;
        entry(&request, static_cast<std::byte*>(memory), &reply);
        munmap(memory, bytes);
        send_with_descriptor(channel_descriptor, reply);
    }
    return 0;
}
