"""One solve by the `refschemes` that is first on the path. Prints its seconds.

Arguments: the module, the scheme, the problem's class, and the problem's arrays.
"""

import importlib
import sys
import time

import numpy as np
import torch  # noqa: F401  # so that its import is not timed

if __name__ == "__main__":
    module, (scheme, kind, file) = importlib.import_module(sys.argv[1]), sys.argv[2:]
    problem = getattr(module, kind)(**{name: field[()] for name, field in np.load(file).items()})
    started = time.perf_counter()
    getattr(module, scheme)(problem)
    print(time.perf_counter() - started)
