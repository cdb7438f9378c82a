"""Frames that stay on the GPU. Each test needs one, and PyTorch or CuPy."""

import importlib.util
import unittest

import numpy as np

import kernelcam

HAS_GPU = kernelcam.Engine().backend == "cuda"
VIEWS = ["source", "grey", "sobel", "mask"]


def noise(*shape):
    return np.random.default_rng(5).integers(0, 256, shape, dtype=np.uint8)


def needs(module):
    return unittest.skipUnless(HAS_GPU and importlib.util.find_spec(module), f"There is no GPU, or no {module}.")


class Tensors(unittest.TestCase):
    def test_a_host_tensor_that_is_not_an_array_is_taken(self):
        class Tensor:
            frame = noise(9, 11, 3)

            def __dlpack__(self, **options):
                return self.frame.__dlpack__(**options)

            def __dlpack_device__(self):
                return self.frame.__dlpack_device__()

        made = kernelcam.Engine().process(Tensor(), ["source"])["source"]
        np.testing.assert_array_equal(made, Tensor.frame)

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
    def test_a_tensor_that_will_not_do_is_refused(self):
        import cupy

        frame = cupy.zeros((8, 8, 3), cupy.uint8)
        for backend, tensor, words in [("cuda", frame.astype("f"), "uint8"), ("cuda", frame[:, ::2], "contiguous"),
                                       ("cuda", frame[None], "shape"), ("cpu", frame, "runs on the CPU")]:
            with self.assertRaisesRegex(kernelcam.UsageError, words):
                kernelcam.Engine(backend).process(tensor)


if __name__ == "__main__":
    unittest.main()
