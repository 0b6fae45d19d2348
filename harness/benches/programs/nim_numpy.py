import numpy as np

input()
print("first" if np.bitwise_xor.reduce(np.array(input().split(), dtype=int)) else "second")
