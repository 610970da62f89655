"""Talkcue's engine: recognition, translation and subtitles, with no user interface."""

import os

# ONNX Runtime reports to its maker from the moment that it is imported, by us or by a library.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# While another process uses a core, GNU OpenMP's waiting threads would spin, and make torch thirty times
# slower. It reads this once, when it is loaded.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")
