"""Arrays go through the kernels of examples/python. That module's folder is the argument.

Libraries and GPUs that are not here are passed over, except for NumPy.
"""

import gc
import importlib
import importlib.util
import sys
import time
import unittest
import weakref

import numpy

sys.path.insert(0, sys.argv.pop(1))
kernels = importlib.import_module("kernels")


def load(name):
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


torch, cupy = load("torch"), load("cupy")


class NumPy(unittest.TestCase):
    def test_an_array_goes_through_a_kernel_and_back_at_the_same_address(self):
        x, y = numpy.arange(1 << 22, dtype="float32"), numpy.ones(1 << 22, "float32")
        result = numpy.from_dlpack(kernels.add_scaled(2, x, y))
        numpy.testing.assert_array_equal(result, 1 + 2 * x)
        self.assertEqual(result.ctypes.data, y.ctypes.data)

    def test_strides_and_offsets_are_kept_and_a_result_outlives_its_maker(self):
        whole = numpy.arange(60, dtype="float32").reshape(6, 10)
        for matrix in (whole, whole.T, whole[1:, ::-3], whole[:0], whole[:, :0]):
            sums = numpy.from_dlpack(kernels.row_sums(matrix))
            gc.collect()
            numpy.testing.assert_array_equal(sums, matrix.sum(axis=1))

    def test_a_result_is_taken_back_as_it_is(self):
        sums = kernels.row_sums(numpy.ones((3, 4), "float32"))
        kernels.add_scaled(1, sums, sums)
        self.assertEqual(numpy.from_dlpack(sums).tolist(), [8, 8, 8])

    def test_an_array_is_held_while_it_is_shared_and_then_let_go(self):
        y = numpy.ones(8, "float32")
        alive, result = weakref.ref(y), kernels.add_scaled(1, y, y)
        result.__dlpack__()  # a capsule that nobody takes
        del y
        self.assertEqual(numpy.from_dlpack(result).sum(), 16)
        self.assertIsNotNone(alive())
        del result
        while alive() is not None:
            time.sleep(0.001)

    def test_what_does_not_fit_is_refused_with_the_reason(self):
        good = numpy.ones(4, "float32")
        fixed = good.copy()
        fixed.flags.writeable = False
        for bad, reason in ((numpy.ones(4), "holds float64, and not float32"),
                            (numpy.ones(8, "float32")[::2], "not compact"),
                            (fixed, "read-?only"), ([1, 2, 3, 4], "__dlpack_device__")):
            with self.assertRaisesRegex(Exception, reason):
                kernels.add_scaled(1, good, bad)
        result = kernels.add_scaled(1, good, good)
        for keywords in ({"copy": True}, {"dl_device": (2, 0)}):
            with self.assertRaises(BufferError):
                result.__dlpack__(**keywords)


@unittest.skipUnless(torch and torch.cuda.is_available(), "there is no PyTorch with a GPU")
class PyTorch(unittest.TestCase):
    def check_order_on(self, stream):
        with torch.cuda.stream(stream):
            x, y = (torch.zeros(1 << 28, device="cuda") for _ in range(2))
            for _ in range(3):
                torch.cuda._sleep(200_000_000)
                x.fill_(3)
                y.fill_(1)
                result = torch.from_dlpack(kernels.add_scaled(2, x, y))
                busy = not stream.query()
                last = result[-1:].clone()
                self.assertEqual(result.data_ptr(), y.data_ptr())
                self.assertEqual((last.item(), result.min().item(), result.max().item()), (7, 7, 7))
                x.zero_()
            self.assertTrue(busy, "the host waited for the GPU")

    def test_work_is_ordered_on_a_stream_of_its_own(self):
        self.check_order_on(torch.cuda.Stream())

    def test_work_is_ordered_on_the_default_stream(self):
        self.check_order_on(torch.cuda.default_stream())

    def test_memory_is_not_used_again_while_the_other_side_still_reads_it(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            kept = []
            for value in range(8):
                sums = torch.from_dlpack(
                    kernels.row_sums(torch.full((4096, 4096), float(value), device="cuda")))
                torch.cuda._sleep(20_000_000)
                kept.append(sums.sum())
            self.assertEqual([each.item() for each in kept], [v * 4096**2 for v in range(8)])

    def test_a_gpus_memory_is_not_given_to_the_host(self):
        with self.assertRaisesRegex(Exception, "cannot reach"):
            kernels.add_scaled(1, torch.ones(4, device="cuda"), torch.ones(4))


@unittest.skipUnless(cupy, "there is no CuPy")
class CuPy(unittest.TestCase):
    def test_an_array_goes_through_a_kernel_and_back_at_the_same_address(self):
        with cupy.cuda.Stream(non_blocking=True):
            x, y = cupy.full(1 << 26, 3, "float32"), cupy.ones(1 << 26, "float32")
            result = cupy.from_dlpack(kernels.add_scaled(2, x, y))
            self.assertEqual(result.data.ptr, y.data.ptr)
            self.assertTrue(bool((result == 7).all()))


if __name__ == "__main__":
    unittest.main()
