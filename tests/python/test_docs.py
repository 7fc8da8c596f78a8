"""The examples in the docstrings and the manual."""

import contextlib
import doctest
import io
import pathlib
import pydoc
import re
import unittest

import cltick
import numpy as np
from pyopencl.array import to_device
from support import device, queue


def load_tests(loader, tests, pattern):
    names = dict(cltick=cltick, np=np, to_device=to_device, queue=queue)
    names["a"] = device([3, 1, 4, 1, 5], np.int32)
    for name in cltick.__all__:
        for test in doctest.DocTestFinder().find(getattr(cltick, name), name, False, dict(names)):
            if test.examples:
                tests.addTest(doctest.DocTestCase(test))
    return tests


class Manual(unittest.TestCase):
    def test_help_names_the_keywords(self):
        self.assertRegex(pydoc.render_doc(cltick.reduce), "wait_for, .*operands, .*combine")

    def test_examples_print_what_their_comments_say(self):
        names = {}
        for page in ("docs/python.md", "README.md"):
            text = (pathlib.Path(__file__).parents[2] / page).read_text()
            for code in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    exec(code, names)
                for promised in re.findall(r"# (\[.*\])$", code, re.MULTILINE):
                    self.assertIn(promised, printed.getvalue())
        self.assertIn("dear", names)
