"""One real training step, written out so that a student can check it with a calculator."""
