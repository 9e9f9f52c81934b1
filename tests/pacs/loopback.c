/* Preloaded into the tests' Orthanc, which has no setting for the address that it listens on. */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int descriptor, __CONST_SOCKADDR_ARG wanted, socklen_t length) {
    struct sockaddr_in address;
    if (wanted.__sockaddr__->sa_family != AF_INET)
        return syscall(SYS_bind, descriptor, wanted.__sockaddr__, length);
    address = *wanted.__sockaddr_in__;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return syscall(SYS_bind, descriptor, &address, sizeof address);
}
