"""The declarations of kernelcam.h. ctypes releases the GIL for each call."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_ssize_t, c_uint8, c_void_p
from pathlib import Path
from typing import Any

GREY, BGR, VECTORS, FLOAT, INT = 0, 1, 5, 6, 7
# A pixel's channels, and the bytes of each.
SAMPLES = {GREY: (1, 1), BGR: (3, 1), VECTORS: (2, 4), FLOAT: (1, 4), INT: (1, 4)}
CONTINUITIES = ("next", "repeat", "fresh")


class Error(RuntimeError):
    """Something failed while running. The message names the cause and the remedy."""


class UsageError(Error, ValueError):
    """What was asked for is wrong: a key, a value, a preset, a view or a frame."""


class Image(ctypes.Structure):
    _fields_ = [
        ("width", c_int32),
        ("height", c_int32),
        ("format", c_int32),
        ("planes", c_void_p * 3),
        ("strides", c_ssize_t * 3),
    ]


class Table(ctypes.Structure):
    _fields_ = [
        ("row_count", c_int32),
        ("column_count", c_int32),
        ("omitted", c_int32),
        ("names", POINTER(c_char_p)),
        ("is_whole", POINTER(c_uint8)),
        ("values", POINTER(c_double)),
    ]


def _load() -> ctypes.CDLL:
    package = Path(__file__).resolve().parent
    note = package / "library-folder"
    name = "libkernelcam.so.1"
    beside = package / note.read_text().strip() / name if note.exists() else None
    try:
        return ctypes.CDLL(str(beside) if beside and beside.exists() else name)
    except OSError as error:
        raise ImportError(f"Kernelcam's library cannot be loaded ({error}). Build or install it.") from error


_library = _load()


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"kernelcam_{name}")
    function.restype = result
    function.argtypes = arguments
    return function


_last_error = _declare("last_error", c_char_p)


def _raise_on_failure(status: int, *_call: object) -> int:
    if status != 0:
        raise (UsageError if status == 2 else Error)(_last_error().decode(errors="replace"))
    return status


def _fallible(name: str, *arguments: Any) -> Any:
    function = _declare(name, c_int, *arguments)
    function.errcheck = _raise_on_failure
    return function


_Out = POINTER(c_void_p)
version = _declare("version", c_char_p)
create = _fallible("create", c_char_p, c_char_p, c_int, _Out)
destroy = _declare("destroy", None, c_void_p)
backend = _declare("backend", c_char_p, c_void_p)
device = _declare("device", c_char_p, c_void_p)
fallback_reason = _declare("fallback_reason", c_char_p, c_void_p)
add_step = _fallible("add", c_void_p, c_char_p, c_char_p, c_char_p)
remove_step = _fallible("remove", c_void_p, c_char_p)
set_value = _fallible("set", c_void_p, c_char_p, c_char_p)
get_value = _fallible("get", c_void_p, c_char_p, POINTER(c_char_p))
allow_code = _fallible("allow_code", c_void_p, c_int)
set_picture = _fallible("set_picture", c_void_p, c_char_p, POINTER(Image))
load_preset = _fallible("load_preset", c_void_p, c_char_p)
lend_frame = _fallible("lend_frame", c_void_p, c_int, c_int, c_int, _Out, POINTER(Image))
release_frame = _declare("release_frame", None, c_void_p)
set_time = _fallible("set_time", c_void_p, c_double)
process = _fallible("process", c_void_p, POINTER(Image), c_char_p, c_int, _Out)
process_dlpack = _fallible("process_dlpack", c_void_p, c_void_p, c_char_p, c_int, c_void_p, _Out)
view_dlpack = _fallible("view_dlpack", c_void_p, c_char_p, c_void_p, _Out)
copy_view_dlpack = _fallible("copy_view_dlpack", c_void_p, c_char_p, c_void_p, c_int, _Out)
frames_in_use = _fallible("frames_in_use", c_void_p, c_int, POINTER(c_int))
capsule_destructor = _declare("python_capsule_destructor", c_void_p, c_void_p, c_void_p)
release_result = _declare("release_result", None, c_void_p)
view_name = _declare("view_name", c_char_p, c_void_p, c_int)
view = _fallible("view", c_void_p, c_char_p, POINTER(Image))
table_name = _declare("table_name", c_char_p, c_void_p, c_int)
get_table = _fallible("get_table", c_void_p, c_char_p, POINTER(Table))
table_word = _declare("table_word", c_char_p, c_void_p, c_char_p, c_int, c_int)
get_settings = _fallible("get_settings", c_void_p, POINTER(c_char_p))
set_settings = _fallible("set_settings", c_void_p, c_char_p)
wall_ms = _declare("wall_ms", c_double, c_void_p)
gpu_ms = _declare("gpu_ms", c_double, c_void_p)
timed_pass = _declare("pass", c_char_p, c_void_p, c_int, POINTER(c_double))
