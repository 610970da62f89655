"""PyAV's wheel with an FFmpeg of our own, which has no GPL code. `make_av_wheel.py` builds it.

PyAV's own FFmpeg is linked to x264 and x265. They are GPL only, and so may not be handed out in one program
with oneMKL or CUDA.
"""
