"""Times, and how the library gets into the process."""

import csv
import os
import subprocess
import sys
import unittest

import cltick
import cltick_native
import pyopencl as cl
from support import context, device, queue

PROGRAM = """
import os, numpy, pyopencl as cl, pyopencl.array
{before}
import cltick
queue = cl.CommandQueue(cl.create_some_context(False), properties=2)
total = cltick.sum(cl.array.to_device(queue, numpy.int32([1, 2, 3])))
print(total.get(), os.environ.get("OPENCL_LAYERS"))
print(cltick.times(total).duration_ns > 0)
"""

NOTEBOOK = """
import builtins
builtins.__IPYTHON__ = True
import cltick, numpy, os, pyopencl as cl, pyopencl.array
queue = cl.CommandQueue(cl.create_some_context(False), properties=2)
numbers = cl.array.to_device(queue, numpy.int32([1, 2, 3]))
for name in ("earlier", "<blink>"):
    cltick.sum(numbers, label="outside").get()
    with cltick.profile(queue) as report:
        cltick.sum(numbers, label=name), cltick.sum(numbers, label=name)
cltick.sum(numbers, label="outside").get()
assert "CLTICK_RECORDING" not in os.environ
page = report._repr_html_()
assert "blink" in page and "&lt;blink" not in page and "&lt;svg" in page
print(report.render("csv"))
"""


def run(before="", **environment):
    command = [sys.executable, "-c", PROGRAM.format(before=before)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


class Loading(unittest.TestCase):
    def test_no_variable_is_needed_or_left(self):
        self.assertEqual(run().stdout, "6 None\nTrue\n")

    def test_a_layer_that_is_named_already(self):
        layer = cltick_native.LIBRARY
        self.assertEqual(run(OPENCL_LAYERS=layer).stdout, f"6 {layer}\nTrue\n")

    def test_a_late_import_computes_and_says_how_to_get_times(self):
        outcome = run("cl.get_platforms()")
        self.assertEqual(outcome.stdout, "6 None\n")
        self.assertIn("Put `import cltick` before", outcome.stderr)


class Times(unittest.TestCase):
    def test_times_are_the_events_own(self):
        event = cltick.sum(device(range(9), "i4")).events[-1]
        times = cltick.times(event)
        self.assertEqual((times.start.ns, times.end.ns), (event.profile.start, event.profile.end))
        for span in cltick.spans(event):
            self.assertTrue(times.start.ns <= span.start.ns <= span.end.ns <= times.end.ns)

    def test_reading_a_result_leaves_its_times(self):
        total = cltick.sum(device(range(9), "i4"))
        before = cltick.times(total)
        total.get(), total.map_to_host()
        self.assertEqual(cltick.times(total), before)

    def test_a_queue_that_does_not_profile(self):
        total = cltick.sum(device(range(9), "i4"), queue=cl.CommandQueue(context))
        self.assertRaisesRegex(cltick.Error, "PROFILING_ENABLE", cltick.times, total)

    def test_a_report_escapes_names_and_survives_an_exception(self):
        source = device(range(9), "i4")
        with self.assertRaises(KeyError), cltick.profile(queue) as report:
            with cltick.range(queue, "<b>\x1b"):
                cltick.sum(source)
            cltick.sum(source), cltick.sum(source)
            raise KeyError
        counts = {name: len(each) for name, each in report.durations().items()}
        self.assertEqual(counts, {"<b>\x1b": 1, "reduce": 2})
        self.assertIn("&lt;b&gt;\\x1b", report._repr_html_())

    def test_a_notebook_gets_the_profilers_report_on_its_block_alone(self):
        printed = subprocess.check_output([sys.executable, "-c", NOTEBOOK], text=True)
        rows = csv.DictReader(printed.splitlines())
        counts = {row["name"]: row["count"] for row in rows}
        self.assertEqual(counts["<blink>"], "2")
        self.assertFalse({"earlier", "outside"} & set(counts))
