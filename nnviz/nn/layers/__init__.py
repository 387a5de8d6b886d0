"""The layers that a network is made of, one in each file. layer.py says what they have in common."""
