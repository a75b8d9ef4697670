"""Our matrices are small, so BLAS threads would only spin against the other test process."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
