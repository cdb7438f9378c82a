"""Frames and views that stay on the GPU, by the DLPack protocol."""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_void_p, py_object
from typing import Any

from . import _c_api

_CUDA, _CUDA_MANAGED = 2, 13
_DEFAULT_STREAM, _NO_STREAM = 1, -1
_NAME = b"dltensor"
_DELETER_OFFSET = 56  # In a DLManagedTensor, on a 64-bit computer.

_Destructor = ctypes.PYFUNCTYPE(None, c_void_p)
_new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, _Destructor)(("PyCapsule_New", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(c_void_p, c_void_p, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
_is_unused = ctypes.PYFUNCTYPE(c_int, c_void_p, c_char_p)(("PyCapsule_IsValid", ctypes.pythonapi))


def _release_if_unused(capsule: int) -> None:
    """A consumer renames the capsule, and from then on the tensor is that consumer's to delete."""
    if _is_unused(capsule, _NAME):
        tensor = _pointer_in(capsule, _NAME)
        _Destructor.from_address(tensor + _DELETER_OFFSET)(tensor)


_destructor = _Destructor(_release_if_unused)


def is_on_gpu(frame: Any) -> bool:
    return hasattr(frame, "__dlpack_device__") and frame.__dlpack_device__()[0] in (_CUDA, _CUDA_MANAGED)


def borrow(frame: Any, gpu: int, stream: int | None) -> tuple[object, int, int]:
    """A capsule that keeps the frame alive, the address of its DLTensor, and the stream to work on."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if stream is None and torch and isinstance(frame, torch.Tensor):
        capsule, stream = torch.utils.dlpack.to_dlpack(frame), torch.cuda.current_stream(gpu).cuda_stream
    elif stream is None and cupy and isinstance(frame, cupy.ndarray):
        capsule, stream = frame.__dlpack__(stream=_NO_STREAM), cupy.cuda.get_current_stream().ptr
    else:
        capsule = frame.__dlpack__(stream=stream or _DEFAULT_STREAM)
    return capsule, _pointer_in(id(capsule), _NAME), stream or _DEFAULT_STREAM


class DeviceView:
    """A view on the GPU. Give it to `torch.from_dlpack`, `cupy.from_dlpack` or the like, which do not copy it."""

    __slots__ = ("_result", "_name", "_gpu")

    def __init__(self, result: c_void_p, name: str, gpu: int) -> None:
        self._result, self._name, self._gpu = result, name, gpu

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._gpu

    def __dlpack__(self, *, stream: int | None = None, max_version: object = None, dl_device: object = None,
                   copy: bool | None = None) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("A view is shared where it is. Take it first, and then copy it.")
        tensor = c_void_p()
        _c_api.view_dlpack(self._result, self._name.encode(), stream or _DEFAULT_STREAM, tensor)
        return _new_capsule(tensor, _NAME, _destructor)
