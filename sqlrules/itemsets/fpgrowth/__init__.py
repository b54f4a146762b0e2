"""FP-growth in Numba kernels. Items are ranks here: 1 is the commonest, and 0 marks a tree's root."""
