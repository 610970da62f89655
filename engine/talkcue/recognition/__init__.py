"""From a recording to timed words with confidence and alternatives."""
