"""Prints `name=value` facts from AMD's bindings, which are generated from ROCm's headers.

A function's value is the size of each parameter. Usage: amd_facts.py FOLDER
"""

import ctypes
import enum
import importlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

MODULES = ("hip", "hiprtc", "hipblas")
PROTOTYPE = re.compile(r"^cdef \w+ (hip\w+)\((.*?)\) except", re.MULTILINE)


def constants(module: ModuleType) -> Iterator[tuple[str, int]]:
    for name, value in vars(module).items():
        if isinstance(value, enum.EnumMeta):
            yield from value.__members__.items()
        elif isinstance(value, int):
            yield name, value


def signatures(declarations: str, ipc_handle_bytes: int) -> Iterator[tuple[str, list[int]]]:
    sizes = {"int": 4, "size_t": 8, "long": 8, "hipIpcMemHandle_st": ipc_handle_bytes}
    sizes |= dict.fromkeys(re.findall(r"def enum (\w+)", declarations), 4)
    sizes |= dict.fromkeys(re.findall(r"ctypedef \w+ \* (\w+)", declarations), 8)
    for name, parameters in PROTOTYPE.findall(declarations):
        words = [parameter.split() for parameter in parameters.split(",") if parameter]
        yield name, [8 if "*" in "".join(it) else sizes.get(it[-2], 0) for it in words if it[1:]]


def architecture_offset(hip: ModuleType) -> int:
    """Moves a word through the struct until the field reads it."""
    for offset in range(4096):
        memory = ctypes.create_string_buffer(bytes(offset) + b"gfx", 8192)
        if hip.hipDeviceProp_t.fromObj(ctypes.addressof(memory)).gcnArchName == "gfx":
            return offset
    raise LookupError("gcnArchName")


def main(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    modules = [importlib.import_module(f"rocm.bindings.{name}") for name in MODULES]
    hip = modules[0]
    for module in modules:
        for name, value in constants(module):
            print(f"{name}={int(value)}")
    ipc_handle_bytes = hip.hipIpcMemHandle_t().c_sizeof()
    declarations = "".join((folder / f"rocm/bindings/cy{name}.pxd").read_text() for name in MODULES)
    for name, sizes in signatures(declarations, ipc_handle_bytes):
        print(f"{name}={sizes}")
    print(f"sizeof(hipDeviceProp_t)={hip.hipDeviceProp_t().c_sizeof()}")
    print(f"offsetof(gcnArchName)={architecture_offset(hip)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
