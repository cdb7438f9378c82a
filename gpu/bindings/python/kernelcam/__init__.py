"""Kernelcam's filters for NumPy arrays, on an NVIDIA GPU or on the CPU.

    engine = kernelcam.Engine()
    engine.set("blur.sigma", 2.0)
    planes = engine.process(bgr, views=["grey", "sobel"])
"""

import ctypes
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c_api, _device
from ._c_api import Error, UsageError
from ._device import DeviceView

__all__ = ["DeviceView", "Engine", "Error", "Result", "Timings", "UsageError"]
__version__: str = _c_api.version().decode()


@dataclass(frozen=True)
class Timings:
    """Of one call, in milliseconds."""

    wall_ms: float
    gpu_ms: float | None  # By cudaEvent, so None on the CPU.
    passes: dict[str, float]


class Result(dict[str, Any]):
    """Holds one frame's views by their names, and its tables by their steps."""

    tables: dict[str, NDArray[Any]]


class _Handle(ctypes.c_void_p):
    """Something of the library's, which is released with the last reference to this."""

    def own(self, release: Callable[[int], None]) -> Any:
        assert self.value is not None
        finalizer = weakref.finalize(self, release, self.value)
        finalizer.atexit = False  # Arrays may still be read while the interpreter ends.
        return finalizer


class _Result(ctypes.c_void_p):
    """Like a _Handle, but cheaper to make, as there is one for every frame."""

    def __del__(self, release: Callable[["_Result"], None] = _c_api.release_result) -> None:
        release(self)


class _Pixels:
    """Lets NumPy view the library's memory, and keeps its owner alive meanwhile."""

    def __init__(self, image: _c_api.Image, owner: ctypes.c_void_p) -> None:
        channels, size = _c_api.SAMPLES[image.format]
        axes = 2 if channels == 1 else 3
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (image.planes[0], False),
            "typestr": np.dtype("u1" if size == 1 else "i4" if image.format == _c_api.INT else "f4").str,
            "shape": (image.height, image.width, channels)[:axes],
            "strides": (image.strides[0], channels * size, size)[:axes],
        }


def _encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} has a zero byte in it.")
    return encoded


def _as_text(value: ArrayLike | os.PathLike[str]) -> str:
    weights = np.asarray(value)
    if weights.ndim == 0:
        return str(value)
    if weights.ndim > 2:
        raise UsageError(f"Weights have one or two axes, and these have {weights.ndim}.")
    return "; ".join(" ".join(map(repr, row)) for row in np.atleast_2d(weights).astype(float).tolist())


def _c_int(number: int) -> int:
    """ctypes would wrap a large number round to a small one, which might be valid."""
    return max(-1, min(number, 2**31 - 1))


def _pixels_of_pil(picture: Any) -> NDArray[Any]:
    """PIL holds red first, and may hold indices or inks. What is transparent is laid on white, as in a file."""
    if picture.mode in ("I", "F") or picture.mode.startswith("I;"):
        return np.asarray(picture)  # These are deeper than 8 bits, and are refused as such.
    if picture.mode in ("1", "L") and "transparency" not in picture.info:
        return np.asarray(picture.convert("L"))
    pil = sys.modules["PIL.Image"]
    solid = pil.alpha_composite(pil.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.asarray(solid)[..., 2::-1]


def _with_whole_rows(frame: Any) -> NDArray[np.uint8]:
    """The frame as height x width x channels, copied only if its rows are not whole in memory."""
    if isinstance(frame, getattr(sys.modules.get("PIL.Image"), "Image", ())):
        frame = _pixels_of_pil(frame)
    is_tensor = hasattr(frame, "__dlpack__") and not hasattr(frame, "__array__")
    pixels = np.from_dlpack(frame) if is_tensor else np.asarray(frame)
    if pixels.dtype != np.uint8:
        raise UsageError(f"A frame must be of uint8, and this is of {pixels.dtype}. Convert it to 0..255.")
    if pixels.ndim != 2 and (pixels.ndim != 3 or pixels.shape[2] not in (1, 3)):
        raise UsageError(f"A frame's shape must be (height, width) or (height, width, 3), not {pixels.shape}.")
    pixels = np.atleast_3d(pixels)
    is_whole = pixels[:1].flags.c_contiguous and abs(pixels.strides[0]) >= pixels[:1].size
    return pixels if is_whole else np.ascontiguousarray(pixels)


def _image_of(pixels: NDArray[np.uint8]) -> _c_api.Image:
    height, width, channels = pixels.shape
    image = _c_api.Image(_c_int(width), _c_int(height), _c_api.BGR if channels == 3 else _c_api.GREY)
    image.planes[0] = pixels.ctypes.data
    image.strides[0] = pixels.strides[0]
    return image


def _destroy_engine(borrowed: list[object], handle: int) -> None:
    _c_api.destroy(handle)  # This waits for the GPU.
    borrowed.clear()


class Engine:
    """Settings, and what the filters have learnt. Calls from several threads take turns."""

    def __init__(
        self,
        backend: Literal["auto", "cuda", "cpu"] = "auto",
        memory: Literal["zero-copy", "copy"] = "zero-copy",
        gpu: int = 0,
    ) -> None:
        self._lock = threading.Lock()
        self._handle = _Handle()
        _c_api.create(_encode(backend), _encode(memory), _c_int(gpu), self._handle)
        self._borrowed: list[object] = []  # The frames that the GPU may still be reading, with the oldest first.
        self._destroy = self._handle.own(partial(_destroy_engine, self._borrowed))
        self._gpu = gpu
        self._last: _Result | Timings | None = None  # Few callers read the times, so they are fetched late.
        self._arguments = (backend, memory, gpu)
        self._pictures: dict[str, tuple[str, NDArray[np.uint8]]] = {}  # Each key has its value, and the pixels.
        self._per_thread = threading.local()
        self._refusal = "The engine is closed."
        with _forking:
            _engines.add(self)

    @property
    def tables(self) -> dict[str, NDArray[Any]]:
        """Those of the last frame that this thread gave, as structured arrays, by step."""
        return getattr(self._per_thread, "tables", {})

    @tables.setter
    def tables(self, tables: dict[str, NDArray[Any]]) -> None:
        self._per_thread.tables = tables

    def __copy__(self) -> "Engine":
        """A shallow copy is the same engine, so closing either closes both."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled or a deep copy is an engine of its own, with the same steps and settings. It has learnt nothing."""
        with self._lock:
            settings = self._settings()
        pictures = {key: pixels for key, (value, pixels) in self._pictures.items()
                    if os.fsencode(value) in settings and self.get(key) == value}
        return type(self), self._arguments, (settings, pictures)

    def __setstate__(self, state: tuple[bytes, dict[str, NDArray[np.uint8]]]) -> None:
        settings, pictures = state
        _c_api.set_settings(self._open(), settings)
        for key, pixels in pictures.items():
            self.set_picture(key, pixels)

    def _settings(self) -> bytes:
        text = ctypes.c_char_p()
        _c_api.get_settings(self._open(), text)
        return text.value or b""

    def _leave_to_parent(self) -> None:
        """A GPU's context, and the process that runs a kernel, cannot be shared with a forked child."""
        if self._handle.value is None:
            return
        if _c_api.backend(self._handle) == b"cuda" or b'filter = "code"' in self._settings():
            self._destroy.detach()
            self._handle.value = None
            self._refusal = "This engine cannot be used after a fork. Pickle it, or use the start method spawn."

    def close(self) -> None:
        """Frees its memory now. Arrays that it gave stay valid."""
        with self._lock:
            self._destroy()
            self.timings = self.timings  # This lets go of the last result.
            self._handle.value = None  # A copy of this object has the same handle, and must see that.

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @property
    def timings(self) -> Timings | None:
        """Those of the last frame. A frame on the GPU is not waited for, and so has only its wall time."""
        return _timings_of(self._last) if isinstance(self._last, _Result) else self._last

    @timings.setter
    def timings(self, timings: Timings | None) -> None:
        self._last = timings

    @property
    def backend(self) -> str:
        """What runs now: "cuda" or "cpu"."""
        return self._read(_c_api.backend)

    @property
    def device(self) -> str:
        return self._read(_c_api.device)

    @property
    def fallback_reason(self) -> str | None:
        """Why the CPU runs although it was not asked for."""
        return self._read(_c_api.fallback_reason) or None

    def add(self, name: str, filter: str, input: str | None = None) -> None:
        """Adds a step, whose main view is `name` and whose parameters' keys begin with "name.".

        Its input is a view. By default that is the step that was added before it, or else the source.
        """
        with self._lock:
            view = None if input is None else _encode(input)
            _c_api.add_step(self._open(), _encode(name), _encode(filter), view)

    def remove(self, name: str) -> None:
        """Removes an added step. Whatever read it reads its input instead."""
        with self._lock:
            _c_api.remove_step(self._open(), _encode(name))

    def set(self, key: str, value: ArrayLike | os.PathLike[str]) -> None:
        """Sets one of `kernelcam params` to a number, a switch, a word, a range as (low, high), or weights."""
        with self._lock:
            _c_api.set_value(self._open(), _encode(key), _encode(_as_text(value)))

    def get(self, key: str) -> str:
        """A value as a preset would have it."""
        value = ctypes.c_char_p()
        with self._lock:
            _c_api.get_value(self._open(), _encode(key), value)
            return (value.value or b"").decode()

    def load_preset(self, name_or_path: str | os.PathLike[str], allow_code: bool = False) -> None:
        """Takes a TOML file, a snapshot, or the name of a saved or built-in preset.

        One that holds a CUDA kernel is refused without `allow_code`, because a kernel is a program.
        """
        with self._lock:
            _c_api.allow_code(self._open(), bool(allow_code))
            _c_api.load_preset(self._open(), _encode(name_or_path))

    def set_picture(self, key: str, picture: Any) -> None:
        """Gives a BGR or grey array for a key that takes an image, such as a match step's reference."""
        pixels = _with_whole_rows(picture)
        with self._lock:
            _c_api.set_picture(self._open(), _encode(key), _image_of(pixels))
        self._pictures[key] = (self.get(key), pixels.copy())

    def lend_frame(self, height: int, width: int, grey: bool = False) -> NDArray[np.uint8]:
        """An array to fill and process, which the GPU reads in place."""
        frame, image = _Handle(), _c_api.Image()
        with self._lock:
            kind = _c_api.GREY if grey else _c_api.BGR
            _c_api.lend_frame(self._open(), _c_int(width), _c_int(height), kind, frame, image)
        frame.own(_c_api.release_frame)
        return np.asarray(_Pixels(image, frame))

    def process(
        self,
        frame: Any,
        views: Iterable[str] | None = None,
        continuity: Literal["next", "repeat", "fresh"] = "next",
        time: float | None = None,
        stream: int | None = None,
    ) -> Result:
        """Filters a BGR or grey frame, or a PIL image, and gives each view by the name that it was asked for.

        With no views named, they are the last preset's, or else the source and the added steps, or else
        the edge chain's. "flow-vectors" is the flow itself, as float32. The arrays are the caller's for
        as long as it keeps them.

        Steps such as blobs leave their rows in the result's `tables`,
        and with such a step `views` may be empty. Speeds
        are worked out from `time`, in seconds. Without it, frames are taken to be 1/30 s apart.

        The frame is a NumPy array or any DLPack tensor. One on the GPU gives DeviceViews, and is filtered in
        the order of `stream`. By default that is PyTorch's or CuPy's current stream, or else the default one.
        """
        if continuity not in _c_api.CONTINUITIES:
            raise UsageError(f"The continuity cannot be {continuity!r}. Give next, repeat or fresh.")
        order = _c_api.CONTINUITIES.index(continuity)
        names = None if views is None else views.split(",") if isinstance(views, str) else list(views)
        wanted = None if names is None else _encode(",".join(names))
        is_on_gpu = _device.is_on_gpu(frame)

        result = _Result()
        with self._lock:
            if time is not None:
                _c_api.set_time(self._open(), time)
            if is_on_gpu:
                capsule, tensor, stream = _device.borrow(frame, self._gpu, stream)
                self._borrowed.append(capsule)
                try:
                    _c_api.process_dlpack(self._open(), tensor, wanted, order, stream, result)
                except Error:
                    self._release_frames(most=0)
                    raise
                self._release_frames(most=16)
            else:
                pixels = _with_whole_rows(frame)
                _c_api.process(self._open(), _image_of(pixels), wanted, order, result)
            self._last = result
            self.tables = {name: _table_of(result, name) for name in _names_in(result, _c_api.table_name)}
        names = names or _names_in(result, _c_api.view_name)
        made = Result((name, DeviceView(result, name, self._gpu) if is_on_gpu else _view_of(result, name))
                      for name in names)
        made.tables = self.tables
        return made

    def _release_frames(self, most: int) -> None:
        """Lets go of the frames that the GPU has finished with, and waits for it if more than `most` would remain."""
        in_use = ctypes.c_int()
        _c_api.frames_in_use(self._open(), most, in_use)
        del self._borrowed[:len(self._borrowed) - in_use.value]

    def _open(self) -> _Handle:
        if self._handle.value is None:
            raise UsageError(self._refusal)
        return self._handle

    def _read(self, text_of: Callable[[_Handle], bytes]) -> str:
        with self._lock:
            return text_of(self._open()).decode(errors="replace")


# A fork waits until every engine is at rest, because a call that is under way would never end in the child.
_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()
_forking = threading.Lock()
_held: list[Engine] = []


def _before_fork() -> None:
    _forking.acquire()
    for engine in list(_engines):
        engine._lock.acquire()
        _held.append(engine)


def _after_fork(is_child: bool) -> None:
    while _held:
        engine = _held.pop()
        engine._lock.release()
        if is_child:
            engine._leave_to_parent()
    _forking.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=partial(_after_fork, False),
                        after_in_child=partial(_after_fork, True))


def _word_in(result: _Result, table: str, column: int, index: int) -> bytes | None:
    word: bytes | None = _c_api.table_word(result, _encode(table), column, index)
    return word


def _names_in(result: _Result, name_at: Callable[[_Result, int], bytes | None]) -> list[str]:
    names: list[str] = []
    while name := name_at(result, len(names)):
        names.append(name.decode(errors="replace"))
    return names


def _view_of(result: _Result, name: str) -> NDArray[Any]:
    image = _c_api.Image()
    _c_api.view(result, _encode(name), image)
    return np.asarray(_Pixels(image, result))


def _table_of(result: _Result, name: str) -> NDArray[Any]:
    table = _c_api.Table()
    _c_api.get_table(result, _encode(name), table)
    if table.omitted:
        warnings.warn(f"The step {name} found too many rows, and its table lacks the {table.omitted} smallest.")
    values = np.ctypeslib.as_array(table.values, (table.row_count, table.column_count)) if table.row_count else None
    columns: dict[str, NDArray[Any]] = {}
    for i in range(table.column_count):
        numbers = (np.empty(0) if values is None else values[:, i]).astype("i8" if table.is_whole[i] else "f8")
        words = _names_in(result, lambda _, index: _word_in(result, name, i, index))
        columns[table.names[i].decode()] = np.array(words)[numbers] if words else numbers
    rows = np.empty(table.row_count, [(column, cells.dtype) for column, cells in columns.items()])
    for column, cells in columns.items():
        rows[column] = cells
    return rows


def _timings_of(result: _Result) -> Timings:
    passes: dict[str, float] = {}
    ms = ctypes.c_double()
    for index in count():
        if not (name := _c_api.timed_pass(result, index, ms)):
            break
        passes[name.decode()] = passes.get(name.decode(), 0.0) + ms.value
    gpu_ms = _c_api.gpu_ms(result)
    return Timings(_c_api.wall_ms(result), gpu_ms if gpu_ms >= 0 else None, passes)
