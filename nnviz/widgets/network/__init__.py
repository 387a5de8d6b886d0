"""The diagram of a network, which the Train and Backprop pages both draw."""
