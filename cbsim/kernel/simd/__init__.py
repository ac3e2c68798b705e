"""SIMD vectors for numba, so that one instruction acts on 32 deals. Nothing here knows a game's rules.

| File           | Holds                                                                  |
| `lanes.py`     | The vector type's operators and functions. Start here                  |
| `jit.py`       | The decorators `stage` and `inline`, and calling a function by address |
| `lowering.py`  | How numba is made to pass arguments to helpers, so as to compile fast  |
| `tracing.py`   | `traced`, `by_register` and `primitive`, which emit LLVM code directly |
| `llvm.py`      | The choice of instructions for AVX-512, AVX2, SSSE3 and ARM            |
| `cache.py`     | The disk cache of compiled code                                        |
| `rng.py`       | Seeded random numbers                                                  |
| `transpose.py` | Turning vectors into one run of bytes for each deal                    |
"""
