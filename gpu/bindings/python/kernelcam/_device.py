"""Frames and views that stay on the GPU, by the DLPack protocol."""

import ctypes
import sys
from ctypes import c_char_p, c_void_p, py_object
from typing import Any

from . import _c_api

_CUDA, _CUDA_MANAGED = 2, 13
_HOST = (1, 0)
_DEFAULT_STREAM, _NO_STREAM = 1, -1
_NAME = b"dltensor"
# A capsule points at its name without copying it, and may outlive this module as the interpreter ends.
ctypes.pythonapi.Py_IncRef(py_object(_NAME))

_new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
_destructor = _c_api.capsule_destructor(ctypes.pythonapi.PyCapsule_IsValid, _pointer_in)


def capsule_of(tensor: c_void_p) -> object:
    """Wraps a DLManagedTensor, which is deleted with the capsule unless a consumer has taken it."""
    return _new_capsule(tensor, _NAME, _destructor)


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
    return capsule, _pointer_in(capsule, _NAME), stream or _DEFAULT_STREAM


class DeviceView:
    """A view on the GPU. Give it to `torch.from_dlpack`, `cupy.from_dlpack`, `jax.dlpack.from_dlpack` or the like."""

    __slots__ = ("_result", "_name", "_gpu")

    def __init__(self, result: c_void_p, name: str, gpu: int) -> None:
        self._result, self._name, self._gpu = result, name, gpu

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._gpu

    def __dlpack__(self, *, stream: int | None = None, max_version: object = None, dl_device: object = None,
                   copy: bool | None = None) -> object:
        """Shares the view, unless its rows are padded, which some libraries refuse. `copy` decides otherwise."""
        to_host = dl_device == _HOST
        if dl_device not in (None, _HOST, self.__dlpack_device__()):
            raise BufferError(f"A view cannot go to the device {dl_device}. Take it where it is, and then move it.")
        if to_host and copy is False:
            raise BufferError("The view is on the GPU, so it cannot reach the host without a copy.")
        tensor, name, stream = c_void_p(), self._name.encode(), stream or _DEFAULT_STREAM
        if to_host or copy or (copy is None and self._is_padded()):
            _c_api.copy_view_dlpack(self._result, name, stream, to_host, tensor)
        else:
            _c_api.view_dlpack(self._result, name, stream, tensor)
        return capsule_of(tensor)

    def _is_padded(self) -> bool:
        image = _c_api.Image()
        _c_api.view(self._result, self._name.encode(), image)
        channels, size = _c_api.SAMPLES[image.format]
        return bool(image.strides[0] != image.width * channels * size)
