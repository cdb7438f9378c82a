"""Needs NumPy and Pillow. KERNELCAM_REQUIRE=gpu insists on the GPU."""

import copy
import ctypes
import gc
import os
import pickle
import signal
import sys
import tempfile
import threading
import tracemalloc
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image

import kernelcam
from kernelcam import _device

BACKEND = "auto" if set(os.environ.get("KERNELCAM_REQUIRE", "").split(",")) <= {"", "data", "tools"} else "cuda"


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def grey_of(bgr):
    return (bgr.astype(int) @ [3735, 19235, 9798] + 16384) >> 15


def correlated(grey, weights):
    rows, columns = weights.shape
    padded = np.pad(grey.astype(float), ((rows // 2,), (columns // 2,)), mode="reflect")
    return np.einsum("yxij,ij->yx", np.lib.stride_tricks.sliding_window_view(padded, weights.shape), weights)


class BindingTest(unittest.TestCase):
    def setUp(self):
        self.engine = kernelcam.Engine(backend=BACKEND)

    def test_a_reference_is_given_as_pixels(self):
        frame = np.kron(noise(30, 40, 3), np.ones((10, 10, 1), np.uint8))
        self.engine.add("thing", "match")
        self.assertRaisesRegex(kernelcam.Error, "nothing to look for", self.engine.process, frame)
        self.assertRaisesRegex(kernelcam.UsageError, "takes no image", self.engine.set_picture, "thing.count", frame)
        for reference in frame[40:240, 100:340].copy(), grey_of(frame[40:240, 100:340]).astype(np.uint8):
            self.engine.set_picture("thing.reference", reference)
            reference[:] = 0
            self.engine.process(frame, [])
            (row,) = self.engine.tables["thing"]
            np.testing.assert_allclose([row[name] for name in ("x0", "y0", "x2", "y2")], [100, 40, 339, 239], atol=1)

    def test_any_strides_are_accepted(self):
        big = noise(90, 140, 4)
        bgr = big[..., :3].copy()
        repeated = np.broadcast_to(bgr[0], bgr.shape)
        for frame in bgr, bgr[7:50, 9:77], bgr[::-2], bgr[:, ::3], bgr[..., ::-1], big[..., 1:], repeated:
            for turned in frame, frame.transpose(1, 0, 2), np.asfortranarray(frame), frame[:1], frame[:, :1]:
                planes = self.engine.process(turned, views=["source", "gray"])
                np.testing.assert_array_equal(planes["source"], turned)
                np.testing.assert_array_equal(planes["gray"], grey_of(turned))
        for grey in big[..., 2], big[..., :1]:
            np.testing.assert_array_equal(self.engine.process(grey, "grey")["grey"], grey.reshape(90, 140))

    def test_tables_are_structured_arrays_with_speeds(self):
        self.engine.load_preset("colour-tracking")
        self.engine.set("colour.hue", (55, 65))
        self.engine.add("light", "measure", input="grey")
        for left, time in (10, 2.0), (16, 2.5):
            frame = np.zeros((40, 90, 3), np.uint8)
            frame[10:31, left:left + 21, 1] = 200
            self.assertEqual(self.engine.process(frame, views=[], time=time), {})
        (row,) = self.engine.tables["found"]
        self.assertEqual(row[["id", "x", "y", "width", "speed"]].item(), (1, 26, 20, 21, 12))
        self.assertEqual(self.engine.tables["found"]["area"].dtype, np.int64)
        self.assertAlmostEqual(self.engine.tables["light"]["mean"][0], grey_of(frame).mean())

        self.engine.process(0 * frame)
        self.assertEqual(self.engine.tables["found"]["x"].shape, (0,))
        dots = np.zeros((300, 300), np.uint8)
        dots[::2, ::2] = 255
        self.engine.add("dots", "blobs", input="grey")
        with self.assertWarnsRegex(UserWarning, "12500 smallest"):
            self.engine.process(dots, views=[])

    def test_steps_are_added_and_removed(self):
        frame = noise(20, 30, 3)
        self.engine.add("shifted", "kernel", input="grey")
        self.engine.set("shifted.weights", [[0, 0, 1]])
        self.engine.add("bright", "threshold")
        planes = self.engine.process(frame)
        self.assertEqual(list(planes), ["source", "shifted", "bright"])
        np.testing.assert_array_equal(planes["bright"][:, :-1] == 255, grey_of(frame)[:, 1:] > 128)

        self.engine.set("bright.bypass", True)
        self.assertFalse(np.shares_memory(*self.engine.process(frame, ["shifted", "bright"]).values()))
        self.engine.remove("shifted")
        self.assertEqual(self.engine.get("bright.input"), "grey")
        with self.assertRaisesRegex(kernelcam.UsageError, "already"):
            self.engine.add("bright", "blur")

    def test_whole_rows_and_results_are_not_copied(self):
        frame = noise(600, 800, 3)[::-1, 100:700]
        tracemalloc.start()
        planes = self.engine.process(frame)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        self.assertEqual(list(planes), ["source", "grey", "blurred", "sobel"])
        self.assertLess(peak, 600 * 600 // 2)

    def test_results_outlive_later_calls_the_lent_frame_and_the_engine(self):
        first = noise(50, 70, 3)
        frame = self.engine.lend_frame(50, 70)
        frame[:] = first
        planes = self.engine.process(frame, ["source", "grey"])
        source, corner = planes["source"], planes["grey"][10:, 5:]
        del planes
        gc.collect()
        for seed in range(2, 9):
            frame[:] = noise(50, 70, 3, seed=seed)
            np.testing.assert_array_equal(self.engine.process(frame, ["source", "grey"])["grey"], grey_of(frame))
        self.engine.close()
        np.testing.assert_array_equal(source, first)
        np.testing.assert_array_equal(corner, grey_of(first)[10:, 5:])
        self.assertRaisesRegex(kernelcam.UsageError, "closed", self.engine.process, frame)

    def test_a_copy_of_a_closed_engine_is_closed_too(self):
        twin = copy.copy(self.engine)
        self.engine.close()
        self.assertRaisesRegex(kernelcam.UsageError, "closed", twin.process, noise(9, 9))

    def test_a_pil_image_of_any_mode_gives_its_own_colours(self):
        red = Image.new("RGB", (8, 6), (255, 0, 0))
        for image in red, red.convert("P"), red.convert("RGBA"), red.convert("CMYK"), red.convert("L"):
            self.assertEqual(self.engine.process(image, ["grey"])["grey"][0, 0], 76, image.mode)

    def test_a_pickled_engine_is_another_with_the_same_steps(self):
        self.engine.add("soft", "median", "grey")
        self.engine.set("blur.sigma", 2.5)
        twin = pickle.loads(pickle.dumps(self.engine))
        self.engine.set("blur.sigma", 1)
        self.assertEqual(twin.get("blur.sigma"), "2.5")
        frame = noise(20, 30, 3)
        np.testing.assert_array_equal(twin.process(frame, ["soft"])["soft"],
                                      self.engine.process(frame, ["soft"])["soft"])

    def test_a_result_carries_its_own_tables(self):
        self.engine.add("level", "measure", "grey")
        dark, light = (self.engine.process(np.full((9, 9), level, np.uint8), []) for level in (10, 200))
        self.assertEqual([result.tables["level"]["mean"][0] for result in (dark, light)], [10, 200])

    def test_a_fork_during_a_call_works_or_raises(self):
        engine, frame, done = kernelcam.Engine("cpu"), noise(500, 700, 3), threading.Event()

        def work():
            while not done.is_set():
                engine.process(frame)

        worker = threading.Thread(target=work)
        worker.start()
        self.addCleanup(worker.join)
        self.addCleanup(done.set)
        for _ in range(10):
            child = os.fork()
            if child == 0:
                signal.alarm(60)
                try:
                    os._exit(int(not np.array_equal(engine.process(frame, ["grey"])["grey"], grey_of(frame))))
                except kernelcam.Error as error:
                    os._exit(int("fork" not in str(error)))
            self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_results_that_are_dropped_are_reused(self):
        addresses = {self.engine.process(noise(9, 9), ["sobel"])["sobel"].ctypes.data for _ in range(50)}
        self.assertLessEqual(len(addresses), 2)

    def test_values_may_be_numbers_switches_words_or_arrays(self):
        weights = np.array([[1, 0, -2, 0.5, 0], [0, 3, 0, 0, 1], [-1, 0, 0, 0, -1]])
        self.engine.set("kernel.weights", weights)
        self.engine.set("kernel.normalize", False)
        self.engine.set("kernel.offset", np.float32(7))
        grey = noise(33, 17)
        expected = np.rint(correlated(grey, weights) + 7).clip(0, 255)
        np.testing.assert_array_equal(self.engine.process(grey, ["kernel"])["kernel"], expected)
        self.engine.set("blur.sigma", 2.0)
        self.assertEqual(self.engine.get("blur.kind"), "gaussian")

    def test_a_snapshot_is_a_preset(self):
        self.engine.load_preset(Path(__file__).parents[1] / "released/40137d0/snapshot.png")
        self.assertEqual(self.engine.get("sobel.operator"), "scharr")

    def test_presets_come_by_name_or_path_with_their_views(self):
        with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, XDG_CONFIG_HOME=home):
            path = Path(home, "kernelcam", "presets", "My tüning.toml")
            path.parent.mkdir(parents=True)
            path.write_text("views = ['threshold']\nthreshold.level = 40\n")
            grey = noise(8, 8)
            for preset in "my tüning", path:
                self.engine.load_preset("silhouette")
                self.engine.set("threshold.auto", False)
                self.engine.set("threshold.input", "grey")
                self.engine.load_preset(preset)
                (plane,) = self.engine.process(grey).values()
                np.testing.assert_array_equal(plane, (grey > 40) * 255)

    def test_the_flow_is_given_as_floats(self):
        smooth = correlated(noise(120, 160), np.ones((5, 5)) / 25).astype(np.uint8)
        self.engine.process(smooth[:, 3:], ["flow-vectors"])
        flow = self.engine.process(smooth[:, :-3], ["flow-vectors"])["flow-vectors"]
        self.assertEqual((flow.shape, flow.dtype), ((120, 157, 2), np.float32))
        np.testing.assert_allclose(np.median(flow, axis=(0, 1)), [3, 0], atol=0.05)
        self.assertFalse(self.engine.process(smooth[:, 3:], ["flow-vectors"], "fresh")["flow-vectors"].any())

    def test_errors_carry_their_message(self):
        for message, call, arguments in [
            ("Did you mean blur.sigma", self.engine.set, ("blur.sigam", 2)),
            ("from 0.1 to 10", self.engine.set, ("blur.sigma", 11)),
            ("zero byte", self.engine.set, ("blur.sigma", "2\0x")),
            ("2 rows of 2", self.engine.set, ("kernel.weights", np.eye(2))),
            ("float64", self.engine.process, (np.eye(3),)),
            (r"\(3, 3, 4\)", self.engine.process, (noise(3, 3, 4),)),
            ("no pixels", self.engine.process, (noise(0, 3),)),
            ("no view 'edges'", self.engine.process, (noise(3, 3), ["edges"])),
            ("limit is 8192", self.engine.lend_frame, (2**32 + 5, 5)),
            ("auto, cuda, cpu", kernelcam.Engine, ("gpu",)),
        ]:
            self.assertRaisesRegex(ValueError, message, call, *arguments)
        self.assertRaises(kernelcam.Error, kernelcam.Engine, "cuda", gpu=200)

    def test_a_gpu_time_comes_only_from_a_gpu(self):
        self.engine.process(noise(64, 64, 3))
        timings = self.engine.timings
        self.assertEqual(timings.gpu_ms is not None, self.engine.backend == "cuda")
        self.assertEqual(self.engine.fallback_reason is None, self.engine.backend == "cuda")
        self.assertEqual(list(timings.passes), ["Edge chain"])

    def test_a_kernel_runs_but_one_in_a_preset_needs_consent(self):
        code = ("__global__ void halve(const uchar* in, uchar* out, int w, int h) { int x = blockIdx.x * 16 + "
                "threadIdx.x, y = blockIdx.y * 16 + threadIdx.y; if (x < w && y < h) out[y*w + x] = in[y*w + x] / 2; }")
        frame = noise(21, 35)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "half.cu").write_text(code)
            Path(folder, "p.toml").write_text("version = 2\n[k]\nfilter = 'code'\nfile = 'half.cu'\n")
            with self.assertRaisesRegex(kernelcam.UsageError, "allow_code"):
                self.engine.load_preset(Path(folder, "p.toml"))
            self.engine.load_preset(Path(folder, "p.toml"), allow_code=True)
        np.testing.assert_array_equal(self.engine.process(frame, ["k"])["k"], frame // 2)

    def test_other_threads_run_during_a_call(self):
        # With so long an interval, a thread loses the interpreter only by giving it up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        frame, may_run, ran = noise(300, 400), threading.Event(), []
        thread = threading.Thread(target=lambda: may_run.wait() and ran.append(True))
        thread.start()
        may_run.set()
        for _ in range(500):
            if not ran:
                self.engine.process(frame, ["flow"])
        self.assertTrue(ran)
        thread.join()


class Sizes(unittest.TestCase):
    def test_each_view_has_its_own_shape(self):
        engine, frame, logo = kernelcam.Engine(BACKEND), noise(40, 60, 3), noise(7, 9, 3)
        engine.add("wide", "resize", input="grey")
        engine.set("wide.size", (90, 20))
        engine.add("part", "warp", input="source")
        engine.set("part.corners", [(0.5, 0), (1, 0), (1, 0.5), (0.5, 0.5)])
        engine.add("logo", "picture")
        engine.set_picture("logo.file", logo)
        views = engine.process(frame)
        self.assertEqual(views["wide"].shape, (20, 90))
        np.testing.assert_array_equal(views["part"], frame[:20, 30:])
        np.testing.assert_array_equal(views["logo"], logo)


class Dlpack(unittest.TestCase):
    def test_a_host_tensor_that_is_not_an_array_is_taken(self):
        class Tensor:
            frame = noise(9, 11, 3)

            def __dlpack__(self, **options):
                return self.frame.__dlpack__(**options)

            def __dlpack_device__(self):
                return self.frame.__dlpack_device__()

        made = kernelcam.Engine().process(Tensor(), ["source"])["source"]
        np.testing.assert_array_equal(made, Tensor.frame)

    def test_a_capsule_that_nobody_takes_is_released_even_while_an_exception_is_raised(self):
        frame = noise(4, 4)
        unshared = sys.getrefcount(frame)

        def capsule():
            """Takes NumPy's tensor as a consumer would, and wraps it as a view's is wrapped."""
            theirs = frame.__dlpack__()
            tensor = ctypes.c_void_p(_device._pointer_in(theirs, b"dltensor"))
            ctypes.pythonapi.PyCapsule_SetName(ctypes.py_object(theirs), b"used_dltensor")
            return _device.capsule_of(tensor)

        kept = capsule()
        self.assertEqual(sys.getrefcount(frame), unshared + 1)
        del kept
        with self.assertRaises(ZeroDivisionError):
            print(capsule(), 1 / 0)
        self.assertEqual(sys.getrefcount(frame), unshared)


if __name__ == "__main__":
    unittest.main()
