"""Makes an adaptation from talks that a person has corrected. Start at `training.py`.

`material` reads the corrected text, and `passages` pairs it with what the recogniser makes of the recording.
`terms` and `records` learn the parts, and `trial` keeps the parts that help on held-out talks.
"""
