"""The one folder that touches Numba's and LLVM's internals."""
