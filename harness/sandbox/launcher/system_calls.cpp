#include "harness/sandbox/launcher/confinement.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>
#include <memory>
#include <system_error>

namespace espgrade {
namespace {

using Conditions = std::initializer_list<scmp_arg_cmp>;

/// The kernel ignores an int argument's upper half, so a rule has to ignore it too.
scmp_arg_cmp int_is(unsigned argument, std::uint64_t value, std::uint64_t mask = 0xffffffff) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

scmp_arg_cmp is_not(unsigned argument, std::uint64_t value) {
    return {argument, SCMP_CMP_NE, value, 0};
}

class Filter {
public:
    void answer(int call, int error, Conditions conditions = {}) {
        require(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), call,
                                       conditions.size(), conditions.begin()));
    }

    /// Names that this architecture lacks are passed over.
    void answer(std::initializer_list<const char*> names, int error, Conditions conditions = {}) {
        for (const char* name : names) {
            if (const int call = seccomp_syscall_resolve_name(name); call >= 0) {
                answer(call, error, conditions);
            }
        }
    }

    void deny(std::initializer_list<const char*> names, Conditions conditions = {}) {
        answer(names, EPERM, conditions);
    }

    /// For calls that honest programs make and check, but do not depend on.
    void pretend(std::initializer_list<const char*> names, Conditions conditions = {}) {
        answer(names, 0, conditions);
    }

    /// The call raises SIGSYS.
    void trap(int call, Conditions conditions) {
        require(seccomp_rule_add_array(context_.get(), SCMP_ACT_TRAP, call, conditions.size(),
                                       conditions.begin()));
    }

    void load() {
        require(seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_TSYNC, 1));
        require(seccomp_load(context_.get()));
    }

private:
    static void require(int result) {
        if (result != 0) {
            throw std::system_error(-result, std::generic_category(), "seccomp");
        }
    }

    std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

void close_kernel_interfaces(Filter& filter) {
    filter.deny({"mount",
                 "umount2",
                 "pivot_root",
                 "chroot",
                 "unshare",
                 "setns",
                 "bpf",
                 "userfaultfd",
                 "perf_event_open",
                 "io_uring_setup",
                 "add_key",
                 "request_key",
                 "keyctl",
                 "mq_open",
                 "mq_unlink",
                 "msgget",
                 "msgsnd",
                 "msgrcv",
                 "msgctl",
                 "open_by_handle_at",
                 "fanotify_init",
                 "inotify_add_watch",
                 "syslog"});
    filter.deny({"clone"}, {int_is(0, CLONE_NEWUSER, CLONE_NEWUSER)});
    // A filter cannot read clone3's flags. Without it, the C library falls back to clone.
    filter.answer({"clone3"}, ENOSYS);
    // Calls newer than these rules, fchmodat2 and setxattrat among them.
    for (int call = 451; call < 512; ++call) {
        filter.answer(call, ENOSYS);
    }
}

void protect_file_attributes(Filter& filter) {
    filter.pretend({"chmod", "fchmod", "fchmodat", "utime", "utimes", "futimesat", "utimensat"});
    filter.deny({"chown", "fchown", "lchown", "fchownat", "setxattr", "lsetxattr", "fsetxattr",
                 "removexattr", "lremovexattr", "fremovexattr", "truncate"});
    filter.deny({"ioctl"}, {int_is(1, FS_IOC_SETFLAGS)});
    filter.deny({"ioctl"}, {int_is(1, FS_IOC_FSSETXATTR)});
    // Landlock before version 3 lets a file that is opened for reading be truncated.
    filter.deny({"open"}, {int_is(1, O_TRUNC, O_TRUNC | O_ACCMODE)});
    filter.deny({"openat"}, {int_is(2, O_TRUNC, O_TRUNC | O_ACCMODE)});
    filter.answer({"openat2"}, ENOSYS);
}

void close_network(Filter& filter) {
    filter.deny({"socket"}, {is_not(0, AF_UNIX)});
    // A datagram reaches any named socket without a connect.
    constexpr unsigned type_bits = 0xf;
    filter.deny({"socket", "socketpair"}, {int_is(1, SOCK_DGRAM, type_bits)});
    filter.deny({"socket", "socketpair"}, {int_is(1, SOCK_RAW, type_bits)});
}

void isolate_from_other_processes(Filter& filter) {
    const auto self = static_cast<std::uint64_t>(getpid());
    filter.deny({"kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"}, {is_not(0, self)});
    filter.deny({"tkill", "pidfd_open", "pidfd_send_signal", "ptrace", "process_vm_readv",
                 "process_vm_writev", "process_madvise", "migrate_pages", "move_pages", "connect",
                 "shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl"});
    filter.deny({"prlimit64"}, {is_not(0, 0)});
    filter.pretend(
        {"setpriority", "ioprio_set", "sched_setscheduler", "sched_setparam", "sched_setattr"});
    filter.pretend({"sched_setaffinity"}, {is_not(0, 0)});
    // With these, a descriptor could send signals to another process.
    filter.deny({"fcntl"}, {int_is(1, F_SETOWN)});
    filter.deny({"fcntl"}, {int_is(1, F_SETOWN_EX)});
    filter.deny({"ioctl"}, {int_is(1, FIOSETOWN)});
    filter.deny({"ioctl"}, {int_is(1, SIOCSPGRP)});
}

/// Closes the usual ways for a program to SIGKILL itself, so that this signal is no reason to fail
/// it.
void replace_own_sigkill() {
    // A filter of its own, as the library cannot merge these with the rules on the same calls.
    Filter filter;
    const auto self = int_is(0, static_cast<std::uint64_t>(getpid()));
    filter.trap(SCMP_SYS(kill), {self, int_is(1, SIGKILL)});
    filter.trap(SCMP_SYS(rt_sigqueueinfo), {self, int_is(1, SIGKILL)});
    filter.trap(SCMP_SYS(tgkill), {self, int_is(2, SIGKILL)});
    filter.trap(SCMP_SYS(rt_tgsigqueueinfo), {self, int_is(2, SIGKILL)});
    // The kernel sends it at this limit.
    filter.pretend({"setrlimit"}, {int_is(0, RLIMIT_CPU)});
    filter.pretend({"prlimit64"}, {int_is(0, 0), int_is(1, RLIMIT_CPU), is_not(2, 0)});
    filter.load();
}

} // namespace

void forbid_ending_a_pause() {
    // Both can have the kernel send SIGCONT later.
    Filter filter;
    filter.deny({"timer_create"});
    filter.deny({"fcntl"}, {int_is(1, F_SETSIG)});
    filter.load();
}

void restrict_system_calls(Role role) {
    Filter filter;
    const bool is_submission = role == Role::submission || role == Role::compiling_submission;
    if (!is_submission) {
        close_kernel_interfaces(filter);
        protect_file_attributes(filter);
        close_network(filter);
        // Everything stays in the one process group that the launcher kills.
        filter.pretend({"setsid", "setpgid"});
    }
    if (role != Role::loader) {
        isolate_from_other_processes(filter);
    }
    if (role == Role::submission) {
        filter.deny({"fork", "vfork", "execve", "execveat", "mkdir", "mkdirat"});
        filter.deny({"clone"}, {int_is(0, 0, CLONE_THREAD)});
    }
    if (is_submission) {
        filter.deny({"accept", "accept4"});
        // With the first, the program could outlive the launcher. With the second, it could hide
        // its open files from the watchdog.
        filter.deny({"prctl"}, {int_is(0, PR_SET_PDEATHSIG)});
        filter.deny({"prctl"}, {int_is(0, PR_SET_DUMPABLE)});
        // Either could replace the page of signals, and leave the keeper's card waiting on the old
        // one.
        filter.deny({"madvise"}, {int_is(2, MADV_REMOVE)});
        filter.deny({"fallocate"}, {int_is(1, FALLOC_FL_PUNCH_HOLE, FALLOC_FL_PUNCH_HOLE)});
        replace_own_sigkill();
    }
    filter.load();
}

} // namespace espgrade
