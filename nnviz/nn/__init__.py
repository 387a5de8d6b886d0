"""The mathematics of a neural network. docs/extending.md gives an order to read it in.

Arrays are shaped (neurons, samples), so a layer is the textbook's `W @ x`. Results go into arrays that
are used again and again (`out=`), because a small network spends its time calling NumPy, not on arithmetic.
"""
