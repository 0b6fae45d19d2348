from math import comb

print("Yes" if int(input()) in [comb(2 * n, n) // (n + 1) for n in range(20)] else "No")
