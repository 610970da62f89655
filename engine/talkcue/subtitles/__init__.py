"""House rules, cue cutting and subtitle files."""
