"""restricted.py WHAT PROGRAM [ARGS...]: runs a program that may not have `processes`, or new `executable` memory."""

import ctypes
import errno
import os
import platform
import struct
import sys

CLONE, MPROTECT = {"x86_64": (56, 10), "aarch64": (220, 226)}[platform.machine()]
CLONE3 = 435
CLONE_THREAD, PROT_EXEC = 0x10000, 4
LOAD, IF_EQUAL, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x45, 0x06
ALLOW, FAIL = 0x7FFF0000, 0x50000


def refuse(call, argument, bits, if_set, error):
    """The seccomp instructions that fail a system call, depending on some bits of one of its arguments."""
    on_set, on_clear = (0, 1) if if_set else (1, 0)
    return [
        (LOAD, 0, 0, 0),
        (IF_EQUAL, 0, 3, call),
        (LOAD, 0, 0, 16 + 8 * argument),
        (IF_ANY_BIT, on_set, on_clear, bits),
        (RETURN, 0, 0, FAIL | error),
    ]


RULES = {
    "executable": refuse(MPROTECT, 2, PROT_EXEC, True, errno.EACCES),
    "processes": refuse(CLONE, 0, CLONE_THREAD, False, errno.EPERM) + refuse(CLONE3, 0, 0, False, errno.ENOSYS),
}

if __name__ == "__main__":
    rules = [*RULES[sys.argv[1]], (RETURN, 0, 0, ALLOW)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    assert prctl(no_new_privileges, word(1), word(0), word(0), word(0)) == 0
    assert prctl(set_seccomp, word(filter_mode), struct.pack("HP", len(rules), ctypes.addressof(code))) == 0
    os.execv(sys.argv[2], sys.argv[2:])
