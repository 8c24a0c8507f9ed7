// Messages of plain data that may carry a file's descriptor to another process.
#pragma once

#include "harness/support/descriptor.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace espgrade {

struct alignas(cmsghdr) DescriptorSpace : std::array<char, CMSG_SPACE(sizeof(int))> {};

/// A negative `descriptor` attaches none. Errors are ignored: if the other end is gone, the next
/// wait for a message finds that out.
template <class Message>
void send_with_descriptor(int socket, Message message, int descriptor = -1) {
    iovec content{&message, sizeof message};
    DescriptorSpace control{};
    msghdr header{.msg_iov = &content, .msg_iovlen = 1};
    if (descriptor >= 0) {
        const cmsghdr rights{CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(control.data(), &rights, sizeof rights);
        std::memcpy(&control[CMSG_LEN(0)], &descriptor, sizeof descriptor);
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }
    sendmsg(socket, &header, MSG_NOSIGNAL);
}

/// Returns false if the other end is gone, or has sent something else.
template <class Message>
bool receive_with_descriptor(int socket, Message& message, Descriptor* attached = nullptr) {
    iovec content{&message, sizeof message};
    DescriptorSpace control{};
    msghdr header{
        nullptr, 0, &content, 1, control.data(), attached != nullptr ? control.size() : 0};
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) != sizeof message) {
        return false;
    }
    if (int number = -1; header.msg_controllen > 0) {
        std::memcpy(&number, &control[CMSG_LEN(0)], sizeof number);
        *attached = Descriptor(number);
    }
    return true;
}

} // namespace espgrade
