"""Talkcue's engine: recognition, translation and subtitles, with no user interface."""

import os

# ONNX Runtime reports to its maker from the moment that it is imported, by us or by a library.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
