"""Frames that stay on the GPU. Each test needs one, and PyTorch, CuPy or JAX. KERNELCAM_REQUIRE=gpu forbids skips."""

import importlib.util
import os
import unittest
import weakref

import numpy as np

import kernelcam

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
IS_REQUIRED = not set(os.environ.get("KERNELCAM_REQUIRE", "").split(",")) <= {"", "data", "tools"}
ABSENCE = ("No NVIDIA driver", "The NVIDIA driver sees no card", "This build has no CUDA")
HAS_GPU = not (kernelcam.Engine().fallback_reason or "").startswith(ABSENCE)
VIEWS = ["source", "grey", "sobel", "mask"]


def noise(*shape):
    return np.random.default_rng(5).integers(0, 256, shape, dtype=np.uint8)


def needs(module):
    can_run = IS_REQUIRED or (HAS_GPU and importlib.util.find_spec(module))
    return unittest.skipUnless(can_run, f"There is no GPU, or no {module}.")


class Tensors(unittest.TestCase):
    @needs("torch")
    def test_torch_gets_the_hosts_bytes_in_the_order_of_its_stream(self):
        import torch

        for shape in [(1080, 1920, 3), (37, 131, 3), (64, 128), (1, 1, 3)]:
            frame = noise(*shape)
            expected = kernelcam.Engine("cpu").process(frame, VIEWS)
            with torch.cuda.stream(torch.cuda.Stream()):
                tensor = torch.from_numpy(255 - frame).cuda()
                torch.cuda._sleep(50_000_000)  # The frame is not ready until long after the call has returned.
                views = kernelcam.Engine("cuda").process(255 - tensor, VIEWS)
                made = {name: torch.from_dlpack(view) for name, view in views.items()}
                del views
                for name in VIEWS:
                    self.assertTrue(made[name].is_cuda)
                    np.testing.assert_array_equal(made[name].cpu().numpy(), expected[name])

    @needs("cupy")
    def test_cupy_gets_tables_and_vectors_and_may_give_a_part_of_an_array(self):
        import cupy

        frame = np.zeros((80, 200), np.uint8)
        frame[20:30, 50:70] = 255
        engine = kernelcam.Engine("cuda")
        engine.add("found", "blobs")
        flow = engine.process(cupy.asarray(frame)[5:, 3:131], ["flow-vectors"])["flow-vectors"]
        self.assertEqual(engine.tables["found"][["left", "top", "area"]].tolist(), [(47, 15, 200)])
        flow.__dlpack__()  # A capsule that nobody takes is released too.
        self.assertEqual(cupy.from_dlpack(flow).shape, (75, 128, 2))
        self.assertEqual(float(abs(cupy.from_dlpack(flow)).max()), 0)

    @needs("cupy")
    def test_a_tensor_may_have_any_strides(self):
        import cupy

        engine, planes = kernelcam.Engine("cuda"), noise(3, 37, 131)
        for arrange in [lambda a: a.transpose(1, 2, 0), lambda a: a.transpose(2, 1, 0)[::-1, ::2, ::-1],
                        lambda a: a[1].T, lambda a: a[2, ::-3], lambda a: a[:1].transpose(1, 2, 0)]:
            expected = kernelcam.Engine("cpu").process(arrange(planes), VIEWS[:3])
            for name, view in engine.process(arrange(cupy.asarray(planes)), VIEWS[:3]).items():
                np.testing.assert_array_equal(cupy.from_dlpack(view).get(), expected[name])

    @needs("torch")
    def test_torch_may_give_channels_first_and_ask_for_a_copy(self):
        import torch

        planes = noise(3, 40, 128)
        view = kernelcam.Engine("cuda").process(torch.from_numpy(planes).cuda().permute(1, 2, 0), ["source"])["source"]
        shared, copied = torch.from_dlpack(view), torch.from_dlpack(view, copy=True)
        self.assertEqual(shared.data_ptr(), torch.from_dlpack(view, copy=False).data_ptr())
        shared.zero_()
        np.testing.assert_array_equal(copied.cpu().numpy(), planes.transpose(1, 2, 0))

    @needs("jax")
    def test_jax_and_numpy_take_a_view_of_any_width(self):
        import jax

        for width in [1, 131, 640]:
            frame, names = noise(37, width, 3), ["source", "sobel", "flow-vectors"]
            expected = kernelcam.Engine("cpu").process(frame, names)
            for name, view in kernelcam.Engine("cuda").process(jax.numpy.asarray(frame), names).items():
                np.testing.assert_array_equal(jax.dlpack.from_dlpack(view), expected[name])
                np.testing.assert_array_equal(np.from_dlpack(view, device="cpu"), expected[name])
                self.assertRaises(BufferError, view.__dlpack__, dl_device=(1, 0), copy=False)

    @needs("torch")
    def test_a_frame_is_kept_until_the_gpu_has_read_it_and_no_longer(self):
        import torch

        frame, stream, engine = noise(480, 640), torch.cuda.Stream(), kernelcam.Engine("cuda")
        engine.process(torch.from_numpy(frame).cuda(), ["grey"])  # The first call allocates, and so waits.
        torch.full((480, 640), 7, dtype=torch.uint8, device="cuda")  # So does the first use of a kernel.
        tensor = torch.from_numpy(frame).cuda()
        storage = weakref.ref(tensor.untyped_storage())
        spare = [engine.process(torch.from_numpy(frame).cuda(), ["grey"]) for _ in range(3)]
        del spare
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(1_000_000_000)
        view = engine.process(tensor, ["grey"], stream=stream.cuda_stream)["grey"]
        del tensor
        self.assertFalse(stream.query())
        self.assertIsNotNone(storage())
        others = [torch.full((480, 640), 7, dtype=torch.uint8, device="cuda") for _ in range(4)]
        np.testing.assert_array_equal(torch.from_dlpack(view).cpu().numpy(), frame)
        engine.process(others[0], ["grey"])
        self.assertIsNone(storage())

    @needs("cupy")
    def test_a_tensor_that_will_not_do_is_refused(self):
        import cupy

        frame = cupy.zeros((8, 8, 3), cupy.uint8)
        for backend, tensor, words in [("cuda", frame.astype("f"), "uint8"), ("cuda", frame[None], "shape"),
                                       ("cpu", frame, "runs on the CPU"), ("cpu", frame[:, ::2], "runs on the CPU")]:
            with self.assertRaisesRegex(kernelcam.UsageError, words):
                kernelcam.Engine(backend).process(tensor)


if __name__ == "__main__":
    unittest.main()
