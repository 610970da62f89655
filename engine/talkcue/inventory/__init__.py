"""The models as people manage them: what is offered, what is on this computer, and carrying it elsewhere."""
