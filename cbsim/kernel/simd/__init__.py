"""Vectors of 32 deals in numba: the lane type, its LLVM code, random numbers and the compile cache."""
