"""Makes sure that there is an nginx to test the hosting configuration in: one already here, or else Debian's."""

from benchmarks.packages import apt_install
from benchmarks.proxy import find_program


def main() -> None:
    for program in ("nginx", "openssl"):
        if not find_program(program):
            apt_install(program)


if __name__ == "__main__":
    main()
